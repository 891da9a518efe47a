"""Statistics of columns, summed in chunks over any number of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptual_shadows.core.embeddings import MAX_DIMENSIONS
from conceptual_shadows.errors import ShadowsError

CHUNK_CELLS = 1 << 22
OUTLIER_RATIO = 2.0
DEAD_RATIO = 1e-5  # of the median dimension's standard deviation
ROUNDING = 1e-6  # of a float32 value, after a few operations


@dataclass(frozen=True)
class Moments:
    count: int
    mean: np.ndarray
    covariance: np.ndarray

    @property
    def std(self) -> np.ndarray:
        return np.sqrt(np.diag(self.covariance).astype(np.float64))

    @property
    def rms(self) -> np.ndarray:
        return np.hypot(self.mean, self.std)

    @property
    def divisor(self) -> np.ndarray:
        """Standardises the dimensions, and takes constant ones to zero."""
        return np.where(is_constant(self.mean, self.std), np.inf, self.std)

    def correlation(self) -> np.ndarray:
        """Float32. A constant dimension correlates with nothing."""
        scale = 1 / self.divisor
        result = self.covariance * scale.astype(self.covariance.dtype)
        result *= scale[:, None].astype(result.dtype)
        return np.clip(result, -1, 1, out=result).astype(np.float32, copy=False)


def is_constant(mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Which dimensions vary by no more than rounding, or by nothing beside the others.

    Trained models have dead dimensions whose values, near 1e-9 or 1e-33, still differ.
    """
    varies = std > np.maximum(ROUNDING * np.abs(mean), ROUNDING**2 * std.max())
    usual = np.quantile(std[varies], 0.5, method="higher") if varies.any() else 0
    return ~varies | (std < DEAD_RATIO * usual)


def divisor(columns: np.ndarray) -> np.ndarray:
    """Each column's standard deviation; infinite for a constant one, which it takes to zero."""
    mean, squares = columns.mean(axis=0, dtype=np.float64), np.zeros(columns.shape[1:])
    height = max(1, CHUNK_CELLS // 16 // mean.size)
    for start in range(0, len(columns), height):
        squares += np.square(columns[start : start + height] - mean).sum(axis=0)
    std = np.sqrt(squares / len(columns))
    return np.where(is_constant(mean, std), np.inf, std)


def as_matrix(vectors: object) -> np.ndarray:
    """A caller's vectors as a float32 matrix of finite values."""
    try:
        matrix = np.asarray(vectors, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise ShadowsError("The vectors must be an array of numbers, one row each.") from error
    if matrix.ndim != 2 or len(matrix) < 2 or matrix.shape[1] < 2:
        raise ShadowsError(
            f"The vectors must have at least 2 rows and 2 columns, but have shape {matrix.shape}."
        )
    if matrix.shape[1] > MAX_DIMENSIONS:
        raise ShadowsError(
            f"The vectors have {matrix.shape[1]:,} dimensions, and the limit is "
            f"{MAX_DIMENSIONS:,}. Give one row per word, not one per dimension."
        )
    if not np.isfinite([matrix.min(), matrix.max()]).all():
        raise ShadowsError("The vectors hold a value that is not finite. Remove those rows.")
    return matrix


def moments(vectors: np.ndarray) -> Moments:
    count, width = vectors.shape
    mean = vectors.mean(axis=0, dtype=np.float64)
    # Wide models have few chunks to add up, and a float64 matrix would be large.
    covariance = np.zeros((width, width), np.float64 if width <= 1024 else np.float32)
    height = max(2048, CHUNK_CELLS // width)
    for start in range(0, count, height):
        centred = vectors[start : start + height] - mean.astype(np.float32)
        covariance += centred.T @ centred
    covariance /= count
    return Moments(count, mean, covariance)


def root_mean_square(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64) / len(vectors))


def median_rms(rms: np.ndarray) -> float:
    """Over the dimensions in use: dead ones must not make the rest outliers."""
    return float(np.median(rms[~is_constant(0 * rms, rms)])) if rms.any() else 0.0


def find_outliers(rms: np.ndarray) -> list[int]:
    """Dimensions whose root mean square is at least twice the median, strongest first."""
    threshold = OUTLIER_RATIO * median_rms(rms)
    return [int(d) for d in np.argsort(-rms, kind="stable") if rms[d] >= threshold > 0]


def rank_scores(columns: np.ndarray) -> np.ndarray:
    """Standardised ranks: the mean product of two such columns is Spearman's correlation."""
    from scipy.stats import rankdata

    ranks = rankdata(columns, axis=0).astype(np.float32)
    return standardised(ranks * np.isfinite(divisor(columns)))


def standardised(columns: np.ndarray) -> np.ndarray:
    """Constant columns become zero."""
    centred = columns - columns.mean(axis=0, dtype=np.float64).astype(np.float32)
    return centred / divisor(columns).astype(np.float32)


def auc(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """For each row of scores; one half where a row lacks either class."""
    result = np.full(len(scores), 0.5)
    for row, (score, mask) in enumerate(zip(*np.broadcast_arrays(scores, positive), strict=True)):
        if mask.any() and not mask.all():
            others = np.sort(score[~mask])
            below = sum(np.searchsorted(others, score[mask], side) for side in ("left", "right"))
            result[row] = np.mean(below) / (2 * len(others))
    return result


def colour_scale(values: object, quantile: float = 1.0) -> float:
    """A size of two significant digits that covers this quantile of the absolute values."""
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    size = (float(np.quantile(sizes, quantile)) or float(sizes.max())) if sizes.size else 0.0
    return float(f"{size:.2g}") or 1.0


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The principal directions of some vectors, largest first. Nothing is computed unasked."""

    vectors: np.ndarray

    @cached_property
    def moments(self) -> Moments:
        return moments(self.vectors)

    @cached_property
    def _solved(self) -> tuple[np.ndarray, np.ndarray]:
        from scipy.linalg import eigh  # NumPy's would double a wide model's float32

        return eigh(self.moments.covariance, driver="evd")

    @property
    def variances(self) -> np.ndarray:
        return self._solved[0][::-1].clip(0)

    @property
    def directions(self) -> np.ndarray:
        """One in each column."""
        return self._solved[1][:, ::-1]
