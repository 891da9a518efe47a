"""Fitting a layout: a self-organising map, one pixel each by assignment, then a polish."""

import numpy as np

from conceptual_shadows.analysis.embeddings import MAX_DIMENSIONS
from conceptual_shadows.analysis.grid import Layout, from_places, grid_shape
from conceptual_shadows.analysis.moments import Moments, as_matrix, moments
from conceptual_shadows.analysis.neighbours import top_of_columns
from conceptual_shadows.errors import ShadowsError

SOM_STEPS = 2000
SOM_FEATURES = 48
PARTNERS = 24
MOVES_PER_DIMENSION = 50_000
MAX_MOVES = 40_000_000
TEMPERATURES = 50
HOT, COLD = 0.8, 0.15  # in standard deviations of the partners' similarities
STRONG_TIE_SHARE = 0.02  # of the number of dimensions


def fit_layout(vectors: np.ndarray, seed: int = 0) -> Layout:
    """Place the dimensions (columns) so that correlated ones, of either sign, are neighbours."""
    matrix = as_matrix(vectors)
    if matrix.shape[1] > MAX_DIMENSIONS:
        raise ShadowsError(
            f"The vectors have {matrix.shape[1]:,} dimensions, and the limit is "
            f"{MAX_DIMENSIONS:,}. Give one row per word, not one per dimension."
        )
    return arrange(dimension_similarity(moments(matrix)), seed)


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
    return assign(samples, train_som(samples, shape, max(shape) / 4, seed), shape)


def leading_factor(gram: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Rows whose dot products approximate `gram`, from its largest eigenvalues."""
    if len(gram) <= max(512, 2 * size):
        values, directions = np.linalg.eigh(gram.astype(np.float64))
        return directions[:, -size:] * np.sqrt(values[-size:].clip(0))
    from sklearn.utils.extmath import randomized_svd

    directions, values, _ = randomized_svd(gram, size, n_iter=4, random_state=seed)
    return (directions * np.sqrt(values)).astype(np.float64)


def train_som(
    samples: np.ndarray,
    shape: tuple[int, int],
    radius: float,
    seed: int,
    *,
    from_samples: bool = True,
) -> np.ndarray:
    """The trained neurons, one row per pixel."""
    from minisom import MiniSom

    som = MiniSom(*shape, samples.shape[1], sigma=radius, learning_rate=0.5, random_seed=seed)
    if from_samples:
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


def polish(layout: Layout, similarity: np.ndarray, seed: int) -> Layout:
    """Swap pixels by annealing. The strongest ties weigh extra, so that they end up touching."""
    from conceptual_shadows.analysis.annealing import anneal

    count = len(similarity)
    weights = np.zeros((count + 1, count + 1), np.float32)
    weights[:count, :count] = similarity
    np.fill_diagonal(weights, -np.inf)
    partners = top_of_columns(weights[:count, :count], min(PARTNERS, count - 1))
    np.fill_diagonal(weights, 0)
    strengths = np.take_along_axis(weights[:count], partners, axis=1)
    spread = float(strengths.std()) or 1.0
    for first, second in strongest_ties(partners, strengths):
        weights[first, second] = weights[second, first] = weights[first, second] + 12 * spread

    framed = np.pad(layout.occupants(), 1, constant_values=-1)
    stride = framed.shape[1]
    occupant = np.where(framed < 0, count, framed).ravel()
    place = (layout.cells[:, 0] + 1) * stride + layout.cells[:, 1] + 1
    offsets = np.array([-1, 1, -stride, stride])
    temperatures = np.append(spread * np.geomspace(HOT, COLD, TEMPERATURES), spread * 1e-6)
    moves = min(MOVES_PER_DIMENSION * count, MAX_MOVES) // TEMPERATURES
    state = np.random.default_rng(seed).integers(1 << 63, dtype=np.uint64)
    anneal(weights, partners, occupant, place, offsets, temperatures, moves, state)
    return Layout(layout.shape, np.stack(np.divmod(place, stride), axis=1) - 1)


def strongest_ties(partners: np.ndarray, strengths: np.ndarray) -> list[tuple[int, int]]:
    """The strongest pairs that a grid can honour all at once: they form chains, never loops."""
    wanted = max(1, round(STRONG_TIE_SHARE * len(partners)))
    ties: list[tuple[int, int]] = []
    far_end = {dimension: dimension for dimension in range(len(partners))}  # of each chain end
    for flat in np.argsort(-strengths, axis=None, kind="stable")[: 8 * wanted]:
        first, second = int(flat // partners.shape[1]), int(partners.flat[flat])
        if first in far_end and second in far_end and far_end[first] != second:
            head, tail = far_end.pop(first), far_end.pop(second)
            far_end[head], far_end[tail] = tail, head
            ties.append((first, second))
    return ties[:wanted]
