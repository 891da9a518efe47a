"""What a vector and a linear head alone can say about a tag."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.head import LinearHead, labels_with
from conceptual_shadows.features.mistakes.inversions import (
    EXACT_UP_TO,
    mending_share,
    smallest_inversions,
)


@dataclass(frozen=True, eq=False)
class Explanation:
    expected: str  # a label, or a part of speech that several labels have
    predicted: str  # the top label
    right: bool
    probability: float  # of the top label
    expected_label: str  # the best label that counts as the expected tag
    expected_probability: float
    rival: str  # the best label that does not: the predicted one, in a mistake
    margin: float  # the rival's logit minus the expected label's
    bias_share: float
    inversions: list[int] | None  # empty if the tag is right; None if no set was found
    upper_bound: bool  # a smaller set may exist
    repaired_label: str | None
    repaired_probability: float | None
    mending_sets: int | None  # of that size, where all were counted
    mending_share: float | None  # of all sets of that size; estimated if `upper_bound`
    probabilities: dict[str, float] = field(repr=False)  # most probable first
    shares: np.ndarray = field(repr=False)  # with `bias_share`, these add up to the margin
    vector: np.ndarray = field(repr=False)

    @property
    def repaired(self) -> np.ndarray:
        vector = self.vector.copy()
        vector[self.inversions or []] *= -1
        return vector

    def leading_inversions(self, count: int) -> list[int]:
        """The inverted dimensions that push most toward the rival."""
        return sorted(self.inversions or (), key=lambda d: -self.shares[d])[:count]

    def largest_shares(self, count: int) -> list[int]:
        return np.argsort(-np.abs(self.shares), kind="stable")[:count].tolist()

    def direction(self, head: LinearHead) -> np.ndarray:
        """What each unit of each dimension adds to the margin."""
        return _direction(head, *map(head.labels.index, (self.rival, self.expected_label)))


def explain_vectors(
    vectors: np.ndarray, head: LinearHead, expected: Sequence[str], draws: int = 0, seed: int = 0
) -> list[Explanation]:
    """Beyond three inversions, `draws` random sets estimate the share that would mend a tag."""
    by_tag = {tag: labels_with(tag, head.labels) for tag in set(expected)}
    wanted = np.array([by_tag[tag] for tag in expected], bool).reshape(-1, len(head.labels))
    found = smallest_inversions(vectors, head, wanted)
    logits, probabilities = head.logits(vectors), head.probabilities(vectors)
    goals = np.where(wanted, logits, -np.inf).argmax(axis=1)
    rivals = np.where(wanted, -np.inf, logits).argmax(axis=1)

    def explain(row: int) -> Explanation:
        vector, goal, rival = np.array(vectors[row]), goals[row], rivals[row]
        ranked = np.argsort(-logits[row], kind="stable")
        labels = [head.labels[k] for k in ranked]
        inversions, size = found.dimensions[row], len(found.dimensions[row] or [])
        sets, share = None, None
        if 0 < size <= EXACT_UP_TO:
            sets = int(found.count[row])
            share = sets / math.comb(len(vector), size)
        elif size and draws:
            share = mending_share(vector, head, wanted[row], size, draws, seed)
        return Explanation(
            expected=expected[row],
            predicted=labels[0],
            right=bool(wanted[row, ranked[0]]),
            probability=float(probabilities[row, ranked[0]]),
            expected_label=head.labels[goal],
            expected_probability=float(probabilities[row, goal]),
            rival=head.labels[rival],
            margin=float(logits[row, rival] - logits[row, goal]),
            bias_share=float(head.bias[rival]) - float(head.bias[goal]),
            inversions=inversions,
            upper_bound=size > EXACT_UP_TO,
            repaired_label=None if inversions is None else head.labels[found.label[row]],
            repaired_probability=None if inversions is None else float(found.probability[row]),
            mending_sets=sets,
            mending_share=share,
            probabilities=dict(zip(labels, probabilities[row, ranked].tolist(), strict=True)),
            shares=vector * _direction(head, rival, goal),
            vector=vector,
        )

    return [explain(row) for row in range(len(vectors))]


def _direction(head: LinearHead, rival: int, goal: int) -> np.ndarray:
    return head.weights[rival].astype(np.float64) - head.weights[goal]
