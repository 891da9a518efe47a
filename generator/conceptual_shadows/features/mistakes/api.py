"""`explain`: why a token, or any vector, did or did not get the expected tag."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from conceptual_shadows.core.head import LinearHead, find_tag
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.mistakes.explanation import Explanation, explain_vectors
from conceptual_shadows.features.mistakes.stages import explain_token
from conceptual_shadows.features.mistakes.worked import RANDOM_SETS
from conceptual_shadows.features.overview.stages import tagger
from conceptual_shadows.opening import space_of
from conceptual_shadows.readers.taggers import Tagger


def explain(
    subject: str | ArrayLike,
    model: LinearHead | Tagger | str | Path | None = None,
    expect: str | Sequence[str] | None = None,
    *,
    token: str | None = None,
    position: int | None = None,
    corpus: str | Path | None = None,
    seed: int = 0,
) -> Explanation | list[Explanation]:
    """Explain a `token` of a sentence, a vector, or each row of an array.

    `model` is a tagger or its SPEC; for vectors it can be a `LinearHead`. `expect` is the right
    tag, or one for each row. A sentence's explanation also has a `.context`, and a `.contrast`
    from `corpus` or from NLTK's English corpora. `position` counts the tokens from 1.
    """
    if expect is None:
        raise ShadowsError('Say which tag you expected, as in expect="VB".')
    settings = {"seed": seed, "errors": {"corpus": corpus}}
    if model and not isinstance(model, LinearHead | Tagger):
        settings["tagger"] = str(model)
    space = space_of(
        None, settings, "explain", {tagger: model} if isinstance(model, Tagger) else {}
    )
    if not isinstance(subject, str):
        head = model if isinstance(model, LinearHead) else space.get(tagger).head
        return _explain_array(subject, head, expect, seed)
    if isinstance(model, LinearHead):
        raise ShadowsError("A LinearHead reads vectors. For a sentence, pass a tagger or its name.")
    return space.run.call(explain_token, subject, token, position, str(expect))


def _explain_array(
    subject: ArrayLike, head: LinearHead, expect: str | Sequence[str], seed: int
) -> Explanation | list[Explanation]:
    vectors = head.checked(subject)
    rows = vectors.reshape(-1, head.dimensions)
    several = isinstance(expect, Iterable) and not isinstance(expect, str)
    typed = [str(tag) for tag in expect] if several else [str(expect)] * len(rows)
    if vectors.ndim > 2 or len(typed) != len(rows):
        raise ShadowsError(
            f"The vectors have shape {vectors.shape}, and {len(typed):,} tags are expected. "
            "Give one row per token, and either one tag or one for each row."
        )
    tags = {tag: find_tag(tag, head.labels) for tag in dict.fromkeys(typed)}
    expected = [tags[tag] for tag in typed]
    if vectors.ndim == 1:
        return explain_vectors(rows, head, expected, RANDOM_SETS, seed)[0]
    return explain_vectors(rows, head, expected)
