"""A test of the explanations: do dimensions learned on some mistakes mend the others?"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.inversions import smallest_inversions
from conceptual_shadows.analysis.mistakes.pairs import Pairs
from conceptual_shadows.analysis.tags import labels_with

MIN_MISTAKES = 10
LEARNED_DIMENSIONS = 3
RANDOM_DRAWS = 30


@dataclass(frozen=True)
class Effect:
    """Of inverting the same dimensions in each of some tokens."""

    tokens: int
    changed: int  # mistakes mended, or right tags broken
    by_chance: float  # the mean over random sets of as many dimensions


@dataclass(frozen=True)
class HeldOut:
    dimensions: list[int]
    learned_on: int
    mended: Effect  # on the other half of the mistakes
    broken: Effect  # on tokens that rightly have the predicted tag
    broken_gold: Effect  # on tokens that rightly have the gold tag
    net: float  # right tags gained, were every token with the predicted tag inverted


def commonest(counts: Counter[int]) -> list[tuple[int, int]]:
    """Ties go by number, not by the order in which the tokens came."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def held_out_test(
    pairs: Pairs, gold: str, predicted: str, head: LinearHead, seed: int
) -> HeldOut | None:
    mistakes = pairs.sample((gold, predicted))
    if len(mistakes) < MIN_MISTAKES:
        return None
    learning, testing = np.array_split(mistakes, 2)
    wanted = np.tile(labels_with(gold, head.labels), (len(learning), 1))
    found = smallest_inversions(learning, head, wanted).dimensions
    counts = Counter(dimension for chosen in found for dimension in chosen or ())
    learned = [d for d, _ in commonest(counts)[:LEARNED_DIMENSIONS]]
    if not learned:
        return None
    rng = np.random.default_rng(seed)
    drawn = [rng.choice(head.dimensions, len(learned), replace=False) for _ in range(RANDOM_DRAWS)]
    sets = np.array([learned, *drawn])

    def broken(tag: str) -> Effect:
        return _effect(pairs.sample((tag, tag)), sets, head, ~labels_with(tag, head.labels))

    mended, lost = _effect(testing, sets, head, wanted[0]), broken(predicted)
    net = mended.changed / mended.tokens * pairs.counts[gold, predicted]
    if lost.tokens:
        net -= lost.changed / lost.tokens * pairs.counts[predicted, predicted]
    return HeldOut(learned, len(learning), mended, lost, broken(gold), net)


def _effect(vectors: np.ndarray, sets: np.ndarray, head: LinearHead, counted: np.ndarray) -> Effect:
    logits, values = head.logits(vectors), vectors.astype(np.float64)
    tops = ((logits - 2 * values[:, s] @ head.weights[:, s].T).argmax(axis=1) for s in sets)
    learned, *random = (int(counted[top].sum()) for top in tops)
    return Effect(len(vectors), learned, float(np.mean(random)))
