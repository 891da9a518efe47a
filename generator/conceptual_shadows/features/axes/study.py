"""How readable the axes are, beside their controls, and the examples that show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.arranging import best_partners
from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import Example, Examples, choose_examples, example_words
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.neighbours import (
    coherence,
    random_coherence,
    top_indices,
    top_of_columns,
)
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import divisor
from conceptual_shadows.features.axes.fit import Fit
from conceptual_shadows.features.axes.naming import Naming
from conceptual_shadows.features.axes.regions import Region

LIT = 3.0  # standard deviations
SENSES = ("bass", "apple", "jaguar", "python")
COMMON_WORDS = 5000
WORDS = ("garlic", "violin", "heron", "influenza")
SHOWN_WORDS = 10
RANDOM_GROUPS = 300


@dataclass(frozen=True)
class Light:
    label: str  # of a region
    axis: int  # the brightest there
    patch: list[int]  # the region's axes that touch it


@dataclass(frozen=True)
class WordReading:
    word: str
    raw: np.ndarray
    values: np.ndarray
    strongest: list[int]  # named axes
    lights: list[Light]  # brightest first


def read(example: Example, readable: Basis, regions: Sequence[Region]) -> WordReading:
    values = readable.encode(example.vector)
    lights = []
    # A word can spread over several axes of one region, which then outshine a single brighter one.
    for region in sorted(regions, key=lambda r: -np.square(values[r.axes].clip(0)).sum()):
        axis = region.axes[values[region.axes].argmax()]
        if values[axis] >= LIT:
            lights.append(Light(region.label, axis, next(p for p in region.patches if axis in p)))
    return WordReading(example.word, example.vector, values, readable.strongest(values, 4), lights)


def second_lights(vectors: np.ndarray, readable: Basis, regions: list[Region]) -> np.ndarray:
    """How bright each vector's second brightest region is."""
    values = readable.encode(vectors)
    brightest = [values[:, region.axes].max(axis=1) for region in regions]
    return np.sort([*np.zeros((2, len(values))), *brightest], axis=0)[-2]


def words_with_senses(items: Items, second: np.ndarray) -> list[str]:
    """The well-known English ones; then the words whose `second` region is brightest."""
    known = _known(SENSES, items)
    found = (items.labels[row] for row in top_indices(second, 50) if second[row] >= LIT)
    return list(dict.fromkeys([*known, *filter(_is_plain, found)]))[: len(SENSES)]


def words_with_topics(
    items: Items, readable: Basis, regions: list[Region], defaults: Sequence[str]
) -> list[str]:
    """The defaults; in place of missing ones, telling words, first those that light a region."""
    known = _known(defaults, items)
    if len(known) == len(defaults):
        return known
    telling = example_words(items, [""] * 3 * len(defaults))
    placed = [axis for region in regions for axis in region.axes]
    lit = readable.encode(items.vectors[items.rows(telling)])[:, placed].max(axis=1, initial=0)
    found = [telling[at] for at in np.argsort(lit < LIT, kind="stable")]
    return list(dict.fromkeys(known + found))[: len(defaults)]


def _known(english: Sequence[str], items: Items) -> list[str]:
    return [word for word in english if items.english and items.find(word) is not None]


def _is_plain(word: str) -> bool:
    return word.isalpha() and len(word) > 2 and not is_explicit(word)


@dataclass(frozen=True)
class Coherence:
    """The mean cosine among an axis's top words, averaged over all axes."""

    words: int
    axes: float
    raw: float
    random_words: float
    axes_without_own: float  # these two leave out the axis or dimension that chose the words
    raw_without_own: float


@dataclass(frozen=True)
class NeighbourScores:
    """The mean cosine of axes whose pixels share an edge."""

    used: float
    random: float
    ceiling: float


@dataclass(frozen=True, eq=False)
class AxesStudy:
    layout: Layout
    scale: float
    variance_kept: float
    dominant: int  # the first axes, which were set aside
    naming: Naming
    top_words: list[list[str]]
    regions: list[Region]
    coherence: Coherence
    neighbours: NeighbourScores | None  # none for a single axis
    words: list[WordReading]
    senses: list[WordReading]
    lit: float  # the value from which a region counts as lit
    several_regions: float  # the share of common words that light two regions or more
    word_examples: Examples = field(metadata=BULK)
    sense_examples: Examples = field(metadata=BULK)


def study_axes(
    embeddings: Embeddings,
    items: Items,
    fit: Fit,
    readable: Basis,
    naming: Naming,
    regions: list[Region],
    asked_words: list[str] | None,
    asked_senses: list[str] | None,
    seed: int,
) -> AxesStudy:
    second = second_lights(items.vectors[:COMMON_WORDS], readable, regions)
    topical = words_with_topics(items, readable, regions, WORDS)
    words = choose_examples(embeddings, items, asked_words or topical, WORDS)
    senses = choose_examples(
        embeddings, items, asked_senses or words_with_senses(items, second), ()
    )
    top = fit.top[:, :SHOWN_WORDS]
    return AxesStudy(
        layout=readable.layout,
        scale=readable.scale,
        variance_kept=fit.variance_kept,
        dominant=fit.dominant,
        naming=naming,
        top_words=[[items.labels[row] for row in rows] for rows in top],
        regions=regions,
        coherence=compare_coherence(items.vectors, fit, seed),
        neighbours=compare_neighbours(fit, readable.layout),
        words=[read(example, readable, regions) for example in words.found],
        senses=[read(example, readable, regions) for example in senses.found],
        lit=LIT,
        several_regions=float(np.mean(second >= LIT)),
        word_examples=words,
        sense_examples=senses,
    )


def compare_coherence(vectors: np.ndarray, fit: Fit, seed: int) -> Coherence:
    top = fit.top[:, :SHOWN_WORDS]
    size, rng = top.shape[1], np.random.default_rng(seed)
    live = np.flatnonzero(np.isfinite(divisor(vectors)))
    raw_top, dimensions = top_of_columns(vectors, size)[live], np.eye(vectors.shape[1], dtype="f")
    return Coherence(
        words=size,
        axes=float(coherence(vectors, top).mean()),
        raw=float(coherence(vectors, raw_top).mean()),
        random_words=float(random_coherence(vectors, size, RANDOM_GROUPS, rng).mean()),
        axes_without_own=_without_own(vectors, top, fit.rotation),
        raw_without_own=_without_own(vectors, raw_top, dimensions[live]),
    )


def _without_own(vectors: np.ndarray, top: np.ndarray, directions: np.ndarray) -> float:
    """The mean coherence of the rows of `top`, each with its own direction projected out."""
    whole = np.arange(top.shape[1])[None]
    flattened = (
        vectors[rows] - np.outer(vectors[rows] @ direction, direction)
        for rows, direction in zip(top, directions, strict=True)
    )
    return float(np.mean([coherence(group, whole) for group in flattened]))


def compare_neighbours(fit: Fit, layout: Layout) -> NeighbourScores | None:
    """A random layout's neighbours are any two axes, so its expected score is their mean cosine."""
    if len(fit.profiles) < 2:
        return None
    similarity = fit.similarity()
    return NeighbourScores(layout.score(similarity), fit.chance_cosine(), best_partners(similarity))
