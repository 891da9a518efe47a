"""How readable the axes are, beside their controls, and the examples that show it."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.analysis.axes import readings
from conceptual_shadows.analysis.axes.basis import ReadableAxes
from conceptual_shadows.analysis.axes.fit import Fit
from conceptual_shadows.analysis.axes.naming import Naming
from conceptual_shadows.analysis.axes.readings import Reading
from conceptual_shadows.analysis.axes.regions import Region
from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.examples import Examples, choose_examples
from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.analysis.layout_study import best_partners
from conceptual_shadows.analysis.neighbours import coherence, random_coherence, top_of_columns
from conceptual_shadows.analysis.records import BULK
from conceptual_shadows.analysis.vocabulary import Vocabulary

WORDS = ("garlic", "violin", "penguin", "influenza")
SHOWN_WORDS = 10
RANDOM_GROUPS = 300


@dataclass(frozen=True)
class Coherence:
    """The mean cosine among an axis's top words, averaged over all axes."""

    words: int
    axes: float
    raw: float
    random_words: float


@dataclass(frozen=True)
class Neighbours:
    """The mean cosine of axes whose pixels share an edge."""

    used: float
    random: float
    ceiling: float


@dataclass(frozen=True)
class AxesStudy:
    layout: Layout
    scale: float
    variance_kept: float
    naming: Naming
    top_words: list[list[str]]
    regions: list[Region]
    coherence: Coherence
    neighbours: Neighbours | None  # none for a single axis
    words: list[Reading]
    senses: list[Reading]
    lit: float  # the value from which a region counts as lit
    several_regions: float  # the share of common words that light two regions or more
    word_examples: Examples = field(metadata=BULK)
    sense_examples: Examples = field(metadata=BULK)


def study_axes(
    embeddings: Embeddings,
    vocabulary: Vocabulary,
    fit: Fit,
    readable: ReadableAxes,
    naming: Naming,
    regions: list[Region],
    asked_words: list[str] | None,
    asked_senses: list[str] | None,
    seed: int,
) -> AxesStudy:
    second = readings.second_lights(vocabulary.vectors[: readings.COMMON_WORDS], readable, regions)
    topical = readings.words_with_topics(vocabulary, readable, regions, WORDS)
    words = choose_examples(embeddings, vocabulary, asked_words or topical, WORDS)
    senses = choose_examples(
        embeddings, vocabulary, asked_senses or readings.words_with_senses(vocabulary, second), ()
    )
    top = fit.top[:, :SHOWN_WORDS]
    return AxesStudy(
        layout=readable.axes.layout,
        scale=readable.scale,
        variance_kept=fit.variance_kept,
        naming=naming,
        top_words=[[vocabulary.words[row] for row in rows] for rows in top],
        regions=regions,
        coherence=compare_coherence(vocabulary.vectors, top, seed),
        neighbours=compare_neighbours(fit, readable.axes.layout),
        words=[readings.read(example, readable, regions) for example in words.found],
        senses=[readings.read(example, readable, regions) for example in senses.found],
        lit=readings.LIT,
        several_regions=float(np.mean(second >= readings.LIT)),
        word_examples=words,
        sense_examples=senses,
    )


def compare_coherence(vectors: np.ndarray, top: np.ndarray, seed: int) -> Coherence:
    size, rng = top.shape[1], np.random.default_rng(seed)
    axes, raw = (coherence(vectors, rows) for rows in (top, top_of_columns(vectors, size)))
    random = random_coherence(vectors, size, RANDOM_GROUPS, rng)
    return Coherence(size, float(axes.mean()), float(raw.mean()), float(random.mean()))


def compare_neighbours(fit: Fit, layout: Layout) -> Neighbours | None:
    """A random layout's neighbours are any two axes, so its expected score is their mean cosine."""
    if len(fit.profiles) < 2:
        return None
    similarity = fit.similarity()
    return Neighbours(layout.score(similarity), fit.chance_cosine(), best_partners(similarity))
