"""Fitting axes: whiten, turn to independent components, lay out (after Yamagiwa et al. 2023)."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.axes.basis import Axes
from conceptual_shadows.analysis.axes.ica import independent_rotation
from conceptual_shadows.analysis.grid import from_places
from conceptual_shadows.analysis.layout import arrange, leading_factor
from conceptual_shadows.analysis.moments import Moments, moments
from conceptual_shadows.analysis.neighbours import top_of_columns, unit_rows
from conceptual_shadows.errors import ShadowsError

WIDEST_KEPT_WHOLE = 1024
AXES_OF_WIDER = 512
TOP_WORDS = 100
SMALLEST_VARIANCE = 1e-5  # of standardised dimensions; below it is float32's rounding


@dataclass(frozen=True)
class Fit:
    axes: Axes
    top: np.ndarray  # axes x words: the rows that are highest on each axis, highest first
    heights: np.ndarray  # their values
    profiles: np.ndarray  # each axis's mean unit vector of those rows, at length one

    def chance_cosine(self) -> float:
        """The mean cosine between the profiles of two different axes."""
        similarity = self.profiles @ self.profiles.T
        return float(similarity[np.triu_indices(len(similarity), 1)].mean())


def fit(vectors: np.ndarray, seed: int, count: int | None = None) -> Fit:
    """Axes that point toward their long tail, laid out so that related ones are neighbours."""
    summary = moments(vectors)
    mean = summary.mean.astype(np.float32)
    whitening = whiten(summary, seed, count)
    white = (vectors - mean) @ whitening.T
    rotation = independent_rotation(white, seed)
    unmixing, values = rotation @ whitening, rotation @ white.T
    signs = np.where(np.einsum("ij,ij,ij->i", values, values, values) < 0, -1, 1).astype(np.int8)
    unmixing *= signs[:, None]
    values *= signs[:, None]
    top = top_of_columns(values.T, min(TOP_WORDS, max(2, len(vectors) // 10)))
    profiles = unit_rows(np.stack([unit_rows(vectors[rows]).mean(axis=0) for rows in top]))
    layout = (
        arrange(profiles @ profiles.T, seed) if len(top) > 1 else from_places((1, 1), np.arange(1))
    )
    explained = np.square(unmixing @ summary.covariance).sum() / np.trace(summary.covariance)
    axes = Axes(mean, unmixing, layout, min(1.0, round(float(explained), 4)))
    return Fit(axes, top, np.take_along_axis(values, top, axis=1), profiles)


def whiten(summary: Moments, seed: int, count: int | None = None) -> np.ndarray:
    """Rows that give uncorrelated values of unit variance, one per direction in which words vary.

    Dimensions are standardised first, so that one huge dimension cannot drown the others.
    """
    correlation = summary.correlation()
    width, varies = len(correlation), np.diag(correlation) > 0
    if not varies.any():
        raise ShadowsError("All the vectors are the same, so they have no axes. Check them.")
    count = count or (width if width <= WIDEST_KEPT_WHOLE else AXES_OF_WIDER)
    kept = np.eye(width, dtype=np.float32) if count >= width else _leading(correlation, count, seed)
    variances, directions = np.linalg.eigh((kept @ correlation @ kept.T).astype(np.float64))
    real = variances > SMALLEST_VARIANCE * max(1, variances[-1] / 10)
    rows = (directions[:, real] / np.sqrt(variances[real])).T @ kept
    return (rows * varies / np.where(varies, summary.std, 1)).astype(np.float32)


def _leading(correlation: np.ndarray, count: int, seed: int) -> np.ndarray:
    return unit_rows(leading_factor(correlation, count, seed).T).astype(np.float32)
