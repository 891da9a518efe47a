"""The main confusions: what their mistakes look like, and which dimensions recur in them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.explaining.worked import Worked
from conceptual_shadows.analysis.mistakes.held_out import HeldOut, held_out_test, recurring
from conceptual_shadows.analysis.mistakes.tally import Rows, Tally
from conceptual_shadows.analysis.tags import known_tags

LISTED_WORDS = 8
LISTED_DIMENSIONS = 6


@dataclass(frozen=True, eq=False)
class Group:
    count: int
    mean: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Confusion:
    gold: str
    predicted: str
    mistakes: Group
    right_gold: Group
    right_predicted: Group
    words: list[tuple[str, int]]
    recurring: list[tuple[int, int]]  # a dimension, and how many smallest inversions hold it
    by_chance: float  # that count, if all dimensions were used equally
    test: HeldOut | None
    examples: list[Worked]


def main_confusions(tally: Tally, count: int) -> dict[tuple[str, str], Rows]:
    """The commonest confusions whose gold tag the tagger could have given, with their mistakes."""
    known = set(known_tags(tally.head.labels))
    keys = [(g, p) for g, p in tally.pairs.counts if g is not None and g != p and g in known]
    members: dict[tuple[str, str], list[int]] = {key: [] for key in keys[:count]}
    for row, key in enumerate(zip(tally.mistakes.expected, tally.mistakes.predicted, strict=True)):
        if key in members:
            members[key].append(row)
    return {key: tally.mistakes.take(rows) for key, rows in members.items()}


def describe_confusion(rows: Rows, tally: Tally, examples: list[Worked], seed: int) -> Confusion:
    gold, predicted, pairs = rows.expected[0], rows.predicted[0], tally.pairs
    counts = recurring(map(int, chosen.split()) for chosen in rows.inversions)

    def group(key: tuple[str, str]) -> Group:
        return Group(pairs.counts.get(key, 0), pairs.mean(key))

    return Confusion(
        gold=gold,
        predicted=predicted,
        mistakes=group((gold, predicted)),
        right_gold=group((gold, gold)),
        right_predicted=group((predicted, predicted)),
        words=Counter(word.lower() for word in rows.word).most_common(LISTED_WORDS),
        recurring=counts[:LISTED_DIMENSIONS],
        by_chance=sum(count for _, count in counts) / tally.head.dimensions,
        test=held_out_test(pairs, gold, predicted, tally.head, seed),
        examples=examples,
    )
