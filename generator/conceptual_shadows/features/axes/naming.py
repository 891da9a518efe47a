"""Naming axes after their top words, where those words have a topic."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.features.axes.fit import Fit
from conceptual_shadows.features.axes.topics import CONTROL_GROUPS, CORE, Clusters, Topics

ALPHA = 0.05
SHUFFLES = 199
FEWEST_PAIRS = 1000
AGREEMENT_RATIO = 1.15  # words shifted by a row keep a little, as neighbours are equally common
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
class Agreement:
    """How often two top words of an axis have their commonest senses in one WordNet category."""

    share: float
    shuffled: float  # the same with the words shuffled against the vectors
    above_chance: bool


def agree_with_wordnet(
    top: np.ndarray, senses: np.ndarray, count: int, taxonomy: Taxonomy, seed: int
) -> Agreement | None:
    """Only outside knowledge can notice misordered words. None if it knows too few of them."""
    width = len(taxonomy.category_names)
    known, first = np.unique(senses[:, 0], return_index=True)
    categories = np.full(count, -1)
    categories[known] = taxonomy.categories[senses[first, 1]]
    axes, places = np.nonzero(categories[top] >= 0)
    pairs = (sizes := np.bincount(axes)) @ (sizes - 1)
    if pairs < 2 * FEWEST_PAIRS:
        return None
    # The same word on two axes stays one word in every shuffle.
    words, word_of = np.unique(top[axes, places], return_inverse=True)

    def share(drawn: np.ndarray) -> float:
        together = np.bincount(axes * width + categories[drawn][word_of])
        return float(together @ (together - 1) / pairs)

    rng, found = np.random.default_rng(seed), share(words)
    shuffled = [share(rng.permutation(words)) for _ in range(SHUFFLES)]
    usual = float(np.mean(shuffled))
    return Agreement(found, usual, found > max(*shuffled, AGREEMENT_RATIO * usual))


@dataclass(frozen=True)
class Naming:
    names: list[str | None]
    evidence: list[Evidence | None]
    coherence: np.ndarray  # of each axis's core words, without that axis
    threshold: float  # the coherence that a topic takes
    control: float  # the best coherence with each axis's values shuffled on their own
    core_words: int
    clusters: Clusters
    agreement: Agreement | None
    random_directions: int = CONTROL_GROUPS  # the groups of the control, under their released key

    @property
    def median_coherence(self) -> float:
        return float(np.median(self.coherence))

    @property
    def named_coherence(self) -> float:
        return float(self.coherence[[bool(name) for name in self.names]].mean())


def name_axes(
    fit: Fit, topics: Topics, items: Items, taxonomy: Taxonomy | None, seed: int
) -> Naming:
    core, centred = fit.top[:, : topics.core], items.vectors - fit.mean
    evidence: list[Evidence | None] = [None] * len(core)
    agreement = None
    if taxonomy:
        senses = taxonomy.senses_of(items.labels)
        evidence = best_classes(core, senses, len(centred), taxonomy)
        agreement = agree_with_wordnet(core, senses, len(centred), taxonomy, seed)
    names: list[str | None] = [None] * len(core)
    taken: Counter[str] = Counter()
    for axis in np.argsort([-e.hits if e else 0 for e in evidence], kind="stable"):
        if topics.found[axis]:
            name = _class_name(evidence[axis], core[axis], items, centred)
            if name is None or name in taken:
                name = _example_name(core[axis], items, centred)
            taken[name] += 1
            names[axis] = name if taken[name] == 1 else f"{name} {taken[name]}"
    judged = topics.likeness, topics.threshold, topics.control, topics.core, topics.clusters
    return Naming(names, evidence, *judged, agreement)


def typical_words(rows: np.ndarray, items: Items, centred: np.ndarray) -> list[str]:
    """These rows' words that are fit to show, the central and common ones first."""
    units = unit_rows(centred)
    scores = units @ unit_rows(units.mean(axis=0)) - COMMON_BONUS * np.log(rows + 1000)
    words = (items.labels[row] for row in rows[np.argsort(-scores, kind="stable")])
    return [word for word in words if not is_explicit(word)]


def is_taboo(rows: np.ndarray, items: Items) -> bool:
    explicit = [is_explicit(items.labels[row]) for row in rows[:CORE]]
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
