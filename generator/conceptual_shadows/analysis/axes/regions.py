"""Regions of the atlas: axes that share a topic."""

from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.analysis.axes.basis import Axes
from conceptual_shadows.analysis.axes.enrichment import ALPHA, surprise
from conceptual_shadows.analysis.axes.fit import Fit, lay_out
from conceptual_shadows.analysis.axes.naming import TABOO, shortened, typical_words
from conceptual_shadows.analysis.axes.topics import TOPICS
from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy, members
from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.analysis.neighbours import unit_rows
from conceptual_shadows.analysis.vocabulary import Vocabulary

TOPIC_COSINE = 0.28  # between a topic's words and an axis's top words
TOPIC_SAMPLE = 1000
CLUSTER_LEVEL = 0.7  # of the way from the cosine of any two axes up to that of neighbours
LONGEST_LABEL = 14
TABOO_LABEL = "taboo"


@dataclass(frozen=True)
class Region:
    label: str
    axes: list[int]
    patches: list[list[int]]  # the same axes, split where they do not touch; largest first
    is_topic: bool  # else the label is only a typical word
    share: float | None = None  # of its axes' top words, in the topic's WordNet classes
    expected: float | None = None  # the same share of all words


@dataclass(frozen=True)
class Atlas:
    axes: Axes
    regions: list[Region]  # topics in the order of `TOPICS`, and then any clusters


def make_atlas(
    fit: Fit, names: list[str | None], vocabulary: Vocabulary, taxonomy: Taxonomy | None, seed: int
) -> Atlas:
    """Where topics leave most named axes out, as in other languages, clusters fill the map."""
    taboo = np.array([bool(name and name.startswith(TABOO)) for name in names])
    named = np.array([name is not None for name in names])
    inside = _topic_words(vocabulary, taxonomy) if taxonomy else None
    found = -1 if inside is None else _topic_of_axes(fit, vocabulary, inside)
    topics = np.where(taboo, len(TOPICS), np.where(named, found, -1))
    placed = lay_out(fit, seed, topics)
    regions = []
    for number, label in enumerate([*TOPICS, TABOO_LABEL]):
        if axes := np.flatnonzero(topics == number).tolist():
            region = Region(label, axes, _patches(placed.layout, axes), True)
            if inside is not None and label in TOPICS:
                share = float(inside[number, fit.top[axes]].mean())
                region = replace(region, share=share, expected=float(inside[number].mean()))
            regions.append(region)
    free = named & (topics < 0)
    clusters = _clusters(fit, placed.layout, free) if 2 * free.sum() > named.sum() else []
    for axes in sorted(clusters, key=len, reverse=True):
        label = _typical_label(fit, axes, vocabulary, {region.label for region in regions})
        regions.append(Region(label, axes, _patches(placed.layout, axes), False))
    return Atlas(placed, regions)


def _typical_label(fit: Fit, axes: list[int], vocabulary: Vocabulary, taken: set[str]) -> str:
    rows = np.unique(fit.top[axes])
    words = typical_words(rows, vocabulary, vocabulary.vectors[rows] - fit.mean)
    plain = (w for w in words[:20] if w.isalpha() and 2 < len(w) <= LONGEST_LABEL)
    return next((word for word in plain if word not in taken), shortened(words[0], LONGEST_LABEL))


def _topic_words(vocabulary: Vocabulary, taxonomy: Taxonomy) -> np.ndarray:
    """Topics x words, true where a word has a sense in the topic."""
    senses = taxonomy.senses_of(vocabulary.words)
    synsets = (taxonomy.with_terms(classes.split()) for classes in TOPICS.values())
    return np.stack([members(senses, inside, len(vocabulary.words)) for inside in synsets])


def _topic_of_axes(fit: Fit, vocabulary: Vocabulary, inside: np.ndarray) -> np.ndarray:
    """Each axis's topic, or -1. WordNet must find it enriched, and the embedding must agree."""

    def centre(rows: np.ndarray) -> np.ndarray:
        sample = vocabulary.vectors[rows[:: len(rows) // TOPIC_SAMPLE + 1]]
        return unit_rows(unit_rows(sample - fit.mean).sum(axis=0))

    topics = np.stack([centre(np.flatnonzero(words)) for words in inside])
    cosines = np.stack([centre(rows) for rows in fit.top]) @ topics.T
    drawn = fit.top.shape[1]
    surprises = surprise(inside[:, fit.top].sum(axis=2).T, inside.mean(axis=1) * drawn, drawn)
    passes = (surprises > np.log(surprises.size / ALPHA**2)) & (cosines > TOPIC_COSINE)
    scores = np.where(passes, cosines * np.sqrt(surprises.clip(0)), 0)
    return np.where(passes.any(axis=1), scores.argmax(axis=1), -1)


def _clusters(fit: Fit, layout: Layout, among: np.ndarray) -> list[list[int]]:
    """Groups of alike axes, among those that are true."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if among.sum() < 2:
        return np.argwhere(among).tolist()
    similarity = fit.similarity()
    chance = fit.chance_cosine()
    level = chance + CLUSTER_LEVEL * (layout.score(similarity) - chance)
    distances = 1 - similarity[np.ix_(among, among)][np.triu_indices(among.sum(), 1)]
    groups = np.zeros(len(among), int)
    groups[among] = fcluster(linkage(distances.clip(0), "average"), 1 - max(level, 0.2), "distance")
    return [np.flatnonzero(groups == group).tolist() for group in range(1, groups.max() + 1)]


def _patches(layout: Layout, axes: list[int]) -> list[list[int]]:
    from scipy import ndimage

    occupants = layout.occupants()
    grid, count = ndimage.label(np.isin(occupants, axes))
    patches = [occupants[grid == patch].tolist() for patch in range(1, count + 1)]
    return sorted(patches, key=len, reverse=True)
