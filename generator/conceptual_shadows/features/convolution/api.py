"""`train_cnn` and `load_cnn`: a text convolution that scores, explains and dreams."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.convolution import stages
from conceptual_shadows.features.convolution.comparison import Comparison
from conceptual_shadows.features.convolution.dataset import Scale
from conceptual_shadows.features.convolution.dreams import Dream, dream
from conceptual_shadows.features.convolution.files import load_model, save_embedding, save_model
from conceptual_shadows.features.convolution.network import predict, sigmoid
from conceptual_shadows.features.convolution.reading import TextExplanation, explain
from conceptual_shadows.features.convolution.tokens import encode
from conceptual_shadows.features.convolution.training import (
    KnownWords,
    Model,
    check_embeddings,
    known_words,
)
from conceptual_shadows.features.convolution.transfer import export_size, transfer
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.opening import space_of
from conceptual_shadows.pipeline.stages import Node
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.scored_texts import scored_lists
from conceptual_shadows.space import Space
from conceptual_shadows.storage import digest


class TextConvolution:
    """Scores are in the data's own units; for two labels, the probability of the second."""

    def __init__(self, space: Space, saved: Model | None = None) -> None:
        """The saved model, or else the one that a report with this space's settings trains."""
        model = saved or space.get(stages.model)
        self.embeddings, self._space = space.get(overview.embeddings), space
        check_embeddings(model, self.embeddings)
        self.model = model.in_unit(self.embeddings.unit)

    @property
    def scale(self) -> Scale:
        return self.model.scale

    @overload
    def score(self, texts: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, texts: Iterable[str]) -> np.ndarray: ...
    def score(self, texts: str | Iterable[str]) -> float | np.ndarray:
        """The score of one text, or an array for many."""
        if isinstance(texts, str):
            return float(self.score([texts])[0])
        encoded = encode(map(_checked, texts), self.embeddings)
        return self.scale.from_unit(sigmoid(predict(self.model.network, encoded, self.embeddings)))

    def explain(self, text: str) -> TextExplanation:
        """The spans of a text, each with its exact share of the logit."""
        return explain(self.model, self.embeddings, _checked(text))

    def dream(self, text: str, toward: int | str | None = None) -> Dream:
        """Move a text toward 0 or 1, "low" or "high", or a label; by default, the far end."""
        end = None if toward is None else self.scale.end(str(toward))
        return dream(self.model, self.embeddings, self._lexicon, _checked(text), end)

    def transfer(self, words: int | None = None) -> Embeddings:
        """A new embedding with one dimension per kernel. The training texts' words come first."""
        if words is not None and words < 1:
            raise ShadowsError(f"An embedding cannot have {words} words. Ask for more.")
        count = words or self._space.settings.cnn.export_words or export_size(self.model)
        return transfer(self.model, self.embeddings, self.embeddings.words[: 2 * count], count)

    def export(self, path: str | Path, words: int | None = None) -> None:
        """Write `transfer(words)` as an .npz file, which `--embeddings` accepts."""
        save_embedding(self.transfer(words), Path(path))

    def save(self, path: str | Path) -> None:
        save_model(self.model, Path(path))

    @cached_property
    def _lexicon(self) -> KnownWords:
        return known_words(self.model, self.embeddings)


class TrainedConvolution(TextConvolution):
    """A model that still has its test texts."""

    def compare(self) -> Comparison:
        """Train the controls, and measure them and the model on the test texts."""
        return self._space.get(stages.comparison)

    def dreams(self) -> list[Dream]:
        """From the texts under `dreams`, or else from some test texts."""
        return self._space.get(stages.dreams)


def train_cnn(
    data: str | Path | Iterable[str] | None = None,
    scores: Iterable[object] | None = None,
    *,
    embeddings: Embeddings | str | Path | None = None,
    seed: int = 0,
    **settings: str | int | Sequence[str],
) -> TrainedConvolution:
    """Train on a table's file, on texts and their `scores`, or on the default corpus.

    `settings` are those of the `[cnn]` table, such as `kernels=1024, width=5` or `score="stars"`.
    """
    if (data is None or isinstance(data, str | Path)) != (scores is None):
        raise ShadowsError("Give train_cnn either a table's file, or texts and their scores.")
    tables: dict[str, Any] = {"cnn": settings, "seed": seed}
    given: dict[Node[Any], Any] = {}
    if isinstance(data, str | Path):
        tables["cnn"] = settings | {"data": data}
    elif data is not None and scores is not None:
        labels = space_of(None, tables, "train_cnn").settings.cnn.labels
        scored = scored_lists(data, scores, labels)
        content = digest(repr(scored), scored.scores.tobytes(), *scored.texts)
        identity = Provenance("texts", scored.name, None, content, ("texts",))
        given = {stages.scored_texts: scored, stages.texts_identity: identity}
    return TrainedConvolution(space_of(embeddings, tables, "train_cnn", given))


def load_cnn(
    path: str | Path, embeddings: Embeddings | str | Path | None = None
) -> TextConvolution:
    """A saved model. The file holds no embedding: give the one it was trained on."""
    return TextConvolution(space_of(embeddings, {}, "load_cnn"), load_model(Path(path)))


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise ShadowsError(f"A text must be a string, and {text!r:.40} is not.")
    return text
