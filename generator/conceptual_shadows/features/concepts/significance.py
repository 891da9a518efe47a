"""Which pixels differ by more than chance, for sets, contrasts, pairs and ratings. All on arrays.

A pixel is set against the largest of all pixels in each shuffle, which allows for their number
(Westfall and Young). Every shuffle is drawn on its own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import lgamma, log
from statistics import NormalDist

import numpy as np

from conceptual_shadows.core.statistics import divisor, is_constant, rank_scores

ALPHA = 0.005  # in each basis
SHUFFLES, FEWEST_SHUFFLES = 1999, 199
LARGE = 1000  # rows, above which the fewest shuffles are drawn
FEWEST_ORDERS = 2000  # with fewer, shuffles repeat the true labels too often for anything to pass
BATCH_CELLS = 1 << 20
TIE = 1 + 1e-6  # a rounding error above the threshold is not above it


@dataclass(frozen=True)
class Significance:
    effects: np.ndarray
    threshold: float  # the size of effect that is significant
    whole_p: float  # for the sum of all squared effects, which finds what no single pixel carries
    shuffles: int
    redrawn: bool = False  # too few rows to shuffle, so random rows took their place
    by_value: bool = False  # too few distinct ratings for the pixels' ranks to pass

    @property
    def significant(self) -> int:
        return int((np.abs(self.effects) > self.threshold * TIE).sum())


def shuffle_count(rows: int) -> int:
    return SHUFFLES if rows <= LARGE else FEWEST_SHUFFLES


def judge_sets(
    values: np.ndarray, std: np.ndarray, sizes: Sequence[int], shadows: np.ndarray, seed: int
) -> list[Significance]:
    """Sets of rows, each against the rest. An effect is a difference of means, over `std`.

    A random set of each size is the start of a shuffle, so all sizes share the additions.
    """
    count, mean = len(values), values.mean(axis=0, dtype=np.float64)
    smaller = [max(1, min(size, count - size)) for size in sizes]
    nulls: dict[int, np.ndarray] = {}
    for shuffles in set(map(shuffle_count, smaller)):
        ends = np.unique([size for size in smaller if shuffle_count(size) == shuffles])
        rng, parts = np.random.default_rng(seed), []
        for batch in _batches(shuffles, max(len(ends) * values.shape[1], ends[-1])):
            drawn = np.stack([rng.choice(count, ends[-1], replace=False) for _ in range(batch)])
            sums = _running_sums(values, drawn, ends) - ends[:, None] * mean
            parts.append(_extremes(sums * (1 / ends + 1 / (count - ends))[:, None] / std))
        nulls |= dict(zip(ends.tolist(), np.concatenate(parts, axis=1).T, strict=True))
    errors = [count / np.sqrt(size * (count - size) * (count - 1.0)) for size in smaller]
    return [
        _judged(shadow / std, nulls[size].T, error, tie=1 + 1e-4)  # the sums are float32
        for size, shadow, error in zip(smaller, shadows, errors, strict=True)
    ]


def judge_contrast(
    first: np.ndarray, second: np.ndarray, population: np.ndarray, seed: int
) -> Significance:
    """An effect is a difference of means, in standard deviations of both sides together."""
    sizes = len(first), len(second)
    weights = np.repeat([1 / sizes[0], -1 / sizes[1]], sizes)
    return _by_shuffling(weights, np.concatenate([first, second]), _scores, population, seed)


def judge_ratings(
    values: np.ndarray, ratings: np.ndarray, population: np.ndarray, seed: int
) -> Significance:
    """An effect is Spearman's correlation, unless chance too would give a perfect one."""
    weights = rank_scores(ratings).astype(np.float64) / len(ratings)
    perfect_by_chance = log(2 * values.shape[1]) - _log_orders(weights) > log(ALPHA / 5)
    scores = _scores if perfect_by_chance else rank_scores
    found = _by_shuffling(weights, values, scores, population, seed)
    return replace(found, by_value=perfect_by_chance)


