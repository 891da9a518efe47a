"""Greedy occlusion: zero the dimension that a token's tag misses least, again and again."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.threads import in_parallel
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
    """The survivors, and the dimension that each row misses least."""
    limit = -_log_odds(threshold)
    kept, firsts = np.ones(vectors.shape, bool), np.zeros(len(vectors), np.intp)
    height = max(16, BLOCK_CELLS // max(head.weights.shape))
    labels = np.zeros(len(vectors), np.intp)
    for start in range(0, len(vectors), height):
        labels[start : start + height] = head.logits(vectors[start : start + height]).argmax(1)
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    blocks = [rows[at : at + height] for rows in groups for at in range(0, len(rows), height)]

    def reduce(rows: np.ndarray) -> None:
        kept[rows], firsts[rows] = _reduce(vectors[rows], head, labels[rows[0]], limit)

    in_parallel(reduce, blocks)
    return kept, firsts


def _reduce(
    block: np.ndarray, head: LinearHead, label: int, limit: float
) -> tuple[np.ndarray, np.ndarray]:
    from conceptual_shadows.features.pos import occlusion_kernels as loops

    vectors = np.ascontiguousarray(block, np.float64)
    leads, against = _rivals(vectors, head, label)
    sizes = np.abs(vectors), np.abs(leads).max(axis=1)
    moderate = (sizes[0] * sizes[1]).max(axis=1) <= loops.REACH
    moderate &= max(size.max() for size in sizes) < np.finfo(np.float32).max
    width, rivals = leads.shape
    rows, columns = rivals + -rivals % loops.RIVALS_AT_ONCE, width + -width % loops.COLUMNS_AT_ONCE
    by_rival = np.zeros((rows, columns), np.float32)
    if moderate.any():
        by_rival[:rivals, :width] = leads.T
    work = [np.zeros(shape, np.float32) for shape in (by_rival.shape, rows, columns, columns)]
    results = np.ones(vectors.shape, bool), np.zeros(len(vectors), np.intp)
    tokens = vectors, against, moderate
    loops.reduce_tokens(leads, by_rival, *tokens, limit, *work, np.arange(columns), *results)
    return results


def _rivals(vectors: np.ndarray, head: LinearHead, label: int) -> tuple[np.ndarray, np.ndarray]:
    """The label's weights minus each other label's, and those labels' log odds against it."""
    weights, bias = head.weights.astype(np.float64), head.bias.astype(np.float64)
    leads = np.ascontiguousarray(np.delete(weights[label] - weights, label, axis=0).T)
    return leads, np.delete(bias - bias[label], label) - vectors @ leads


def removal_curve(vector: ArrayLike, head: LinearHead, label: int | None = None) -> Removals:
    """The order in which every dimension goes, for `label` or else the vector's top label."""
    values = head.checked(vector).astype(np.float64)
    label = int(head.logits(values).argmax()) if label is None else label
    leads, against = _rivals(values, head, label)
    changes = leads.T * values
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
