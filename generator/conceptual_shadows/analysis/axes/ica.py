"""FastICA (Hyvärinen 1999), with a contrast made for topics.

scikit-learn's loop takes this contrast too, but it decorrelates by an inverse square root, which
overflows in float32 as soon as one direction is Gaussian.
"""

import numpy as np

# A few rare-word axes never settle, long after the rest have. So large inputs stop after a fixed
# number of rounds, and small ones go on while that is cheap.
FEWEST_ROUNDS, MOST_ROUNDS, ROUNDS_BUDGET = 14, 200, 1e10
TOLERANCE = 1e-5
CHUNK_ROWS = 2048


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
