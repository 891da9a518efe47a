"""Greedy occlusion: zero the dimension that a token's tag misses least, again and again."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.errors import ShadowsError

BLOCK_CELLS = 1 << 16


@dataclass(frozen=True)
class Removals:
    """One vector, occluded to the end. Index n of a curve is the state after n removals."""

    label: int
    order: np.ndarray
    log_odds: np.ndarray  # for the label; unlike a probability, this does not saturate
    probabilities: np.ndarray

    def stop(self, threshold: float) -> int:
        """How many removals come before the one that takes the label below the threshold."""
        below = np.flatnonzero(self.log_odds[1:] < _log_odds(threshold))
        return int(below[0]) if len(below) else len(self.order)

    def kept(self, threshold: float) -> np.ndarray:
        return np.isin(np.arange(len(self.order)), self.order[self.stop(threshold) :])


def occlude(vectors: ArrayLike, head: LinearHead, threshold: float = 0.5) -> np.ndarray:
    """Which dimensions of each vector survive, with its top label held at `threshold` or above."""
    array = head.checked(vectors)
    kept, _ = occlude_rows(array.reshape(-1, head.dimensions), head, threshold)
    return kept.reshape(array.shape)


def occlude_rows(
    vectors: np.ndarray, head: LinearHead, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """The survivors, and for each row whether its best first removal raises the label's odds."""
    limit = -_log_odds(threshold)
    from conceptual_shadows.analysis.occlusion_kernels import reduce_rows

    weights = np.array(head.weights.T, np.float64, order="C")
    kept, rises = np.ones(vectors.shape, bool), np.zeros(len(vectors), bool)
    height = max(1, BLOCK_CELLS // max(weights.shape))

    def reduce_block(start: int) -> None:
        rows = slice(start, start + height)
        block = np.array(vectors[rows], np.float64, order="C")
        kept[rows], rises[rows] = reduce_rows(block, weights, head.bias.astype(np.float64), limit)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(reduce_block, range(0, len(vectors), height)))
    return kept, rises


def removal_curve(vector: ArrayLike, head: LinearHead, label: int | None = None) -> Removals:
    """The order in which every dimension goes, for `label` or else the vector's top label."""
    values = head.checked(vector).astype(np.float64)
    logits = head.logits(values)
    label = int(logits.argmax()) if label is None else label
    weights = head.weights.astype(np.float64)
    against = np.delete(logits - logits[label], label)
    changes = np.delete(weights[label] - weights, label, axis=0) * values
    left, order, curve = list(range(len(values))), [], [np.logaddexp.reduce(against)]
    while left:
        after = np.logaddexp.reduce(against[:, None] + changes[:, left])
        order.append(left.pop(int(after.argmin())))
        curve.append(after.min())
        against += changes[:, order[-1]]
    return Removals(label, np.array(order), -np.array(curve), np.exp(-np.logaddexp(0, curve)))


def _log_odds(threshold: float) -> float:
    if not (isinstance(threshold, Real) and 0 < threshold < 1):
        raise ShadowsError(
            f"The threshold is a probability above 0 and below 1, such as 0.5, not {threshold!r}."
        )
    return math.log(threshold) - math.log1p(-threshold)
