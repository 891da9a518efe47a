"""The loops of greedy occlusion, for tokens that share a label.

`against[k]` is the log odds of rival k against the label. Zeroing dimension j multiplies those odds
by a fixed factor, so the odds after every possible removal are one matrix-vector product. That
product, in float32, only draws up a shortlist: close calls are settled in float64. A token whose
factors would overflow gets its shortlist from a bound on the logarithms instead.

All loops are spelt out, because Numba's array functions take seconds to compile.
"""

import math

import numpy as np

from conceptual_shadows.analysis.jit import kernel
from conceptual_shadows.analysis.lanes import (
    LANES,
    at_most,
    exp,
    least,
    load,
    minimum,
    multiply_add,
    spread,
    store,
)

REACH = 20.0  # the largest change in log odds that float32 factors are used for
FLOOR = -66.0  # smaller odds cannot matter within that reach, and subnormal numbers are slow
CLOSE_CALL = 3e-5  # well above float32's error within that reach
NEVER = 1e30
# Nothing here allocates, so arrays need no reference counts.
_OPTIONS = {"fastmath": {"contract"}, "_nrt": False, "no_cfunc_wrapper": True}


@kernel(**_OPTIONS, no_cpython_wrapper=True)
def _after(leads: np.ndarray, against: np.ndarray, value: float) -> float:
    """The exact log odds against the label, once a dimension with this value is zeroed."""
    top, total = -math.inf, 0.0
    for k in range(len(against)):
        term = against[k] + value * leads[k]
        top = term if term > top else top
    for k in range(len(against)):
        gap = against[k] + value * leads[k] - top
        if gap > -40:
            total += math.exp(gap)
    return top + math.log(total)


@kernel(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)
def _score(
    factors: np.ndarray, odds: np.ndarray, barred: np.ndarray, scores: np.ndarray, count: int
) -> tuple[int, int, float]:
    """Fill in `scores`. Gives how many columns are near the best, one of them, and their bar."""
    stride, lowest = len(scores), spread(NEVER)
    for j in range(0, count, LANES):
        a, b, c, d = load(barred, j), spread(0), spread(0), spread(0)  # four sums overlap in time
        for group in range(len(factors) >> 2):
            k = 4 * group
            a = multiply_add(spread(odds[k]), load(factors, k * stride + j), a)
            b = multiply_add(spread(odds[k + 1]), load(factors, (k + 1) * stride + j), b)
            c = multiply_add(spread(odds[k + 2]), load(factors, (k + 2) * stride + j), c)
            d = multiply_add(spread(odds[k + 3]), load(factors, (k + 3) * stride + j), d)
        one = spread(1)
        total = multiply_add(multiply_add(a, one, b), one, multiply_add(c, one, d))
        store(scores, j, total)
        lowest = minimum(lowest, total)
    close, best, bar = 0, 0, least(lowest) * np.float32(1 + CLOSE_CALL)
    for j in range(0, count, LANES):
        found, lane = at_most(load(scores, j), spread(bar))
        close, best = close + found, best + found * (j + lane)
    return close, best, bar


@kernel(**_OPTIONS)
def reduce_tokens(
    leads: np.ndarray,  # dimensions x rivals: the label's weight minus the rival's
    leads32: np.ndarray,  # the same, transposed, and padded to fours and to whole lanes
    vectors: np.ndarray,
    all_against: np.ndarray,
    moderate: np.ndarray,  # per token: no removal changes a rival's log odds by more than REACH
    limit: float,
    factors: np.ndarray,  # shaped like leads32; the dimensions that are left fill its first columns
    odds: np.ndarray,
    barred: np.ndarray,
    scores: np.ndarray,
    left: np.ndarray,  # the dimension in each column
    kept: np.ndarray,
    first_gains: np.ndarray,
) -> None:
    width, rivals = leads.shape
    stride = len(scores)
    for token in range(len(vectors)):
        vector, against, fast = vectors[token], all_against[token], moderate[token]
        for j in range(stride):
            left[j], scores[j], barred[j] = j, 0, NEVER
            if j < width:
                scores[j], barred[j] = vector[j], 0
        for k in range(rivals if fast else 0):
            for j in range(0, stride, LANES):
                change = multiply_add(load(leads32, k * stride + j), load(scores, j), spread(0))
                store(factors, k * stride + j, exp(change))
        level = start = _after(leads[0], against, 0.0)
        for count in range(width, 0, -1):
            close, best, bar, lowest = 0, 0, 0.0, math.inf
            if fast:
                for k in range(rivals):
                    gap = against[k] - level
                    odds[k] = gap if gap > FLOOR else FLOOR
                for k in range(0, rivals, LANES):
                    store(odds, k, exp(load(odds, k)))
                for k in range(rivals, len(odds)):
                    odds[k] = 0
                close, best, bar = _score(factors, odds, barred, scores, count)
                if close == 1:
                    lowest = level + math.log(scores[best])
            if close != 1 or count == width or abs(lowest - limit) < CLOSE_CALL:
                best, lowest, unchanged = 0, math.inf, _after(leads[0], against, 0.0)
                for j in range(count):
                    value, lead = vector[left[j]], leads[left[j]]
                    shortlisted = not fast or scores[j] <= bar
                    for k in range(0 if fast else rivals):
                        shortlisted &= against[k] + value * lead[k] <= lowest + CLOSE_CALL
                    if shortlisted:
                        after = _after(lead, against, value) if value else unchanged
                        if after < lowest or (after == lowest and left[j] < left[best]):
                            best, lowest = j, after
                if count == width:
                    first_gains[token] = start - lowest
            if lowest > limit:
                break
            level, gone, last = lowest, np.uintp(left[best]), np.uintp(count - 1)
            kept[token, gone], value = False, vector[gone]
            for k in range(rivals):
                against[k] += value * leads[gone, k]
            left[best], barred[last] = left[last], NEVER
            for k in range(rivals if fast else 0):
                factors[k, np.uintp(best)] = factors[k, last]
