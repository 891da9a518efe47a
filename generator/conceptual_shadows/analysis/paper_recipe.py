"""The paper's way to a layout: a SOM on raw values, with a radius too small to crowd a neuron."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.grid import Layout, grid_shape
from conceptual_shadows.analysis.layout import assign, leading_factor, squared_distances, train_som

SAMPLE_WORDS = 10_000
TINY_RADIUS = 0.1
MAX_DIMENSIONS = 1024  # each step costs dimensions squared; wider models would take minutes


@dataclass(frozen=True)
class PaperRecipe:
    layout: Layout
    neurons_used: int  # before the assignment
    quantisation_error: float


def paper_recipe(vectors: np.ndarray, seed: int) -> PaperRecipe:
    """Trains on a square factor of the sample's Gram matrix, which has the same distances."""
    count, width = vectors.shape
    rows = np.random.default_rng(seed).choice(count, min(count, SAMPLE_WORDS), replace=False)
    sample = vectors[rows].astype(np.float64)
    samples = leading_factor(sample.T @ sample, min(width, len(rows)), seed)
    shape = grid_shape(width)
    neurons = train_som(samples, shape, TINY_RADIUS, seed)
    distances = squared_distances(samples, neurons)
    return PaperRecipe(
        layout=assign(samples, neurons, shape),
        neurons_used=len(np.unique(distances.argmin(axis=1))),
        quantisation_error=float(np.sqrt(distances.min(axis=1).clip(0)).mean()),
    )
