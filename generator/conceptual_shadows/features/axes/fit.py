"""Fitting axes: whiten, turn to independent components, lay out (after Yamagiwa et al. 2023).

The turn is FastICA (Hyvärinen 1999), with a contrast made for topics. scikit-learn's loop takes
that too, but its inverse square root overflows in float32 as soon as one direction is Gaussian.
"""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.arranging import arrange, leading_factor
from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.layout import Layout, from_places
from conceptual_shadows.core.neighbours import top_of_columns, unit_rows
from conceptual_shadows.core.statistics import as_matrix, colour_scale, moments, root_mean_square
from conceptual_shadows.errors import ShadowsError

TOP_WORDS = 100
SCALE_QUANTILE = 0.9  # of the top words' values
TOPIC_BONUS = 0.2  # added to the cosine of two axes of one topic
WIDEST_KEPT_WHOLE = 1024
AXES_OF_WIDER = 512
SMALLEST_VARIANCE = 1e-9  # of standardised dimensions; anything less drowns in float32's rounding
COVARIANCE_ROWS = 4096
# A few rare-word axes never settle, long after the rest have. So large inputs stop after a fixed
# number of rounds, and small ones go on while that is cheap.
FEWEST_ROUNDS, MOST_ROUNDS, ROUNDS_BUDGET = 14, 200, 1e10
TOLERANCE = 1e-5
CHUNK_ROWS = 2048


@dataclass(frozen=True)
class Fit:
    mean: np.ndarray
    unmixing: np.ndarray
    variance_kept: float
    mixing: np.ndarray  # axes x dimensions: the vector that one step along each axis adds
    top: np.ndarray  # axes x words: the rows that are highest on each axis, highest first
    heights: np.ndarray  # their values
    profiles: np.ndarray  # each axis's mean unit vector of those rows, at length one

    def basis(self, layout: Layout, names: list[str | None]) -> Basis:
        scale, matrices = colour_scale(self.heights, SCALE_QUANTILE), (self.unmixing, self.mixing)
        return Basis("axes", layout, scale, names, self.mean, *matrices, self.variance_kept)

    def similarity(self) -> np.ndarray:
        """The cosine between the profiles of each two axes."""
        return self.profiles @ self.profiles.T

    def chance_cosine(self) -> float:
        """The mean cosine between the profiles of two different axes."""
        similarity = self.similarity()
        return float(similarity[np.triu_indices(len(similarity), 1)].mean())


def fit(vectors: np.ndarray, seed: int, count: int | None = None) -> Fit:
    """Axes that point toward their long tail."""
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = vectors - mean
    unmixing = whitening(centred, seed, count)
    unmixing = independent_rotation(centred @ unmixing.T, seed) @ unmixing
    values = unmixing @ centred.T
    signs = np.where(np.einsum("ij,ij,ij->i", values, values, values) < 0, -1, 1).astype(np.int8)
    unmixing *= signs[:, None]
    values *= signs[:, None]
    top = top_of_columns(values.T, min(TOP_WORDS, max(2, len(vectors) // 10)))
    profiles = unit_rows(np.stack([unit_rows(vectors[rows]).mean(axis=0) for rows in top]))
    mixing = values @ centred / len(vectors)
    explained = np.square(mixing, dtype=float).sum() / np.square(root_mean_square(centred)).sum()
    kept, heights = min(1.0, round(float(explained), 4)), np.take_along_axis(values, top, axis=1)
    return Fit(mean, unmixing, kept, mixing, top, heights, profiles)


def lay_out(fit: Fit, seed: int, topics: np.ndarray | None = None) -> Layout:
    """Related axes become neighbours. `topics` gives each axis a number, or -1 for none."""
    similarity = fit.similarity()
    if topics is not None:
        similarity += TOPIC_BONUS * ((topics[:, None] == topics) & (topics >= 0))
    return arrange(similarity, seed) if len(similarity) > 1 else from_places((1, 1), np.arange(1))


def fit_axes(vectors: np.ndarray, seed: int = 0) -> Basis:
    """Independent axes of these vectors (one row each), with `.transform` and `.layout`."""
    found = fit(as_matrix(vectors), seed)
    return found.basis(lay_out(found, seed), [])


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
    for start in range(0, len(values), COVARIANCE_ROWS):
        chunk = values[start : start + COVARIANCE_ROWS] - mean
        total += chunk.T @ chunk
    return total / len(values)


def independent_rotation(white: np.ndarray, seed: int) -> np.ndarray:
    """Orthonormal rows along which the whitened vectors are most independent.

    The contrast is max(u, 0)^3. A topic is a long tail on one side, and looking for just that
    takes far fewer rounds than log cosh does.
    """
    count, width = white.shape
    rotation = _nearest_orthogonal(np.random.default_rng(seed).normal(size=(width, width)))
    rounds = np.clip(
        ROUNDS_BUDGET // (max(count, 10 * width) * width**2), FEWEST_ROUNDS, MOST_ROUNDS
    )
    for _ in range(int(rounds)):
        pull, slope = np.zeros((width, width)), np.zeros(width)
        for start in range(0, count, CHUNK_ROWS):
            chunk = white[start : start + CHUNK_ROWS]
            tails = chunk @ rotation.T
            slope += 2 * np.maximum(tails, 0, out=tails).sum(axis=0)
            pull += np.square(tails, out=tails).T @ chunk
        previous, rotation = rotation, _nearest_orthogonal(pull - slope[:, None] * rotation)
        if np.abs(np.einsum("ij,ij->i", previous, rotation)).min() > 1 - TOLERANCE:
            break
    return rotation


def _nearest_orthogonal(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix)
    return (left @ right).astype(np.float32)
