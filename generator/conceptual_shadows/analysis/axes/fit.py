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


@dataclass(frozen=True)
class Fit:
    axes: Axes
    mixing: np.ndarray  # axes x dimensions: the vector that one step along each axis adds
    top: np.ndarray  # axes x words: the rows that are highest on each axis, highest first
    heights: np.ndarray  # their values
    profiles: np.ndarray  # each axis's mean unit vector of those rows, at length one

    def chance_cosine(self) -> float:
        """The mean cosine between the profiles of two different axes."""
        similarity = self.profiles @ self.profiles.T
        return float(similarity[np.triu_indices(len(similarity), 1)].mean())


def fit(vectors: np.ndarray, seed: int, count: int | None = None) -> Fit:
    """Axes that point toward their long tail, laid out so that related ones are neighbours."""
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
    layout = (
        arrange(profiles @ profiles.T, seed) if len(top) > 1 else from_places((1, 1), np.arange(1))
    )
    mixing = values @ centred / len(vectors)
    explained = np.square(mixing, dtype=float).sum() / np.square(root_mean_square(centred)).sum()
    axes = Axes(mean, unmixing, layout, min(1.0, round(float(explained), 4)))
    return Fit(axes, mixing, top, np.take_along_axis(values, top, axis=1), profiles)
