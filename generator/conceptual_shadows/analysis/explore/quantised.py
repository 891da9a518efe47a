"""Vectors at one byte a value."""

from dataclasses import dataclass

import numpy as np

CHUNK_CELLS = 1 << 18


@dataclass(frozen=True)
class Quantised:
    """A row is `mean + spread * step * codes`.

    Dimensions are standardised first, so that outliers do not use up the 255 levels.
    """

    mean: np.ndarray
    spread: np.ndarray
    steps: np.ndarray
    codes: np.ndarray
    lengths: np.ndarray  # of the restored rows

    def restore(self, rows: slice) -> np.ndarray:
        return self.mean + self.spread * (self.steps[rows, None] * self.codes[rows])


def round_rows(matrix: np.ndarray, kind: type[np.integer]) -> tuple[np.ndarray, np.ndarray]:
    """Each row as one step size and whole numbers of steps."""
    steps = (np.abs(matrix).max(axis=1) / np.iinfo(kind).max).astype(np.float32)
    return steps, np.rint(matrix / np.where(steps > 0, steps, 1)[:, None]).astype(kind)


def quantise(vectors: np.ndarray, mean: np.ndarray, std: np.ndarray) -> Quantised:
    mean, spread = mean.astype(np.float32), std.astype(np.float32)
    steps, lengths = np.empty((2, len(vectors)), np.float32)
    result = Quantised(mean, spread, steps, np.empty(vectors.shape, np.int8), lengths)
    height = max(1, CHUNK_CELLS // len(mean))
    for start in range(0, len(vectors), height):
        rows = slice(start, start + height)
        standard = (vectors[rows] - mean) / np.where(spread > 0, spread, np.inf)
        steps[rows], result.codes[rows] = round_rows(standard, np.int8)
        lengths[rows] = np.linalg.norm(result.restore(rows), axis=1)
    return result
