"""The loops of greedy occlusion, for tokens that share a label.

`against[k]` is the log odds of rival k against the label. Zeroing dimension j multiplies those odds
by a fixed factor, so the odds after every possible removal are one matrix-vector product. That
product, in float32, only draws up a shortlist: close calls are settled in float64. A token whose
factors would overflow is settled in float64 at every step, on logarithms.

All loops are spelt out, because Numba's array functions take seconds to compile.
"""

import math

import numpy as np

from conceptual_shadows.core.jit import kernel
from conceptual_shadows.features.pos.lanes import (
    LANES,
    at_most,
    exp,
    least,
    load,
    minimum,
    multiply,
    multiply_add,
    spread,
    store,
)

REACH = 20.0  # the largest change in log odds that float32 factors are used for
FLOOR = -66.0  # smaller odds cannot matter within that reach, and subnormal numbers are slow
TINY = 2 * math.exp(FLOOR)  # odds that may have been raised to the floor cannot be carried on
REFRESH_STEPS = 100  # bounds the rounding errors that carrying the odds on piles up
CLOSE_CALL = 3e-5  # well above float32's error within that reach
NEVER = 1e30
_LANES = np.uintp(LANES)  # an unsigned index is not checked for counting from the end
# Nothing here allocates, so arrays need no reference counts.
_OPTIONS = {
    "fastmath": {"contract"},
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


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
    rows, lowest, one = factors.shape[1], spread(NEVER), spread(1)
    for j in range(0, count, LANES):
        a, b, c, d = load(barred, j), spread(0), spread(0), spread(0)  # four sums overlap in time
        for group in range(rows >> 2):
            k, at = 4 * group, j * rows + 4 * group * LANES
            a = multiply_add(spread(odds[k]), load(factors, at), a)
            b = multiply_add(spread(odds[k + 1]), load(factors, at + LANES), b)
            c = multiply_add(spread(odds[k + 2]), load(factors, at + 2 * LANES), c)
            d = multiply_add(spread(odds[k + 3]), load(factors, at + 3 * LANES), d)
        total = multiply_add(multiply_add(a, one, b), one, multiply_add(c, one, d))
        store(scores, j, total)
        lowest = minimum(lowest, total)
    close, best, bar = 0, 0, least(lowest) * np.float32(1 + CLOSE_CALL)
    for j in range(0, count, LANES):
        found, lane = at_most(load(scores, j), spread(bar))
        close, best = close + found, best + found * (j + lane)
    return close, best, bar


@kernel(**_OPTIONS, no_cpython_wrapper=True)
def _settle(
    leads: np.ndarray,
    vector: np.ndarray,
    against: np.ndarray,
    left: np.ndarray,
    count: int,
    scores: np.ndarray,
    bar: float,
) -> tuple[int, float]:
    """The best column among those at or below the bar, and the exact log odds after it goes."""
    best, lowest, unchanged = 0, math.inf, _after(leads[0], against, 0.0)
    for j in range(count):
        if scores[j] <= bar:
            value, lead, hopeful = vector[left[j]], leads[left[j]], True
            for k in range(len(against)):  # a sum of odds is at least its largest term
                hopeful &= against[k] + value * lead[k] <= lowest + CLOSE_CALL
            if hopeful:
                after = _after(lead, against, value) if value else unchanged
                if after < lowest or (after == lowest and left[j] < left[best]):
                    best, lowest = j, after
    return best, lowest


@kernel(**_OPTIONS)
def reduce_tokens(
    leads: np.ndarray,  # dimensions x rivals: the label's weight minus the rival's
    by_dimension: np.ndarray,  # the same in float32, padded to whole lanes with the last rival
    by_column: np.ndarray,  # the same, arranged like `factors` and padded with zeros
    vectors: np.ndarray,
    all_against: np.ndarray,
    moderate: np.ndarray,  # per token: no removal changes a rival's log odds by more than REACH
    limit: float,
    factors: np.ndarray,  # blocks x rivals x lanes: a column for each dimension that is left
    odds: np.ndarray,  # of each rival, in a unit that keeps their sum near 1
    barred: np.ndarray,  # NEVER in the other columns
    scores: np.ndarray,
    left: np.ndarray,  # the dimension in each column, followed by those removed
    kept: np.ndarray,
    firsts: np.ndarray,
) -> None:
    (width, rivals), stride = leads.shape, len(scores)
    for token in range(len(vectors)):
        vector, against, fast = vectors[token], all_against[token], moderate[token]
        for j in range(stride):
            left[j], scores[j], barred[j] = j, 0, NEVER
            if j < width:
                scores[j], barred[j] = vector[j] if fast else 0.0, 0
        for j in range(0, stride if fast else 0, LANES):
            values = load(scores, j)
            for k in range(rivals):
                at = j * factors.shape[1] + k * LANES
                store(factors, at, exp(multiply(load(by_column, at), values)))
        count, exact_at, refresh, room = width, width, True, 0.0
        while count:
            if refresh:  # catch up in float64, and start the odds afresh
                for j in range(count, exact_at):
                    value, lead = vector[left[j]], leads[left[j]]
                    for k in range(rivals):
                        against[k] += value * lead[k]
                exact_at, top = count, -math.inf
                for k in range(rivals):
                    top = against[k] if against[k] > top else top
                for k in range(len(odds)):
                    gap = against[k if k < rivals else rivals - 1] - top
                    odds[k] = gap if gap > FLOOR else FLOOR
                for k in range(0, len(odds), LANES):
                    store(odds, k, exp(load(odds, k)))
                room = math.exp(limit - top) if limit - top < 700 else math.inf
            close, best, bar = _score(factors, odds, barred, scores, count) if fast else (0, 0, 1.0)
            sure = close == 1 and abs(scores[best] - room) > CLOSE_CALL * bar
            if sure:
                stop = scores[best] > room
            elif refresh:
                best, lowest = _settle(leads, vector, against, left, count, scores, bar)
                stop = lowest > limit
            else:
                refresh = True
                continue
            gone, column, last = left[best], np.uintp(best), np.uintp(count - 1)
            if count == width:
                firsts[token] = gone
            if stop:
                break
            kept[token, gone], barred[last], count = False, NEVER, count - 1
            left[column], left[last] = left[last], gone
            refresh = not sure or room == math.inf or exact_at - count == REFRESH_STEPS
            if fast:
                unit, smallest = np.float32(1) / scores[best], spread(1)
                for k in range(0, len(odds), LANES):
                    change = multiply(
                        load(by_dimension, gone * len(odds) + k), spread(vector[gone])
                    )
                    before = load(odds, k)
                    store(odds, k, multiply(multiply(before, exp(change)), spread(unit)))
                    smallest = minimum(smallest, minimum(before, load(odds, k)))
                room *= unit
                refresh |= least(smallest) < TINY
                hole, end = factors[column // _LANES], factors[last // _LANES]
                for k in range(rivals):
                    hole[k, column % _LANES] = end[k, last % _LANES]
