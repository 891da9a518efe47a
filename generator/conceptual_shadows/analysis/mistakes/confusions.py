"""The main confusions: what their mistakes look like, and which dimensions recur in them."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from conceptual_shadows.analysis.explaining.worked import Worked
from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.mistakes.examples import Place
from conceptual_shadows.analysis.mistakes.held_out import HeldOut, commonest, held_out_test
from conceptual_shadows.analysis.mistakes.rows import Rows
from conceptual_shadows.analysis.mistakes.tally import Tally
from conceptual_shadows.analysis.tags import known_tags

LISTED_WORDS = 8
LISTED_DIMENSIONS = 6
EASY_LENGTH = 10  # words: enough for a context, and quick to read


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


@dataclass
class Counts:
    """Of one confusion's mistakes."""

    gold: str
    predicted: str
    words: Counter[str] = field(default_factory=Counter)
    dimensions: Counter[int] = field(default_factory=Counter)  # in their smallest inversions
    # For each word, its mistake in the sentence that is easiest to read: strain, and place.
    easiest: dict[str, tuple[int, int, int]] = field(default_factory=dict)

    def add(self, rows: Rows, row: int) -> None:
        word = rows.word[row].lower()
        self.words[word] += 1
        self.dimensions.update(map(int, rows.inversions[row].split()))
        use = abs(rows.length[row] - EASY_LENGTH), rows.sentence[row], rows.position[row]
        self.easiest[word] = min(use, self.easiest.get(word, use))

    def typical(self, count: int) -> list[Place]:
        """One mistake for each of the commonest words."""
        words = (word for word, _ in self.words.most_common() if not is_explicit(word))
        return [(*self.easiest[word][1:], self.gold) for word in islice(words, count)]


def main_confusions(tally: Tally, count: int) -> list[Counts]:
    """The commonest confusions whose gold tag the tagger could have given."""
    known = set(known_tags(tally.head.labels))
    keys = [(g, p) for g, p in tally.pairs.counts if g is not None and g != p and g in known]
    main = {key: Counts(*key) for key in keys[:count]}
    for rows in tally.mistakes:
        for row, key in enumerate(zip(rows.expected, rows.predicted, strict=True)):
            if key in main:
                main[key].add(rows, row)
    return list(main.values())


def describe_confusion(
    counts: Counts, tally: Tally, examples: list[Worked], seed: int
) -> Confusion:
    gold, predicted, pairs = counts.gold, counts.predicted, tally.pairs

    def group(key: tuple[str, str]) -> Group:
        return Group(pairs.counts.get(key, 0), pairs.mean(key))

    return Confusion(
        gold=gold,
        predicted=predicted,
        mistakes=group((gold, predicted)),
        right_gold=group((gold, gold)),
        right_predicted=group((predicted, predicted)),
        words=counts.words.most_common(LISTED_WORDS),
        recurring=commonest(counts.dimensions)[:LISTED_DIMENSIONS],
        by_chance=counts.dimensions.total() / tally.head.dimensions,
        test=held_out_test(pairs, gold, predicted, tally.head, seed),
        examples=examples,
    )
