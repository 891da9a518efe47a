"""Improving a layout by swapping pixels."""

from itertools import pairwise

import numpy as np

from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.analysis.neighbours import top_of_columns

PARTNERS = 24
MOVES_PER_DIMENSION = 50_000
MAX_MOVES = 40_000_000
TEMPERATURES = 50
HOT, COLD = 0.8, 0.15  # in standard deviations of the partners' similarities
STRONG_TIE_SHARE = 0.02  # of the number of dimensions
TIE = 12  # a strong tie's extra weight, in the same unit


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
