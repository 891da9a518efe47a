"""The same stages for two embeddings, and then their comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from pydantic import BaseModel

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.features.axes.settings import AxesSettings
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.compare.matching import Side
from conceptual_shadows.features.compare.settings import CompareSettings
from conceptual_shadows.features.compare.sources import knowledge, side
from conceptual_shadows.features.compare.study import EmbeddingComparison, compare, shared_exam
from conceptual_shadows.features.compare.yardsticks import Knowledge
from conceptual_shadows.features.overview.settings import (
    DEFAULT_EMBEDDING,
    EmbeddingsSettings,
    TextsSettings,
)
from conceptual_shadows.features.texts import stages as texts
from conceptual_shadows.features.texts.keywords import Keywords
from conceptual_shadows.pipeline.stages import (
    Node,
    either,
    lazily,
    setting,
    stage,
    use,
    with_tables,
)
from conceptual_shadows.progress import step

text_keywords: Node[Any] = either(
    setting("texts.file"), cast(Node[Any], texts.keywords), texts.nothing
)


@dataclass(frozen=True)
class Contender:
    side: Side
    basis: Callable[[], Basis]  # only once the two are known to share enough
    axes: Callable[[], AxesStudy]


@stage(store=False)
def contender(
    side: Side = use(side),
    basis: Callable[[], Basis] = lazily(axes.axes_basis),
    axes: Callable[[], AxesStudy] = lazily(axes.study),
) -> Contender:
    return Contender(side, basis, axes)


@stage(store=False)
def second_embedding(
    first: EmbeddingsSettings = setting("embeddings"), own: CompareSettings = setting("compare")
) -> BaseModel:
    same = {name: getattr(own, name) for name in ("labels", "word_column", "vector_column")}
    return first.model_copy(update={"source": own.against, **same}) if own.against else first


@stage(store=False)
def second_texts(
    first: TextsSettings = setting("texts"), own: CompareSettings = setting("compare")
) -> BaseModel:
    return first.model_copy(update={"prompt": own.prompt, "query_prompt": own.query_prompt})


@stage(store=False)
def second_axes(count: int | None = setting("axes.count")) -> BaseModel:
    """The other settings speak of the first embedding's axes."""
    return AxesSettings(count=count)


def compare_with(
    second: Contender,
    first: Contender = use(contender),
    known: Knowledge = use(knowledge),
    keywords: Keywords | None = use(text_keywords),
    seed: int = setting("seed"),
) -> EmbeddingComparison:
    sides = [first.side, second.side]
    exam = shared_exam(sides, known, seed)
    atlases = [(each.basis(), each.axes()) for each in (first, second)]
    with step("Comparing the two embeddings"):
        return compare(sides, exam, atlases, keywords, seed)


@stage(store=False)
def asked(
    against: str | None = setting("compare.against"), file: str | None = setting("texts.file")
) -> None:
    if against is None:
        raise NotApplicableError("It needs a second embedding. Name one with --against.")
    if file and against == DEFAULT_EMBEDDING:  # which would stand for the table's own vectors
        raise ShadowsError(
            f"{against} has vectors for words, not for texts. Compare with an encoder hf:MODEL, or "
            "with a file that has a vector for each text."
        )


@stage()
def study(
    asked: None = use(asked),
    first: Contender = use(contender),
    second: Contender = with_tables(
        contender, embeddings=second_embedding, texts=second_texts, axes=second_axes
    ),
    known: Knowledge = use(knowledge),
    keywords: Keywords | None = use(text_keywords),
    seed: int = setting("seed"),
) -> EmbeddingComparison:
    return compare_with(second, first, known, keywords, seed)
