"""The main confusions: which dimensions recur in them, and whether those mend held-out ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, islice

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.head import LinearHead, known_tags, labels_with
from conceptual_shadows.features.mistakes.inversions import smallest_inversions
from conceptual_shadows.features.mistakes.patterns import SetAside, Trait, compare_traits
from conceptual_shadows.features.mistakes.tally import MistakeTally, TokenRows
from conceptual_shadows.features.mistakes.worked import Worked

MIN_MISTAKES = 10
MIN_WORDS = 4
LEARNED_DIMENSIONS = 3
RANDOM_DRAWS = 30
LISTED_WORDS = 8
LISTED_DIMENSIONS = 6
EASY_LENGTH = 10  # words: enough for a context, and quick to read


Place = tuple[int, int, str]  # a token's sentence and position, both from 1, and its expected tag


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
    mended: Effect  # on the other half of the mistakes, which shares no word with the first
    broken: Effect  # on tokens that rightly have the predicted tag
    broken_gold: Effect  # on tokens that rightly have the gold tag
    net: float  # right tags gained, were every token with the predicted tag inverted


def commonest(counts: Counter[int]) -> list[tuple[int, int]]:
    """Ties go by number, not by the order in which the tokens came."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def split_by_word(words: Sequence[str]) -> np.ndarray:
    """Which tokens are in the first half. Each word, commonest first, joins the smaller half."""
    sizes, first = [0, 0], set()
    for word, count in Counter(words).most_common():
        half = int(sizes[1] < sizes[0])
        sizes[half] += count
        if not half:
            first.add(word)
    return np.array([word in first for word in words])


def held_out_test(
    counts: "Counts", mistakes: np.ndarray, words: list[str], tally: MistakeTally, seed: int
) -> HeldOut | None:
    """Copies of a word have like vectors, so one on both sides would pass the test for itself."""
    gold, predicted, pairs, head = counts.gold, counts.predicted, tally.pairs, tally.head
    if len(mistakes) < MIN_MISTAKES or len(set(words)) < MIN_WORDS:
        return None
    first = split_by_word(words)
    learning, testing = mistakes[first], mistakes[~first]
    wanted = np.tile(labels_with(gold, head.labels), (len(learning), 1))
    found = smallest_inversions(learning, head, wanted).dimensions
    recurring = Counter(dimension for chosen in found for dimension in chosen or ())
    learned = [d for d, _ in commonest(recurring)[:LEARNED_DIMENSIONS]]
    if not learned:
        return None
    rng = np.random.default_rng(seed)
    drawn = [rng.choice(head.dimensions, len(learned), replace=False) for _ in range(RANDOM_DRAWS)]
    sets = np.array([learned, *drawn])

    def broken(tag: str) -> Effect:
        return _effect(pairs.sample((tag, tag)), sets, head, ~labels_with(tag, head.labels))

    mended, lost = _effect(testing, sets, head, wanted[0]), broken(predicted)
    net = mended.changed / mended.tokens * counts.words.total()
    if lost.tokens:
        net -= lost.changed / lost.tokens * pairs.counts[predicted, predicted]
    return HeldOut(learned, len(learning), mended, lost, broken(gold), net)


def _effect(vectors: np.ndarray, sets: np.ndarray, head: LinearHead, counted: np.ndarray) -> Effect:
    logits, values = head.logits(vectors), vectors.astype(np.float64)
    tops = ((logits - 2 * values[:, s] @ head.weights[:, s].T).argmax(axis=1) for s in sets)
    learned, *random = (int(counted[top].sum()) for top in tops)
    return Effect(len(vectors), learned, float(np.mean(random)))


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
    traits: list[Trait]
    set_aside: int  # further tokens with these tags, which a convention explains


@dataclass
class Counts:
    """Of one confusion's mistakes."""

    gold: str
    predicted: str
    words: Counter[str] = field(default_factory=Counter)
    dimensions: Counter[int] = field(default_factory=Counter)  # in their smallest inversions
    # For each word, its mistake in the sentence that is easiest to read: strain, and place.
    easiest: dict[str, tuple[int, int, int]] = field(default_factory=dict)

    def add(self, rows: TokenRows, row: int) -> None:
        word = rows.word[row].lower()
        self.words[word] += 1
        self.dimensions.update(map(int, rows.inversions[row].split()))
        use = abs(rows.length[row] - EASY_LENGTH), rows.sentence[row], rows.position[row]
        self.easiest[word] = min(use, self.easiest.get(word, use))

    def typical(self, count: int) -> list[Place]:
        """One mistake for each of the commonest words."""
        words = (word for word, _ in self.words.most_common() if not is_explicit(word))
        return [(*self.easiest[word][1:], self.gold) for word in islice(words, count)]


def main_confusions(tally: MistakeTally, count: int) -> list[Counts]:
    """The commonest confusions whose gold tag the tagger could have given, less conventions."""
    known = set(known_tags(tally.head.labels))
    keys = [(g, p) for g, p in tally.traits if g != p and g in known]
    keys.sort(key=lambda key: (-tally.traits[key].tokens, key))
    aside = SetAside(tally.conventions)
    main = {key: Counts(*key) for key in keys[:count]}
    for rows in tally.mistakes:
        for row, key in enumerate(zip(rows.expected, rows.predicted, strict=True)):
            if key in main and (rows.word[row], *key) not in aside:
                main[key].add(rows, row)
    return list(main.values())


def describe_confusion(
    counts: Counts, tally: MistakeTally, examples: list[Worked], seed: int
) -> Confusion:
    gold, predicted, pairs = counts.gold, counts.predicted, tally.pairs

    def group(key: tuple[str, str]) -> Group:
        return Group(pairs.counts.get(key, 0), pairs.mean(key))

    aside, words = SetAside(tally.conventions), pairs.words_of((gold, predicted))
    kept = [(word, gold, predicted) not in aside for word in words]
    sample, count = pairs.sample((gold, predicted))[kept], counts.words.total()
    whole = group((gold, predicted))
    sampled = Group(count, sample.mean(axis=0) if len(sample) else None)
    return Confusion(
        gold=gold,
        predicted=predicted,
        mistakes=whole if count == whole.count else sampled,
        right_gold=group((gold, gold)),
        right_predicted=group((predicted, predicted)),
        words=counts.words.most_common(LISTED_WORDS),
        recurring=commonest(counts.dimensions)[:LISTED_DIMENSIONS],
        by_chance=counts.dimensions.total() / tally.head.dimensions,
        test=held_out_test(counts, sample, list(compress(words, kept)), tally, seed),
        examples=examples,
        traits=compare_traits(tally.traits, [(gold, predicted)]),
        set_aside=whole.count - count,
    )