def judge_pairs(
    first: np.ndarray, second: np.ndarray, population: np.ndarray, seed: int
) -> Significance:
    """An effect is the pairs' mean difference over its root mean square. Shuffles turn pairs."""
    rng, count = np.random.default_rng(seed), len(first)

    def shares(differences: np.ndarray) -> np.ndarray:
        size = np.sqrt(np.square(differences, dtype=np.float64).mean(axis=0))
        return differences / np.where(is_constant(0 * size, size), np.inf, size * count)

    own = shares(first - second)
    if redrawn := count * log(2) < log(FEWEST_ORDERS) and len(population) > 2 * count:
        drawn = (_draw(population, 2 * count, rng) for _ in range(SHUFFLES))
        null = np.array([shares(rows[:count] - rows[count:]).sum(axis=0) for rows in drawn])
    else:
        null = rng.choice([-1.0, 1.0], (shuffle_count(count), count)) @ own
    return replace(_judged(own.sum(axis=0), _extremes(null), count**-0.5), redrawn=redrawn)


def _by_shuffling(
    weights: np.ndarray,
    values: np.ndarray,
    scores: Callable[[np.ndarray], np.ndarray],
    population: np.ndarray,
    seed: int,
) -> Significance:
    """For `weights @ scores(values)`, where the scores are standardised."""
    rng, count, own = np.random.default_rng(seed), len(weights), scores(values)
    if redrawn := _log_orders(weights) < log(FEWEST_ORDERS) and len(population) > count:
        null = [weights @ scores(_draw(population, count, rng)) for _ in range(SHUFFLES)]
    else:
        batches = _batches(shuffle_count(count), count)
        null = [rng.permuted(np.tile(weights, (batch, 1)), axis=1) @ own for batch in batches]
    error = float(np.sqrt(weights @ weights * count / (count - 1)))
    return replace(_judged(weights @ own, _extremes(np.vstack(null)), error), redrawn=redrawn)


def _judged(effects: np.ndarray, null: np.ndarray, error: float, tie: float = 1) -> Significance:
    """`error` is one effect's standard error, for the normal bound that steadies few shuffles."""
    largest, squares = null * tie
    shuffles = len(largest)
    threshold = float(np.sort(largest)[-round(ALPHA * (shuffles + 1))])
    if shuffles < SHUFFLES:
        threshold = max(threshold, error * NormalDist().inv_cdf(1 - ALPHA / (2 * len(effects))))
    as_large = int((squares * TIE >= effects @ effects).sum())
    return Significance(effects, threshold, (1 + as_large) / (1 + shuffles), shuffles)


def _extremes(effects: np.ndarray) -> np.ndarray:
    """Over the pixels: the largest size, and the sum of squares."""
    return np.stack([np.abs(effects).max(axis=-1), np.square(effects).sum(axis=-1)])


def _running_sums(values: np.ndarray, drawn: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Shuffles x ends x pixels. A sparse product adds the rows up, and reads each only once."""
    from scipy.sparse import csr_array

    stops = (np.arange(len(drawn))[:, None] * ends[-1] + ends).ravel()
    entries = np.ones(drawn.size, values.dtype), drawn.ravel(), np.append(0, stops)
    sums = csr_array(entries, shape=(len(stops), len(values))).tocsc() @ values
    return sums.reshape(len(drawn), len(ends), -1).cumsum(axis=1, dtype=np.float64)


def _scores(values: np.ndarray) -> np.ndarray:
    """In float64, since between a few rows a threshold lies very near the largest effect."""
    centred = values - values.mean(axis=0, dtype=np.float64)
    return centred / divisor(values)


def _log_orders(labels: np.ndarray) -> float:
    """The logarithm of the number of different shuffles."""
    repeats = np.unique(labels, return_counts=True)[1]
    return lgamma(len(labels) + 1) - sum(lgamma(times + 1) for times in repeats)


def _draw(population: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    return population[rng.choice(len(population), count, replace=False)]


def _batches(shuffles: int, cells_each: int) -> list[int]:
    most = max(1, BATCH_CELLS // int(cells_each))
    return [min(most, shuffles - start) for start in range(0, shuffles, most)]
