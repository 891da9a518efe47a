"""How large the largest pixel gets when labels are shuffled.

Taking the largest of all pixels in each shuffle allows for their number (Westfall and Young).
"""

from statistics import NormalDist

import numpy as np

ALPHA = 0.005  # in each of the two bases
SHUFFLES = 1999
FEWEST_SHUFFLES = 199
DECK_CELLS = 1 << 24


class Shuffler:
    """Random sets of any size, as windows on shuffled rows: a set's sum is one subtraction."""

    def __init__(self, values: np.ndarray, mean: np.ndarray, std: np.ndarray, seed: int) -> None:
        self.seed, (self.count, width) = seed, values.shape
        rng = np.random.default_rng(seed)
        decks = int(np.clip(min(DECK_CELLS // values.size, 50_000 // self.count), 1, SHUFFLES))
        self.sums = np.zeros((self.count + 1, decks, width), np.float32)
        orders = rng.permuted(np.tile(np.arange(self.count), (decks, 1)), axis=1)
        np.take(values, orders.T, axis=0, out=self.sums[1:], mode="clip")
        self.sums[1:] -= mean.astype(np.float32)
        self.sums[1:] /= std.astype(np.float32)
        for previous, row in zip(self.sums, self.sums[1:], strict=False):
            row += previous  # several times faster than cumsum down the rows

    def threshold(self, size: int) -> float:
        """For the difference between `size` rows and the others, in standard deviations."""
        size = max(1, min(size, self.count - size))
        rng = np.random.default_rng(self.seed)
        starts = rng.integers(self.count - size + 1, size=SHUFFLES)
        decks = rng.integers(self.sums.shape[1], size=SHUFFLES)
        sums = self.sums[starts + size, decks] - self.sums[starts, decks]
        to_difference = 1 / size + 1 / (self.count - size)
        error = np.sqrt(to_difference * self.count / (self.count - 1))
        return _cut(np.abs(sums).max(axis=1) * to_difference, error, sums.shape[1])


def correlation_threshold(ratings: np.ndarray, ranks: np.ndarray, seed: int) -> float:
    """For Spearman's correlation. Both arguments are standardised ranks."""
    rng, count = np.random.default_rng(seed), len(ratings)
    batches = np.clip(DECK_CELLS // (count * FEWEST_SHUFFLES), 1, SHUFFLES // FEWEST_SHUFFLES)
    largest = [
        np.abs(rng.permuted(np.tile(ratings, (FEWEST_SHUFFLES, 1)), axis=1) @ ranks).max(axis=1)
        for _ in range(batches)
    ]
    return _cut(np.concatenate(largest) / count, (count - 1) ** -0.5, ranks.shape[1])


def _cut(largest: np.ndarray, error: float, pixels: int) -> float:
    """Large sets get few independent shuffles, but then Bonferroni's normal bound holds."""
    normal = error * NormalDist().inv_cdf(1 - ALPHA / (2 * pixels))
    return float(max(np.quantile(largest, 1 - ALPHA, method="higher"), normal))
