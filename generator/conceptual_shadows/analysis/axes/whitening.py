"""Turning centred vectors into uncorrelated values of unit variance."""

import numpy as np

from conceptual_shadows.analysis.layout import leading_factor
from conceptual_shadows.analysis.moments import moments, root_mean_square
from conceptual_shadows.analysis.neighbours import unit_rows
from conceptual_shadows.errors import ShadowsError

WIDEST_KEPT_WHOLE = 1024
AXES_OF_WIDER = 512
SMALLEST_VARIANCE = 1e-9  # of standardised dimensions; anything less drowns in float32's rounding
CHUNK_ROWS = 4096


def whitening(centred: np.ndarray, seed: int, count: int | None = None) -> np.ndarray:
    """One row per direction in which the words vary, or the `count` in which they vary most.

    Dimensions are standardised first, so that one huge dimension cannot drown the others.
    """
    width, varies = centred.shape[1], np.ptp(centred, axis=0) > 0
    if not varies.any():
        raise ShadowsError("All the vectors are the same, so they have no axes. Check them.")
    scales = 1 / np.where(varies, root_mean_square(centred), np.inf)
    count = count or (width if width <= WIDEST_KEPT_WHOLE else AXES_OF_WIDER)
    if count >= width:
        kept = np.diag(scales)
        covariance = _exact_covariance(centred) * np.outer(scales, scales)
    else:
        kept = unit_rows(leading_factor(moments(centred).correlation(), count, seed).T) * scales
        covariance = _exact_covariance(centred @ kept.T.astype(np.float32))
    variances, directions = np.linalg.eigh(covariance)
    real = variances > SMALLEST_VARIANCE * variances[-1]
    return ((directions[:, real] / np.sqrt(variances[real])).T @ kept).astype(np.float32)


def _exact_covariance(values: np.ndarray) -> np.ndarray:
    """In float64 throughout: whitening magnifies the smallest directions, and their errors."""
    mean, total = values.mean(axis=0, dtype=np.float64), np.zeros((values.shape[1],) * 2)
    for start in range(0, len(values), CHUNK_ROWS):
        chunk = values[start : start + CHUNK_ROWS] - mean
        total += chunk.T @ chunk
    return total / len(values)
