"""Naming axes after their top words, where those words have a topic."""

from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import coherence, unit_rows
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.features.axes.fit import Fit

ALPHA = 0.05
FEWEST_CORE_WORDS, CORE_WORDS = 15, 50
RANDOM_DIRECTIONS = 64
TOPIC_MARGIN = 0.14  # of the way from the coherence of noise up to 1; more for few core words
CLASS_SHARE = 0.4  # of the core words, for a class to lend its name
CLASS_RATIO = 25  # times chance, or the class is too broad to say much
CLASS_COSINE = 0.42  # between that name's own vector and the axis
COMMON_BONUS = 0.06  # cosine, for a word e times as early in the vocabulary
LONGEST_NAME = 22
TABOO = "taboo words"


@dataclass(frozen=True)
class Evidence:
    wordnet: str  # a synset with all below it, or a category
    hits: int  # top words in that class
    of: int
    expected: float  # hits among as many random words


def surprise(hits: np.ndarray, expected: np.ndarray, drawn: int) -> np.ndarray:
    """Random words give this many hits with a chance of at most exp(-surprise) (Chernoff)."""
    hits = np.maximum(hits, expected)
    misses = drawn - hits
    return hits * np.log((hits + 1e-9) / (expected + 1e-9)) + misses * np.log(
        (misses + 1e-9) / (drawn - expected + 1e-9)
    )


def best_classes(
    top: np.ndarray, senses: np.ndarray, count: int, taxonomy: Taxonomy
) -> list[Evidence | None]:
    """For each row of `top`; None where no class beats chance, allowing for all that were tried."""
    classes = _classes_of_words(senses, count, taxonomy)
    drawn, synsets = top.shape[1], len(taxonomy.heads)
    expected = np.bincount(classes.indices, minlength=classes.shape[1]) * drawn / count
    threshold = np.log((np.count_nonzero(expected) or 1) * len(top) / ALPHA)
    found: list[Evidence | None] = []
    for rows in top:
        tried, hits = np.unique(classes[rows].indices, return_counts=True)
        scores = surprise(hits, expected[tried], drawn)
        if scores.max(initial=0) < threshold:
            found.append(None)
            continue
        best = int(tried[scores.argmax()])
        name = taxonomy.name(best) if best < synsets else taxonomy.category_names[best - synsets]
        found.append(Evidence(name, int(hits[scores.argmax()]), drawn, float(expected[best])))
    return found


def _classes_of_words(senses: np.ndarray, count: int, taxonomy: Taxonomy) -> Any:
    """A sparse matrix of words by classes: the synsets, then the categories."""
    from scipy import sparse

    def links(pairs: np.ndarray, shape: tuple[int, int]) -> Any:
        return sparse.csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape)

    synsets = len(taxonomy.heads)
    width = synsets + len(taxonomy.category_names)
    upward = links(taxonomy.hypernyms, (width, width))
    reached = links(senses, (count, width))
    categories = synsets + taxonomy.categories[senses[:, 1]].astype(np.intp)
    total = links(np.stack([senses[:, 0], categories], axis=1), (count, width))
    while reached.nnz:
        total += reached
        reached = (reached @ upward) > total  # WordNet has a cycle, so drop what is known
    return total


@dataclass(frozen=True)
class Naming:
    names: list[str | None]
    evidence: list[Evidence | None]
    coherence: np.ndarray  # of each axis's core words, with the vocabulary's mean removed
    threshold: float  # the coherence that a name takes
    control: (
        float  # the best coherence of a random direction in noise of the same size and covariance
    )
    core_words: int
    random_directions: int = RANDOM_DIRECTIONS


