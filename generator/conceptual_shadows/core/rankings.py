"""Words ranked by a score, with near-duplicates folded."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import top_indices

SHORTEST_STEM = 5


@dataclass(frozen=True)
class RankedWord:
    word: str
    value: float
    variants: list[str] = field(default_factory=list)  # spellings and compounds folded into it
    context: str | None = None


@dataclass(frozen=True)
class Ends:
    high: list[RankedWord]
    low: list[RankedWord]


@dataclass(frozen=True)
class Ranking:
    """Unfolded, for a download."""

    ranks: np.ndarray
    words: list[str]
    values: np.ndarray


def full_ranking(vocabulary: Items, scores: np.ndarray, per_end: int | None = None) -> Ranking:
    """Every word from highest to lowest, or only `per_end` from each end."""
    order = np.argsort(-scores, kind="stable")
    places = np.arange(len(order))
    if per_end:
        places = places[(places < per_end) | (places >= len(order) - per_end)]
    rows = order[places]
    return Ranking(places + 1, [vocabulary.words[row] for row in rows], scores[rows])


def both_ends(vocabulary: Items, scores: np.ndarray, count: int = 10) -> Ends:
    count = min(count, max(1, len(scores) // 2))
    return Ends(top_words(vocabulary, scores, count), top_words(vocabulary, scores, count, -1))


def top_words(
    vocabulary: Items, scores: np.ndarray, count: int = 10, sign: int = 1
) -> list[RankedWord]:
    """The highest words (lowest, if `sign` is -1). Give -inf or inf to leave a word out."""
    ranked: list[RankedWord] = []
    for index in top_indices(sign * scores, count * 6):
        word = vocabulary.words[index]
        if earlier := next((r for r in ranked if near_duplicates(r.word, word)), None):
            earlier.variants.append(word)
        elif len(ranked) == count or not np.isfinite(scores[index]):
            break
        else:
            context = vocabulary.contexts[index] if vocabulary.contexts else None
            ranked.append(RankedWord(word, float(scores[index]), context=context))
    return ranked


def near_duplicates(first: str, second: str) -> bool:
    """Two spellings of one word, two forms of one stem, or a word and a compound of it."""
    short, long = sorted((_skeleton(first), _skeleton(second)), key=len)
    if not short:
        return False
    if short == long or _is_part(short, first) or _is_part(short, second):
        return True
    stem = short[: max(SHORTEST_STEM, len(short) - 2)]
    inflected = len(short) >= SHORTEST_STEM and long.isalpha() and len(long) - len(short) <= 4
    return inflected and long.startswith(stem)


def _is_part(skeleton: str, compound: str) -> bool:
    parts = re.split(r"[-_ ]", compound)
    return len(parts) > 1 and len(skeleton) > 2 and skeleton in map(_skeleton, parts)


@lru_cache(4096)
def _skeleton(word: str) -> str:
    """A word without what its spellings disagree on."""
    letters = re.sub(r"[\W_]", "", word.casefold())
    letters = re.sub(r"(?<=...)([iy])s(?=e|ing|ation)", r"\1z", letters)
    letters = re.sub(r"(?<=...)our", "or", letters)
    letters = re.sub(r"(?<=...)(ie|ey)$", "y", letters)
    return re.sub(r"([a-z])\1{2,}", r"\1", letters)
