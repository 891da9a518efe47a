"""Regions of the atlas: touching axes that share a topic."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.axes.enrichment import ALPHA, surprise
from conceptual_shadows.analysis.axes.fit import Fit
from conceptual_shadows.analysis.axes.naming import TABOO, shortened, typical_words
from conceptual_shadows.analysis.axes.topics import TOPICS
from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy, members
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
    is_topic: bool  # else the label is only a typical word
    share: float | None = None  # of its axes' top words, in the topic's WordNet classes
    expected: float | None = None  # the same share of all words


def find_regions(
    fit: Fit, names: list[str | None], vocabulary: Vocabulary, taxonomy: Taxonomy | None
) -> list[Region]:
    """Topics first, in the order of `TOPICS`; then groups of the other named axes."""
    taboo = np.array([bool(name and name.startswith(TABOO)) for name in names])
    free = np.array([name is not None for name in names]) & ~taboo
    smallest = int(np.clip(len(names) // 50, 1, 3))
    regions = []
    if taxonomy:
        inside = _topic_words(vocabulary, taxonomy)
        topics = _topic_of_axes(fit, vocabulary, inside)
        for number, label in enumerate(TOPICS):
            for rank, patch in enumerate(_patches(fit, free & (topics == number))):
                if rank == 0 or len(patch) >= smallest:
                    share = float(inside[number, fit.top[patch]].mean())
                    regions.append(Region(label, patch, True, share, float(inside[number].mean())))
        free &= topics < 0
    regions += [Region(TABOO_LABEL, p, True) for p in _patches(fit, taboo) if len(p) >= smallest]
    patches = [patch for cluster in _clusters(fit, free) for patch in _patches(fit, cluster)]
    for patch in sorted(patches, key=len, reverse=True):
        if len(patch) >= smallest:
            rows = np.unique(fit.top[patch])
            words = typical_words(rows, vocabulary, vocabulary.vectors[rows] - fit.axes.mean)
            label = next((word for word in words[:10] if len(word) <= LONGEST_LABEL), words[0])
            regions.append(Region(shortened(label, LONGEST_LABEL), patch, False))
    return regions


def _topic_words(vocabulary: Vocabulary, taxonomy: Taxonomy) -> np.ndarray:
    """Topics x words, true where a word has a sense in the topic."""
    senses = taxonomy.senses_of(vocabulary.words)
    synsets = (taxonomy.with_terms(classes.split()) for classes in TOPICS.values())
    return np.stack([members(senses, inside, len(vocabulary.words)) for inside in synsets])


def _topic_of_axes(fit: Fit, vocabulary: Vocabulary, inside: np.ndarray) -> np.ndarray:
    """Each axis's topic, or -1. WordNet must find it enriched, and the embedding must agree."""

    def centre(rows: np.ndarray) -> np.ndarray:
        sample = vocabulary.vectors[rows[:: len(rows) // TOPIC_SAMPLE + 1]]
        return unit_rows(unit_rows(sample - fit.axes.mean).sum(axis=0))

    topics = np.stack([centre(np.flatnonzero(words)) for words in inside])
    cosines = np.stack([centre(rows) for rows in fit.top]) @ topics.T
    drawn = fit.top.shape[1]
    surprises = surprise(inside[:, fit.top].sum(axis=2).T, inside.mean(axis=1) * drawn, drawn)
    passes = (surprises > np.log(surprises.size / ALPHA**2)) & (cosines > TOPIC_COSINE)
    scores = np.where(passes, cosines * np.sqrt(surprises.clip(0)), 0)
    return np.where(passes.any(axis=1), scores.argmax(axis=1), -1)


def _clusters(fit: Fit, among: np.ndarray) -> list[np.ndarray]:
    """Groups of alike axes, each as a true or false per axis."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if among.sum() < 2:
        return [among]
    similarity = fit.profiles @ fit.profiles.T
    chance = fit.chance_cosine()
    level = chance + CLUSTER_LEVEL * (fit.axes.layout.score(similarity) - chance)
    distances = 1 - similarity[np.ix_(among, among)][np.triu_indices(among.sum(), 1)]
    groups = np.zeros(len(among), int)
    groups[among] = fcluster(linkage(distances.clip(0), "average"), 1 - max(level, 0.2), "distance")
    return [groups == group for group in range(1, groups.max() + 1)]


def _patches(fit: Fit, chosen: np.ndarray) -> list[list[int]]:
    """The chosen axes, split into patches that touch by an edge or a corner; largest first."""
    from scipy import ndimage

    layout = fit.axes.layout
    grid, count = ndimage.label(layout.picture(chosen) == 1, np.ones((3, 3)))
    patch_of = grid[layout.cells[:, 0], layout.cells[:, 1]]
    patches = [np.flatnonzero(patch_of == patch).tolist() for patch in range(1, count + 1)]
    return sorted(patches, key=len, reverse=True)