def name_axes(fit: Fit, items: Items, taxonomy: Taxonomy | None, seed: int) -> Naming:
    per_axis = len(items) // len(fit.top)  # a small vocabulary has small topics
    core = fit.top[:, : np.clip(per_axis, FEWEST_CORE_WORDS, CORE_WORDS)]
    centred = items.vectors - fit.mean
    scores = coherence(centred, core)
    control = noise_coherence(np.linalg.pinv(fit.whitening).T, len(centred), core.shape[1], seed)
    threshold = control + (TOPIC_MARGIN + 1 / core.shape[1]) * (1 - control)
    evidence: list[Evidence | None] = [None] * len(core)
    if taxonomy:
        senses = taxonomy.senses_of(items.labels)
        evidence = best_classes(core, senses, len(centred), taxonomy)
    names: list[str | None] = [None] * len(core)
    taken: Counter[str] = Counter()
    for axis in np.argsort([-e.hits if e else 0 for e in evidence], kind="stable"):
        if scores[axis] > threshold + 1e-6 and core.shape[1] > 2:
            name = _class_name(evidence[axis], core[axis], items, centred)
            if name is None or name in taken:
                name = _example_name(core[axis], items, centred)
            taken[name] += 1
            names[axis] = name if taken[name] == 1 else f"{name} {taken[name]}"
    return Naming(names, evidence, scores, threshold, control, core.shape[1])


def noise_coherence(mixing: np.ndarray, words: int, size: int, seed: int) -> float:
    """Even in Gaussian noise a direction's top words are alike, for they share that direction.

    Only those words are drawn: their heights along it are the normal distribution's top quantiles.
    """
    rng = np.random.default_rng(seed)
    heights = np.array([-NormalDist().inv_cdf((rank + 0.5) / words) for rank in range(size)])
    directions = unit_rows(rng.normal(size=(RANDOM_DIRECTIONS, 1, len(mixing))))
    values = rng.normal(size=(RANDOM_DIRECTIONS, size, len(mixing)))
    values += (heights[:, None] - (values * directions).sum(axis=2, keepdims=True)) * directions
    vectors = values.reshape(-1, len(mixing)).astype(np.float32) @ mixing
    return float(coherence(vectors, np.arange(len(vectors)).reshape(-1, size)).max())


def typical_words(rows: np.ndarray, items: Items, centred: np.ndarray) -> list[str]:
    """These rows' words that are fit to show, the central and common ones first."""
    units = unit_rows(centred)
    scores = units @ unit_rows(units.mean(axis=0)) - COMMON_BONUS * np.log(rows + 1000)
    words = (items.labels[row] for row in rows[np.argsort(-scores, kind="stable")])
    return [word for word in words if not is_explicit(word)]


def is_taboo(rows: np.ndarray, items: Items) -> bool:
    explicit = [is_explicit(items.labels[row]) for row in rows[:CORE_WORDS]]
    return sum(explicit[:10]) >= 2 and sum(explicit) >= len(explicit) / 10


def shortened(name: str, length: int = LONGEST_NAME) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def _class_name(
    evidence: Evidence | None, rows: np.ndarray, items: Items, centred: np.ndarray
) -> str | None:
    """The class's name, if it holds many of the words and the embedding reads it the same way."""
    if evidence is None or evidence.hits < max(
        CLASS_SHARE * evidence.of, CLASS_RATIO * evidence.expected
    ):
        return None
    *lemma, part, last = evidence.wordnet.split(".")
    name = ".".join(lemma).replace("_", " ") if lemma else last
    own = items.rows(name.split())
    if part not in ("n", "noun") or len(name) > LONGEST_NAME or is_explicit(name) or not len(own):
        return None
    centre = unit_rows(unit_rows(centred[rows]).mean(axis=0))
    return name if unit_rows(centred[own].mean(axis=0)) @ centre >= CLASS_COSINE else None


def _example_name(rows: np.ndarray, items: Items, centred: np.ndarray) -> str:
    if is_taboo(rows, items):
        return TABOO
    rows = rows[: max(3, len(rows) // 2)]
    first, *others = typical_words(rows, items, centred[rows])
    pairs = (f"{first}/{word}" for word in others[:6] if not items.variants(first, word))
    return next((pair for pair in pairs if len(pair) <= LONGEST_NAME), shortened(first))
