"""Fitting axes: whiten, turn to independent components, lay out (after Yamagiwa et al. 2023)."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.axes.basis import Axes
from conceptual_shadows.analysis.axes.ica import independent_rotation
from conceptual_shadows.analysis.axes.whitening import whitening
from conceptual_shadows.analysis.grid import from_places
from conceptual_shadows.analysis.layout import arrange
from conceptual_shadows.analysis.moments import root_mean_square
from conceptual_shadows.analysis.neighbours import top_of_columns, unit_rows

TOP_WORDS = 100
TOPIC_BONUS = 0.2  # added to the cosine of two axes of one topic


@dataclass(frozen=True)
class Fit:
    mean: np.ndarray
    unmixing: np.ndarray
    variance_kept: float
    mixing: np.ndarray  # axes x dimensions: the vector that one step along each axis adds
    top: np.ndarray  # axes x words: the rows that are highest on each axis, highest first
    heights: np.ndarray  # their values
    profiles: np.ndarray  # each axis's mean unit vector of those rows, at length one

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


def lay_out(fit: Fit, seed: int, topics: np.ndarray | None = None) -> Axes:
    """Related axes become neighbours. `topics` gives each axis a number, or -1 for none."""
    similarity = fit.similarity()
    if topics is not None:
        similarity += TOPIC_BONUS * ((topics[:, None] == topics) & (topics >= 0))
    layout = arrange(similarity, seed) if len(similarity) > 1 else from_places((1, 1), np.arange(1))
    return Axes(fit.mean, fit.unmixing, layout, fit.variance_kept)
