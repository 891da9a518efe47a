"""Tokens grouped by their gold and predicted tags: counts, mean vectors and bounded samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.errors import ShadowsError

Key = tuple[str | None, str]  # the gold tag, if there is one, and the predicted tag
SAMPLE_SIZES = (200, 1000)
SAMPLE_CELLS = 1 << 18
MAX_PAIRS = 20_000


@dataclass(frozen=True, eq=False)
class Pairs:
    counts: dict[Key, int]  # commonest first; the arrays follow this order
    means: np.ndarray
    samples: np.ndarray  # one after another, each in a random order
    ends: np.ndarray

    def mean(self, key: Key) -> np.ndarray | None:
        return self.means[list(self.counts).index(key)] if key in self.counts else None

    def sample(self, key: Key) -> np.ndarray:
        if key not in self.counts:
            return self.samples[:0]
        return np.split(self.samples, self.ends)[list(self.counts).index(key)]


class PairCounter:
    """Each token draws a lot and the lowest stay, so the samples do not depend on the chunks."""

    def __init__(self, dimensions: int, seed: int) -> None:
        self._size = int(np.clip(SAMPLE_CELLS // dimensions, *SAMPLE_SIZES))
        self._rng = np.random.default_rng(seed)
        self._pairs: dict[Key, tuple[int, np.ndarray, np.ndarray, np.ndarray]] = {}

    def add(self, keys: Sequence[Key], vectors: np.ndarray) -> None:
        members: dict[Key, list[int]] = {}
        for row, key in enumerate(keys):
            members.setdefault(key, []).append(row)
        drawn = self._rng.random(len(vectors))
        empty = 0, np.zeros(vectors.shape[1]), drawn[:0], vectors[:0]
        for key, rows in members.items():
            count, total, lots, sample = self._pairs.get(key, empty)
            lots, new = np.concatenate([lots, drawn[rows]]), vectors[rows]
            kept = np.argsort(lots)[: self._size]
            total = total + new.sum(axis=0, dtype=np.float64)
            sample = np.concatenate([sample, new])[kept]
            self._pairs[key] = count + len(rows), total, lots[kept], sample
        if len(self._pairs) > MAX_PAIRS:
            raise ShadowsError(
                f"The corpus has over {MAX_PAIRS:,} pairs of a gold and a predicted tag, so its "
                "column of tags holds something else. Set `column` under [errors]."
            )

    def result(self) -> Pairs:
        keys = sorted(self._pairs, key=lambda key: (-self._pairs[key][0], key[0] or "", key[1]))
        counts, totals, _, samples = zip(*(self._pairs[key] for key in keys), strict=True)
        return Pairs(
            counts=dict(zip(keys, counts, strict=True)),
            means=np.array(totals) / np.array(counts)[:, None],
            samples=np.concatenate(samples),
            ends=np.cumsum([len(sample) for sample in samples]),
        )
