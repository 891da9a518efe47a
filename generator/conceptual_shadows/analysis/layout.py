"""Fitting a layout: a self-organising map, one pixel each by assignment, then a polish."""

import numpy as np

from conceptual_shadows.analysis.grid import Layout, from_places, grid_shape
from conceptual_shadows.analysis.moments import Moments, as_matrix, moments
from conceptual_shadows.analysis.polish import polish

SOM_STEPS = 2000
SOM_FEATURES = 48


def fit_layout(vectors: np.ndarray, seed: int = 0) -> Layout:
    """Place the dimensions (columns) so that correlated ones, of either sign, are neighbours."""
    return arrange(dimension_similarity(moments(as_matrix(vectors))), seed)


def dimension_similarity(summary: Moments) -> np.ndarray:
    """A dimension's sign is arbitrary, so opposites count as alike."""
    correlation = summary.correlation()
    return np.abs(correlation, out=correlation)


def arrange(similarity: np.ndarray, seed: int = 0) -> Layout:
    """Lay out anything that has a symmetric similarity matrix."""
    return polish(organise(similarity, seed), similarity, seed)


def organise(similarity: np.ndarray, seed: int) -> Layout:
    """A SOM sees only distances, so it trains on a small factor of the similarity matrix."""
    shape = grid_shape(len(similarity))
    samples = leading_factor(similarity, SOM_FEATURES, seed)
    return assign(samples, train_som(samples, shape, max(1.5, max(shape) / 3), seed), shape)


def leading_factor(gram: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Rows whose dot products approximate `gram`, from its largest eigenvalues."""
    if len(gram) <= max(512, 2 * size):
        values, directions = np.linalg.eigh(gram.astype(np.float64))
        return directions[:, -size:] * np.sqrt(values[-size:].clip(0))
    from sklearn.utils.extmath import randomized_svd

    directions, values, _ = randomized_svd(gram, size, n_iter=4, random_state=seed)
    return (directions * np.sqrt(values)).astype(np.float64)


def train_som(samples: np.ndarray, shape: tuple[int, int], radius: float, seed: int) -> np.ndarray:
    """The trained neurons, one row per pixel.

    A wide radius shrinks to one pixel, which orders the map. With a radius under one pixel, as in
    the paper, each neuron jumps to a sample of its own.
    """
    from minisom import MiniSom

    ordering = radius > 1
    som = MiniSom(
        *shape,
        samples.shape[1],
        sigma=radius,
        learning_rate=0.5 if ordering else 1,
        sigma_decay_function="inverse_decay_to_one" if ordering else "asymptotic_decay",
        random_seed=seed,
    )
    if ordering:
        som.random_weights_init(samples)
    som.train(samples, SOM_STEPS, random_order=True)
    return som.get_weights().reshape(-1, samples.shape[1])


def squared_distances(samples: np.ndarray, neurons: np.ndarray) -> np.ndarray:
    distances = samples @ (-2 * neurons.T)
    distances += np.square(samples).sum(axis=1)[:, None]
    distances += np.square(neurons).sum(axis=1)
    return distances


def assign(samples: np.ndarray, neurons: np.ndarray, shape: tuple[int, int]) -> Layout:
    """Give each sample its own neuron. The last pixels of the grid stay spare."""
    from scipy.optimize import linear_sum_assignment

    _, places = linear_sum_assignment(squared_distances(samples, neurons[: len(samples)]))
    return from_places(shape, places)
