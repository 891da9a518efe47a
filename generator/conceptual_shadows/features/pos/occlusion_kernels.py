"""The loops of greedy occlusion, for tokens that share a label.

`against[k]` is the log odds of rival k against the label. Zeroing dimension j multiplies those odds
by a fixed factor, so the odds after every possible removal are one matrix-vector product. That
product, in float32, only draws up a shortlist: close calls are settled in float64. A token whose
factors would overflow is settled in float64 at every step, on logarithms.

All loops are spelt out, because Numba's array functions take seconds to compile. The inner ones
run over columns, without a branch, so that the compiler turns them into vector instructions.
"""

import math

import numpy as np
from numba import njit

from conceptual_shadows.core.jit import kernel

REACH = 20.0  # the largest change in log odds that float32 factors are used for
FLOOR = -66.0  # smaller odds cannot matter within that reach, and subnormal numbers are slow
TINY = np.float32(2 * math.exp(FLOOR))  # odds that were raised to the floor cannot be carried on
REFRESH_STEPS = 100  # bounds the rounding errors that carrying the odds on piles up
CLOSE_CALL = 3e-5  # well above float32's error within that reach
NEVER = 1e30
RIVALS_AT_ONCE = 8
COLUMNS_AT_ONCE = 16
_SERIES = tuple(np.float32(1 / math.factorial(power)) for power in reversed(range(7)))
_OPTIONS = {"fastmath": {"contract"}, "error_model": "numpy"}


@njit(**_OPTIONS)
def _exp(value: np.float32) -> np.float32:
    """To seven digits, between -87 and 88. Unlike `math.exp`, a loop over this is vectorised."""
    twos = np.rint(value * np.float32(1 / math.log(2)))
    rest = value - twos * np.float32(355 / 512)  # this product is exact
    rest -= twos * np.float32(math.log(2) - 355 / 512)
    series = np.float32(0)
    for term in _SERIES:
        series = series * rest + term
    return series * np.int32((np.int32(twos) + 127) << 23).view(np.float32)


@njit(**_OPTIONS)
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


@njit(**_OPTIONS, forceinline=True)
def _score(
    factors: np.ndarray, odds: np.ndarray, barred: np.ndarray, scores: np.ndarray, count: int
) -> tuple[int, int, float]:
    """Fill in `scores`. Gives how many columns are near the best, one of them, and their bar."""
    columns = (count + COLUMNS_AT_ONCE - 1) & -COLUMNS_AT_ONCE
    for j in range(columns):
        scores[j] = barred[j]
    for group in range(len(odds) // RIVALS_AT_ONCE):
        k = np.uintp(group * RIVALS_AT_ONCE)  # an unsigned index is never counted from the end
        for j in range(columns):
            total = scores[j]
            for n in range(RIVALS_AT_ONCE):
                total += odds[k + np.uintp(n)] * factors[k + np.uintp(n), j]
            scores[j] = total
    lowest = np.float32(NEVER).view(np.int32)
    for j in range(columns):  # positive numbers sort like their bits
        lowest = min(lowest, np.float32(scores[j]).view(np.int32))
    bar = np.int32(lowest).view(np.float32) * np.float32(1 + CLOSE_CALL)
    close, best = np.int32(0), np.int32(0)
    for j in range(columns):
        near = scores[j] <= bar
        close, best = np.int32(close + near), np.int32(best + (j if near else 0))
    return int(close), int(best), float(bar)


@njit(**_OPTIONS)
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
    by_rival: np.ndarray,  # the same, transposed, in float32 and padded with zeros
    vectors: np.ndarray,
    all_against: np.ndarray,
    moderate: np.ndarray,  # per token: no removal changes a rival's log odds by more than REACH
    limit: float,
    factors: np.ndarray,  # like `by_rival`, with a column for each dimension that is left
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
        for k in range(rivals if fast else 0):
            for j in range(stride):
                factors[k, j] = _exp(by_rival[k, j] * scores[j])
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
                for k in range(rivals):
                    gap = against[k] - top
                    odds[k] = _exp(np.float32(gap if gap > FLOOR else FLOOR))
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
                unit = np.float32(1) / scores[best]
                room *= unit
                for k in range(rivals):
                    before = odds[k]
                    odds[k] = after = before * factors[k, column] * unit
                    factors[k, column] = factors[k, last]
                    refresh |= (before < TINY) | (after < TINY)
