"""What mistaken tokens have in common, and which mistakes are a difference of convention."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.texts import folded

Pair = tuple[str, str]  # a gold and a predicted tag
# A word, its two tags, whether it opens its sentence, and whether the tagger is sure.
Uses = Counter[tuple[str, str, str, bool, bool]]

CONVENTION_TOKENS = 20
SURE = 0.9
NEXT_TO_NEVER = 0.02
NEARLY_ALL = 0.9
TRAITS = ("lower_case", "capitalised", "capitals", "digit", "hyphen", "first", "rare")
ALPHA = 0.01  # over all traits
LEAST_GAP = 0.1


@dataclass(frozen=True)
class Convention:
    """Mistakes that look like two sets of tagging rules.

    By `kind`: the corpus never has the predicted `tag`; it marks the same entity in another
    `scheme`; or for one word the `corpus` lacks the predicted tag, or the `tagger` the gold one.
    """

    gold: str
    predicted: str
    kind: str
    tokens: int
    word: str | None = None  # none for the first two kinds; empty where it is private


def find_conventions(
    uses: Uses, known: Collection[str], same_span: Mapping[Pair, int] | None
) -> list[Convention]:
    """`same_span` is for entity tags. There, a name that is always missed is just a mistake."""
    by_word, sure = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    pairs, tags = Counter[Pair](), Counter[str]()
    in_corpus, by_tagger = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for (word, gold, predicted, _, is_sure), count in uses.items():
        by_word[folded(word), gold, predicted] += count
        in_corpus[folded(word), gold] += count
        by_tagger[folded(word), predicted] += count
        sure[folded(word), gold, predicted] += count * is_sure
        pairs[gold, predicted] += count
        tags[gold] += count
    whole = {}
    for (gold, predicted), count in pairs.items():
        if gold == predicted or gold not in known:
            continue
        if same_span and same_span.get((gold, predicted), 0) >= NEARLY_ALL * count:
            whole[gold, predicted] = Convention(gold, predicted, "scheme", count)
        elif predicted not in tags and count >= CONVENTION_TOKENS:
            whole[gold, predicted] = Convention(gold, predicted, "tag", count)
    found = list(whole.values())
    for (word, gold, predicted), count in by_word.items() if same_span is None else ():
        is_open = gold != predicted and gold in known and (gold, predicted) not in whole
        if is_open and count >= max(CONVENTION_TOKENS, in_corpus[word, gold] / 10):
            # A noun that is often taken for a verb is never a verb in the corpus either.
            owns_tag = in_corpus[word, gold] >= NEARLY_ALL * tags[gold]
            deliberate = owns_tag or sure[word, gold, predicted] >= 0.75 * count
            if deliberate and in_corpus[word, predicted] <= NEXT_TO_NEVER * count:
                found.append(Convention(gold, predicted, "corpus", count, word))
            elif by_tagger[word, gold] <= NEXT_TO_NEVER * count:
                found.append(Convention(gold, predicted, "tagger", count, word))
    return sorted(found, key=lambda c: (-c.tokens, c.gold, c.predicted, c.word))


class SetAside:
    """`(word, gold, predicted) in this` says whether a convention explains the mistake."""

    def __init__(self, conventions: Iterable[Convention]) -> None:
        self._keys = {(c.word, c.gold, c.predicted) for c in conventions}

    def __contains__(self, mistake: tuple[str, str, str]) -> bool:
        word, *tags = mistake
        return (None, *tags) in self._keys or (folded(word), *tags) in self._keys


@dataclass(frozen=True)
class TraitCounts:
    """Of the tokens with one pair of tags."""

    tokens: int
    words: int
    having: list[int]  # each of `TRAITS`


def count_traits(uses: Uses, aside: SetAside) -> dict[Pair, TraitCounts]:
    frequency: Counter[str] = Counter()
    for (word, *_), count in uses.items():
        frequency[folded(word)] += count
    rows, words = defaultdict(list), defaultdict(set)
    for (word, gold, predicted, first, _), count in uses.items():
        if (word, gold, predicted) not in aside:
            capitals = len(word) > 1 and word.isupper()
            case = word.islower(), word[:1].isupper() and not capitals, capitals
            marks = any(map(str.isdigit, word)), "-" in word.strip("-")
            rows[gold, predicted].append(
                (count, *case, *marks, first, frequency[folded(word)] == 1)
            )
            words[gold, predicted].add(folded(word))
    tables = {pair: np.array(found) for pair, found in rows.items()}
    return {
        pair: TraitCounts(int(t[:, 0].sum()), len(words[pair]), (t[:, 0] @ t[:, 1:]).tolist())
        for pair, t in tables.items()
    }


@dataclass(frozen=True)
class Trait:
    name: str
    mistakes: int  # that have it
    among: int  # the mistakes whose gold tag the tagger also gets right somewhere
    control: float  # the share of rightly tagged tokens, with the same mix of gold tags
    p_value: float
    marked: bool  # clearly commoner in the mistakes


def compare_traits(counts: Mapping[Pair, TraitCounts], pairs: Iterable[Pair]) -> list[Trait]:
    """Fisher's exact test, with each group scaled down to its number of different words.

    Copies of a word share its traits, so they are no further evidence. The largest gap is first.
    """
    from scipy.stats import hypergeom

    compared = [pair for pair in pairs if (pair[0], pair[0]) in counts]
    if not compared:
        return []
    by_gold: Counter[str] = Counter()
    for pair in compared:
        by_gold[pair[0]] += counts[pair].tokens
    among, words = by_gold.total(), sum(counts[pair].words for pair in compared)
    having = np.sum([counts[pair].having for pair in compared], axis=0)
    mix = [(counts[gold, gold], tokens / among) for gold, tokens in by_gold.items()]
    control = np.sum([w * np.array(right.having) / right.tokens for right, w in mix], axis=0)
    control_words = round(1 / sum(w**2 / right.words for right, w in mix))
    traits = []
    for name, count, share in zip(TRAITS, having.tolist(), control, strict=True):
        here, there = round(count / among * words), round(share * control_words)
        p_value = float(hypergeom.sf(here - 1, words + control_words, here + there, words))
        marked = bool(p_value <= ALPHA / len(TRAITS) and count / among - share >= LEAST_GAP)
        traits.append(Trait(name, count, among, float(share), p_value, marked))
    return sorted(traits, key=lambda trait: trait.control - trait.mistakes / trait.among)
