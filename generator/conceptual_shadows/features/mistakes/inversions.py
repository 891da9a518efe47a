"""The fewest dimensions whose signs must change for a head to give the expected tag.

Inverting dimension j adds -2 v[j] W[:, j] to the logits, whatever else is inverted. A set can mend
a tag only if its gains against one rival label close the gap to that rival. So with the gains in
falling order, nearly all sets are ruled out unseen, and the rest are checked against every label.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.head import LinearHead, softmax

EXACT_UP_TO = 3
RIVALS = 3  # the leading labels, of which the hardest to pass prunes the search
SHORTLIST = 8  # dimensions tried at each greedy step
BLOCK_CELLS = 1 << 19
ROUNDING = 1e-9


@dataclass(frozen=True)
class Inversions:
    """One entry per token."""

    dimensions: list[list[int] | None]  # empty where the tag is right; None if nothing was found
    label: np.ndarray  # on top afterwards
    probability: np.ndarray  # of that label; NaN if nothing was found
    count: np.ndarray  # how many sets of that size mend it; 0 where the search was not exhaustive


def _nothing_found(tokens: int) -> Inversions:
    zeros = np.zeros(tokens, np.int64)
    return Inversions([None] * tokens, zeros, np.full(tokens, np.nan), zeros.copy())


def smallest_inversions(vectors: np.ndarray, head: LinearHead, wanted: np.ndarray) -> Inversions:
    """`wanted` says, for each token, which labels count as right.

    Up to `EXACT_UP_TO` dimensions the set is a smallest one, and of those the most convincing.
    A larger set is found greedily, so its size is an upper bound.
    """
    found = _nothing_found(len(vectors))
    effects = np.ascontiguousarray(-2 * head.weights.T, np.float64)
    height = max(1, BLOCK_CELLS // (max(effects.shape) * SHORTLIST))
    for start in range(0, len(vectors), height):
        rows = slice(start, start + height)
        values = np.asarray(vectors[rows], np.float64)
        part = _Search(values, head.logits(values), wanted[rows], effects).run()
        for name, column in vars(found).items():
            column[rows] = getattr(part, name)
    return found


def mending_share(
    vector: np.ndarray, head: LinearHead, wanted: np.ndarray, size: int, draws: int, seed: int
) -> float:
    """The share of random sets of this size that mend the tag, where they are too many to count."""
    rng, mended = np.random.default_rng(seed), 0
    height = max(1, BLOCK_CELLS // len(vector))
    for start in range(0, draws, height):
        ranks = rng.random((min(height, draws - start), len(vector)), np.float32)
        chosen = np.argpartition(ranks, size - 1, axis=1)[:, :size]
        inverted = np.tile(vector, (len(ranks), 1))
        np.put_along_axis(inverted, chosen, -vector[chosen], axis=1)
        mended += int(wanted[head.logits(inverted).argmax(axis=1)].sum())
    return mended / draws


class _Search:
    def __init__(
        self, values: np.ndarray, logits: np.ndarray, wanted: np.ndarray, effects: np.ndarray
    ) -> None:
        self.values, self.logits, self.wanted, self.effects = values, logits, wanted, effects
        self.found = _nothing_found(len(values))

    def run(self) -> Inversions:
        tokens = np.arange(len(self.values))
        right = tokens[self.wanted[tokens, self.logits.argmax(axis=1)]]
        self._record(right, np.empty((len(right), 0), int), self.logits[right])
        owners, labels = np.nonzero(self.wanted & (self.found.count == 0)[:, None])
        height = max(1, BLOCK_CELLS // (RIVALS * self.values.shape[1]))
        for size in range(1, min(EXACT_UP_TO, self.values.shape[1]) + 1):
            for start in range(0, len(owners), height):
                self._try_all(owners[start : start + height], labels[start : start + height], size)
            unmended = self.found.count[owners] == 0
            owners, labels = owners[unmended], labels[unmended]
        self._greedy(np.unique(owners))
        return self.found

    def _try_all(self, tokens: np.ndarray, labels: np.ndarray, size: int) -> None:
        """Every set of this size that puts each token's given label on top."""
        gaps, gains = self._hardest_rival(tokens, labels, size)
        order = np.argsort(-gains, axis=1)
        gains = np.take_along_axis(gains, order, axis=1)
        height = max(1, BLOCK_CELLS // self.logits.shape[1])
        for all_rows, all_ranks in _closing_sets(gains, gaps, size):
            for start in range(0, len(all_rows), height):
                rows, ranks = all_rows[start : start + height], all_ranks[start : start + height]
                owners, sets = tokens[rows], order[rows[:, None], ranks]
                logits = self.logits[owners]
                for column in sets.T:
                    logits += self.values[owners, column, None] * self.effects[column]
                mends = logits.argmax(axis=1) == labels[rows]
                self._record(owners[mends], sets[mends], logits[mends])

    def _hardest_rival(
        self, tokens: np.ndarray, labels: np.ndarray, size: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The gap to the rival that leaves the least room, and each dimension's gain on it."""
        rivals = np.argsort(-self.logits, axis=1)[tokens, :RIVALS]
        gaps = self.logits[tokens[:, None], rivals] - self.logits[tokens, labels, None]
        by_label = self.effects.T
        gains = self.values[tokens, None] * (by_label[labels, None] - by_label[rivals])
        reach = np.partition(gains, -size, axis=2)[:, :, -size:].sum(axis=2)
        need = np.where(gaps > 0, gaps / reach.clip(ROUNDING), -1)
        need[:, 0] = need[:, 0].clip(0)
        hardest = np.arange(len(tokens)), need.argmax(axis=1)
        return gaps[hardest], gains[hardest]

    def _record(self, tokens: np.ndarray, sets: np.ndarray, logits: np.ndarray) -> None:
        self.found.count[:] += np.bincount(tokens, minlength=len(self.values))
        probability = _top_probability(logits)
        order = np.lexsort((-probability, tokens))
        for row in order[np.unique(tokens[order], return_index=True)[1]]:
            if not self.found.probability[tokens[row]] >= probability[row]:
                self._keep(tokens[row], sets[row], logits[row], probability[row])

    def _keep(self, token: int, chosen: np.ndarray, logits: np.ndarray, probability: float) -> None:
        self.found.dimensions[token] = sorted(chosen.tolist())
        self.found.label[token], self.found.probability[token] = logits.argmax(), probability

    def _greedy(self, tokens: np.ndarray) -> None:
        """Invert, or restore, whichever dimension raises the tag's odds most, until it leads."""
        values, logits, wanted = self.values[tokens], self.logits[tokens], self.wanted[tokens]
        odds = _log_odds(logits, wanted)
        while len(tokens):
            pull = softmax(np.where(wanted, logits, -np.inf))
            pull -= softmax(np.where(wanted, -np.inf, logits))
            slopes = values * (pull @ self.effects.T)
            tried = np.argsort(-slopes, axis=1)[:, :SHORTLIST]
            moves = np.take_along_axis(values, tried, axis=1)[:, :, None] * self.effects[tried]
            trials = logits[:, None] + moves
            trial_odds = _log_odds(trials, wanted[:, None])
            mends = np.take_along_axis(wanted, trials.argmax(axis=2), axis=1)
            scores = np.where(mends | ~mends.any(axis=1, keepdims=True), trial_odds, -np.inf)
            rows = np.arange(len(tokens))
            best = rows, scores.argmax(axis=1)
            values[rows, tried[best]] *= -1
            logits, done = trials[best], mends[best]
            for row, probability in zip(rows[done], _top_probability(logits[done]), strict=True):
                changed = np.flatnonzero(values[row] != self.values[tokens[row]])
                self._keep(tokens[row], changed, logits[row], probability)
            going = ~done & (trial_odds[best] > odds + ROUNDING)
            tokens, values, logits = tokens[going], values[going], logits[going]
            wanted, odds = wanted[going], trial_odds[best][going]


def _closing_sets(
    gains: np.ndarray, gaps: np.ndarray, size: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """In blocks, each row and rising ranks whose gains, in falling order, close that row's gap."""
    count, width = gains.shape
    totals = np.pad(gains.cumsum(axis=1), ((0, 0), (1, 0)))
    # reach[n][row, rank]: the most that n dimensions can gain from this rank on
    reach = {n: totals[:, n:] - totals[:, :-n] for n in range(1, size + 1)}
    height = max(1, BLOCK_CELLS // width)

    def extend(
        rows: np.ndarray, ranks: np.ndarray, left: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        if ranks.shape[1] == size:
            yield rows, ranks
            return
        for start in range(0, len(rows), height):
            part = slice(start, start + height)
            enough = reach[size - ranks.shape[1]][rows[part]] >= left[part, None] - ROUNDING
            enough &= np.arange(enough.shape[1]) > ranks[part].max(axis=1, initial=-1)[:, None]
            parents, following = np.nonzero(enough)
            parents += start
            yield from extend(
                rows[parents],
                np.column_stack([ranks[parents], following]),
                left[parents] - gains[rows[parents], following],
            )

    return extend(np.arange(count), np.empty((count, 0), int), gaps)


def _top_probability(logits: np.ndarray) -> np.ndarray:
    return softmax(logits).max(axis=-1)


def _log_odds(logits: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The best wanted label against all unwanted ones."""
    others = np.where(wanted, -np.inf, logits)
    top = others.max(axis=-1)
    against = top + np.log(np.exp(others - top[..., None]).sum(axis=-1))
    return np.where(wanted, logits, -np.inf).max(axis=-1) - against
