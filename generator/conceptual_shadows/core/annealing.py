"""The inner loop that polishes a layout by swapping pixels."""

import numpy as np

from conceptual_shadows.core.jit import kernel


@kernel(fastmath=True)
def anneal(
    weights: np.ndarray,
    partners: np.ndarray,
    occupant: np.ndarray,
    place: np.ndarray,
    offsets: np.ndarray,
    temperatures: np.ndarray,
    moves: int,
    state: np.uint64,
) -> None:
    """Raise the summed weight of touching pixels, in place.

    The grid is flat, with a frame. Frame and spare pixels hold the last index of `weights`, whose
    weights are zero, and never move. Each move tries a dimension beside one of its best partners.
    """
    count, choices = partners.shape
    for temperature in temperatures:
        for _ in range(moves):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            mover = (np.int64(state >> np.uint64(44)) * count) >> 20
            partner = partners[mover, ((np.int64(state >> np.uint64(34)) & 1023) * choices) >> 10]
            target = place[partner] + offsets[np.int64(state >> np.uint64(32)) & 3]
            other = occupant[target]
            if other in (count, mover):
                continue
            source = place[mover]
            gain = np.float32(0)
            for side in range(4):
                old, new = occupant[source + offsets[side]], occupant[target + offsets[side]]
                if old != other:
                    gain += weights[other, old] - weights[mover, old]
                if new != mover:
                    gain += weights[mover, new] - weights[other, new]
            chance = (np.int64(state >> np.uint64(14)) & 262143) / 262144
            if gain > 0 or (gain > -12 * temperature and chance < np.exp(gain / temperature)):
                occupant[source], occupant[target] = other, mover
                place[mover], place[other] = target, source
