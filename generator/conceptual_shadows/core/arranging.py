"""Fitting a layout: a self-organising map, one pixel each by assignment, then a polish."""

from itertools import pairwise

import numpy as np

from conceptual_shadows.core.layout import Layout, from_places, grid_shape, random_layout
from conceptual_shadows.core.neighbours import top_of_columns
from conceptual_shadows.core.statistics import Moments, as_matrix, moments
from conceptual_shadows.core.units import rescaled

SOM_STEPS = 2000
SOM_FEATURES = 48
PARTNERS = 24
MOVES_PER_DIMENSION = 50_000
MAX_MOVES = 40_000_000
TEMPERATURES = 50
HOT, COLD = 0.8, 0.15  # in standard deviations of the partners' similarities
STRONG_TIE_SHARE = 0.02  # of the number of dimensions
TIE = 12  # a strong tie's extra weight, in the same unit
RANDOM_LAYOUTS = 20


def fit_layout(vectors: np.ndarray, seed: int = 0) -> Layout:
    """Place the dimensions (columns) so that correlated ones, of either sign, are neighbours."""
    matrix, _ = rescaled(as_matrix(vectors))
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


def polish(layout: Layout, similarity: np.ndarray, seed: int) -> Layout:
    """Swap pixels by annealing. The strongest ties weigh extra, so that they end up touching."""
    from conceptual_shadows.core.annealing import anneal

    count = len(similarity)
    weights = np.zeros((count + 1, count + 1), np.float32)
    weights[:count, :count] = similarity
    np.fill_diagonal(weights, -np.inf)
    partners = top_of_columns(weights[:count, :count], min(PARTNERS, count - 1))
    np.fill_diagonal(weights, 0)
    strengths = np.take_along_axis(weights[:count], partners, axis=1)
    spread = float(strengths.std()) or 1.0

    framed = np.pad(layout.occupants(), 1, constant_values=-1)
    stride = framed.shape[1]
    occupant = np.where(framed < 0, count, framed).ravel()
    place = (layout.cells[:, 0] + 1) * stride + layout.cells[:, 1] + 1
    offsets = np.array([-1, 1, -stride, stride])
    fixed: set[int] = set()
    for chain in strongest_chains(partners, strengths):
        for first, second in pairwise(chain):
            weights[first, second] = weights[second, first] = weights[first, second] + TIE * spread
            fixed.add(first)
            _bring_beside(second, first, occupant, place, offsets, fixed)
            fixed.add(second)
    temperatures = np.append(spread * np.geomspace(HOT, COLD, TEMPERATURES), spread * 1e-6)
    moves = min(MOVES_PER_DIMENSION * count, MAX_MOVES) // TEMPERATURES
    state = np.random.default_rng(seed).integers(1 << 63, dtype=np.uint64)
    anneal(weights, partners, occupant, place, offsets, temperatures, moves, state)
    return Layout(layout.shape, np.stack(np.divmod(place, stride), axis=1) - 1)


def strongest_chains(partners: np.ndarray, strengths: np.ndarray) -> list[list[int]]:
    """The strongest ties that a grid can honour all at once: chains, with no forks or loops."""
    wanted = max(1, round(STRONG_TIE_SHARE * len(partners)))
    chains: list[list[int]] = []
    for flat in np.argsort(-strengths, axis=None, kind="stable")[: 8 * wanted]:
        ends = int(flat // partners.shape[1]), int(partners.flat[flat])
        head, tail = (next((c for c in chains if end in c), [end]) for end in ends)
        if head is tail or ends[0] in head[1:-1] or ends[1] in tail[1:-1]:
            continue
        joined = (
            head[:: 1 if head[-1] == ends[0] else -1] + tail[:: 1 if tail[0] == ends[1] else -1]
        )
        chains = [chain for chain in chains if chain is not head and chain is not tail] + [joined]
        if sum(len(chain) - 1 for chain in chains) == wanted:
            break
    return chains


def _bring_beside(
    mover: int,
    anchor: int,
    occupant: np.ndarray,
    place: np.ndarray,
    offsets: np.ndarray,
    fixed: set[int],
) -> None:
    """Annealing moves one pixel at a time, so it could not join two chains by itself."""
    free = [at for at in place[anchor] + offsets if occupant[at] not in fixed | {len(place)}]
    if free and place[mover] not in free:
        source, other = place[mover], occupant[free[0]]
        occupant[source], occupant[free[0]] = other, mover
        place[other], place[mover] = source, free[0]


def random_scores(similarity: np.ndarray, seed: int) -> list[float]:
    """The control for a layout's score."""
    rng = np.random.default_rng(seed)
    return [random_layout(len(similarity), rng).score(similarity) for _ in range(RANDOM_LAYOUTS)]


def best_partners(similarity: np.ndarray) -> float:
    """The score if every dimension could touch its four best partners."""
    rows = enumerate(similarity)
    return float(np.mean([np.sort(np.delete(row, own))[-4:] for own, row in rows]))


def distance_map(layout: Layout, summary: Moments) -> np.ndarray:
    """Each dimension's mean distance to its neighbours: the RMS of their difference over words."""
    first, second = layout.edges().T
    variance, mean = summary.std**2, summary.mean
    squared = variance[first] + variance[second] - 2 * summary.covariance[first, second]
    distance = np.sqrt((squared + (mean[first] - mean[second]) ** 2).clip(0))
    ends, count = np.concatenate([first, second]), len(mean)
    return np.bincount(ends, np.tile(distance, 2), count) / np.bincount(ends, None, count).clip(1)
