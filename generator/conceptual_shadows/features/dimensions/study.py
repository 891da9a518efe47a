"""What single dimensions respond to: the outliers, their ties, and ordinary ones as a control."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import (
    coherence,
    random_coherence,
    top_indices,
    top_of_columns,
)
from conceptual_shadows.core.rankings import Ends, Ranking, both_ends, full_ranking
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import divisor, find_outliers, moments, root_mean_square

MAX_PAGES = 64
MAX_TIES = 4
TIE_CORRELATION = 0.4
CONTROLS = 3
TOP_WORDS = 10
CHANCE_SETS = 999
RANDOM_GROUPS = 500
DOWNLOAD_PER_END = 1000
BINS = 60


@dataclass(frozen=True)
class Profile:
    """One dimension, or the sum or difference of two."""

    dimensions: list[int]
    signs: list[int]
    rms: float
    mean: float
    correlation: float | None  # between the two
    counts: np.ndarray
    bin_edges: np.ndarray
    ends: Ends
    coherence_high: float  # the mean cosine among the ten highest words
    coherence_low: float
    coherence_chance: float  # the most that any of many random sets reaches
    explicit_high: float  # the share of sexual words and slurs among the hundred highest
    explicit_low: float
    ranking: Ranking | None = field(metadata=BULK)

    @property
    def slug(self) -> str:
        return ("-plus-" if self.signs[-1] > 0 else "-minus-").join(map(str, self.dimensions))


@dataclass(frozen=True)
class Themes:
    """The mean cosine among ten words from one end of a dimension, over both ends."""

    outliers: float | None
    ordinary: float
    ordinary_high: float  # 95th percentile
    random: float
    random_high: float
    ordinary_above_random: float  # the share of ordinary ends above `random_high`


@dataclass(frozen=True)
class DimensionStudy:
    outliers: list[Profile]
    ties: list[Profile]
    controls: list[Profile]
    themes: Themes
    next_rms: float  # of the strongest dimension that is no outlier


def study_dimensions(items: Items, seed: int) -> DimensionStudy:
    vectors = items.vectors
    rng = np.random.default_rng(seed)
    rms = root_mean_square(vectors)
    outliers = find_outliers(rms)
    ordinary = np.setdiff1d(np.arange(len(rms)), outliers)
    varying = ordinary[np.isfinite(divisor(vectors))[ordinary]]
    ordinary = varying if len(varying) else ordinary
    shown = outliers[:MAX_PAGES]
    return DimensionStudy(
        outliers=[profile(items, [d], [1]) for d in shown],
        ties=_ties(items, shown),
        controls=[profile(items, [int(d)], [1]) for d in rng.permutation(ordinary)[:CONTROLS]],
        themes=_themes(vectors, outliers, ordinary, rng),
        next_rms=float(rms[ordinary].max()),
    )


def profile(
    items: Items,
    dimensions: list[int],
    signs: list[int],
    correlation: float | None = None,
) -> Profile:
    scores = items.vectors[:, dimensions] @ np.array(signs, np.float64)
    extremes = top_indices(np.stack([scores, -scores]), max(2, min(100, len(scores) // 2)))
    high, low = (_theme(items.vectors, end[:TOP_WORDS], dimensions) for end in extremes)
    explicit = [np.mean([is_explicit(items.labels[row]) for row in end]) for end in extremes]
    counts, bin_edges = np.histogram(scores, BINS)
    return Profile(
        dimensions=dimensions,
        signs=signs,
        rms=float(np.sqrt(np.mean(scores**2))),
        mean=float(scores.mean()),
        correlation=correlation,
        counts=counts,
        bin_edges=bin_edges,
        ends=both_ends(items, scores),
        coherence_high=float(high),
        coherence_low=float(low),
        coherence_chance=_theme_by_chance(items.vectors, dimensions),
        explicit_high=float(explicit[0]),
        explicit_low=float(explicit[1]),
        ranking=full_ranking(items, scores, DOWNLOAD_PER_END),
    )


def _ties(items: Items, outliers: list[int]) -> list[Profile]:
    """Outliers that rise together are added; opposed ones are subtracted."""
    if len(outliers) < 2:
        return []
    ordered = sorted(outliers)
    correlation = moments(items.vectors[:, ordered]).correlation()
    pairs = sorted(combinations(range(len(ordered)), 2), key=lambda p: -abs(correlation[p]))
    return [
        profile(items, [ordered[a], ordered[b]], [1, 1 if value > 0 else -1], value)
        for a, b in pairs[:MAX_TIES]
        if abs(value := float(correlation[a, b])) >= TIE_CORRELATION
    ]


def _theme(vectors: np.ndarray, rows: np.ndarray, chosen_by: list[int]) -> float:
    """Without the dimensions that picked the words: a large shared value is no theme."""
    others = np.delete(vectors[rows], chosen_by, axis=1)
    return float(coherence(others, np.arange(len(rows))[None])[0])


def _theme_by_chance(vectors: np.ndarray, chosen_by: list[int]) -> float:
    """The best of so many sets that a report with several outliers still rarely beats it."""
    rng, size = np.random.default_rng(0), max(2, min(TOP_WORDS, len(vectors) // 2))
    pool = np.delete(vectors[rng.permutation(len(vectors))[:CHANCE_SETS]], chosen_by, axis=1)
    return float(random_coherence(pool, size, CHANCE_SETS, rng).max())


def _themes(
    vectors: np.ndarray, outliers: list[int], ordinary: np.ndarray, rng: np.random.Generator
) -> Themes:
    size = max(2, min(TOP_WORDS, len(vectors) // 2))
    tops = (top_of_columns(vectors, size, sign) for sign in (1, -1))
    ends = np.array([[_theme(vectors, rows, [d]) for d, rows in enumerate(top)] for top in tops])
    random = random_coherence(vectors, size, RANDOM_GROUPS, rng)
    random_high = float(np.quantile(random, 0.95))
    return Themes(
        outliers=float(ends[:, outliers].mean()) if outliers else None,
        ordinary=float(ends[:, ordinary].mean()),
        ordinary_high=float(np.quantile(ends[:, ordinary], 0.95)),
        random=float(random.mean()),
        random_high=random_high,
        ordinary_above_random=float((ends[:, ordinary] > random_high).mean()),
    )
