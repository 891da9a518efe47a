"""The chance that a positive case scores above a negative one."""

import numpy as np


def auc(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """For each row of scores; one half where a row lacks either class."""
    result = np.full(len(scores), 0.5)
    for row, (score, mask) in enumerate(zip(*np.broadcast_arrays(scores, positive), strict=True)):
        if mask.any() and not mask.all():
            others = np.sort(score[~mask])
            below = sum(np.searchsorted(others, score[mask], side) for side in ("left", "right"))
            result[row] = np.mean(below) / (2 * len(others))
    return result
