"""Gathering all that the explorer's two pages need."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np

from conceptual_shadows.analysis.axes.basis import ReadableAxes
from conceptual_shadows.analysis.examples import Example, example_words
from conceptual_shadows.analysis.explore.quantised import Quantised, quantise
from conceptual_shadows.analysis.explore.views import Basis, columns, make_views
from conceptual_shadows.analysis.explore.word_index import WordIndex, index_words
from conceptual_shadows.analysis.layout_study import DimensionMap
from conceptual_shadows.analysis.moments import moments
from conceptual_shadows.analysis.neighbours import top_indices
from conceptual_shadows.analysis.rankings import RankedWord, both_ends
from conceptual_shadows.analysis.records import BULK
from conceptual_shadows.analysis.vocabulary import Vocabulary

EXAMPLES = ("sufficient", "garlic", "king", "queen")
NEIGHBOURS = 10
ROUNDING_SAMPLE = 500


@dataclass(frozen=True)
class Explorer:
    words: int  # whose vectors are published
    bases: dict[str, Basis]
    examples: list[Example]
    nearest: list[RankedWord]  # to the first example, so that the page opens with no search
    rounding: dict[str, float]  # root mean square error of a published value, by basis
    index: WordIndex = field(metadata=BULK)
    vectors: Quantised = field(metadata=BULK)
    # Both are axes x dimensions: the first reads the axes, the second moves a vector along one.
    unmixing: np.ndarray | None = field(metadata=BULK)
    mixing: np.ndarray | None = field(metadata=BULK)


def explore(
    vocabulary: Vocabulary,
    raw: DimensionMap,
    axes: tuple[ReadableAxes, np.ndarray] | None,
    max_words: int,
) -> Explorer:
    """`axes` comes with each axis's profile: the direction in which its top words lie."""
    summary, covered = moments(vocabulary.vectors), first_words(vocabulary, max_words)
    vectors = quantise(covered.vectors, summary.mean, summary.std)
    sample = slice(None, None, max(1, len(covered.words) // ROUNDING_SAMPLE))
    errors = {"raw": vectors.restore(sample) - covered.vectors[sample]}
    rank = partial(both_ends, vocabulary)
    views = make_views(columns(vocabulary.vectors), rank, summary.correlation())
    bases = {"raw": Basis(raw.layout, raw.scale, summary.rms, views)}
    unmixing = mixing = None
    if axes:
        readable, profiles = axes
        unmixing = readable.axes.unmixing
        mixing = (unmixing @ summary.covariance).astype(np.float32)
        errors["axes"] = errors["raw"] @ unmixing.T
        values = columns(readable.axes.transform(vocabulary.vectors))
        views = make_views(values, rank, profiles @ profiles.T, readable.names)
        heights = np.array([view.span[1] for view in views])
        bases["axes"] = Basis(readable.axes.layout, readable.scale, heights, views)
    words = example_words(covered, EXAMPLES) or covered.words[:1]
    rows = covered.rows(words)
    return Explorer(
        words=len(covered.words),
        bases=bases,
        examples=[Example(covered.words[row], covered.vectors[row]) for row in rows],
        nearest=_nearest(covered.words, vectors, int(rows[0])),
        rounding={name: float(np.sqrt(np.mean(error**2))) for name, error in errors.items()},
        index=index_words(covered),
        vectors=vectors,
        unmixing=unmixing,
        mixing=mixing,
    )


def first_words(vocabulary: Vocabulary, count: int) -> Vocabulary:
    """Models list common words first. As many again may be there as aliases."""
    aliases = ((word, row) for word, row in vocabulary.aliases.items() if row < count)
    return replace(
        vocabulary,
        words=vocabulary.words[:count],
        vectors=vocabulary.vectors[:count],
        aliases=dict(islice(aliases, count)),
    )


def _nearest(words: list[str], vectors: Quantised, row: int) -> list[RankedWord]:
    """Among the rounded vectors, so that the list stays the same once the browser takes over."""
    query = vectors.restore(slice(row, row + 1))[0] / vectors.lengths[row]
    dots = np.einsum("ij,j->i", vectors.codes, query * vectors.spread)
    cosines = (query @ vectors.mean + vectors.steps * dots) / vectors.lengths
    best = [other for other in top_indices(cosines, NEIGHBOURS + 1) if other != row]
    return [RankedWord(words[other], float(cosines[other])) for other in best[:NEIGHBOURS]]
