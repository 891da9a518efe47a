"""The swap experiment: exchange a word's register dimensions, and see which word is nearest."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.examples import Example
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import nearest, unit_rows


@dataclass(frozen=True)
class Swap:
    word: str
    before: np.ndarray
    after: np.ndarray
    swapped: list[str]  # nearest words, nearest first
    unswapped: str
    random_pair: list[int]
    random_swapped: str


@dataclass(frozen=True)
class SwapSurvey:
    """Over many formal words. "Plainer" is judged by the other dimensions alone."""

    words: int
    changed: int
    plainer: int
    random_changed: int


class Swapper:
    def __init__(self, items: Items, pair: list[int], seed: int, negate: bool = False) -> None:
        self.items, self.pair, self.sign = items, pair, -1 if negate else 1
        self.units = unit_rows(items.vectors)
        self.rng = np.random.default_rng(seed)

    def examples(self, examples: list[Example]) -> list[Swap]:
        words = self.items.labels
        vectors = np.stack([example.vector for example in examples])
        own = np.array([self.items.positions.get(example.word, -1) for example in examples])
        after, (shuffled, pairs) = self._swap(vectors), self._swap_random(vectors)
        swapped, plain, control = (self._nearest(v, own, 5) for v in (after, vectors, shuffled))
        return [
            Swap(
                example.word,
                vectors[n],
                after[n],
                [words[row] for row in swapped[n]],
                words[plain[n, 0]],
                pairs[n].tolist(),
                words[control[n, 0]],
            )
            for n, example in enumerate(examples)
        ]

    def survey(self, rows: np.ndarray, formal_direction: np.ndarray) -> SwapSurvey:
        vectors = self.items.vectors[rows]
        variants = (vectors, self._swap(vectors), self._swap_random(vectors)[0])
        plain, swapped, control = (self._nearest(v, rows, 1)[:, 0] for v in variants)
        direction = formal_direction.copy()
        direction[self.pair] = 0
        plainer = (self.units[swapped] - self.units[plain]) @ direction < 0
        counts = (int(flags.sum()) for flags in (swapped != plain, plainer, control != plain))
        return SwapSurvey(len(rows), *counts)

    def _swap(self, vectors: np.ndarray) -> np.ndarray:
        return self._exchanged(vectors, np.tile(self.pair, (len(vectors), 1)))

    def _swap_random(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width = vectors.shape[1]
        pool = np.setdiff1d(np.arange(width), self.pair if width > 3 else [])
        pairs = np.array([self.rng.choice(pool, 2, replace=False) for _ in vectors])
        return self._exchanged(vectors, pairs), pairs

    def _exchanged(self, vectors: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """The swap and its control are this one operation, with a pair for each vector."""
        swapped, values = vectors.copy(), np.take_along_axis(vectors, pairs[:, ::-1], 1)
        np.put_along_axis(swapped, pairs, self.sign * values, 1)
        return swapped

    def _nearest(self, vectors: np.ndarray, own: np.ndarray, count: int) -> np.ndarray:
        """The nearest rows, other than each word's own."""
        found = nearest(vectors, self.units, count + 1)[0]
        order = np.argsort(found == own[:, None], axis=1, kind="stable")
        return np.take_along_axis(found, order, 1)[:, :-1]
