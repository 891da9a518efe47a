"""The published words in alphabetical order, so that a prefix is one run of entries."""

from dataclasses import dataclass

from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.vocabulary import Vocabulary

EXPLICIT, ALIAS = 1, 2  # flags; an alias shares the vector of an earlier word


@dataclass(frozen=True)
class WordIndex:
    words: list[str]
    rows: list[int]
    flags: list[int]


def index_words(vocabulary: Vocabulary) -> WordIndex:
    words = sorted(vocabulary.positions, key=_browser_order)
    flags = [EXPLICIT * is_explicit(word) + ALIAS * (word in vocabulary.aliases) for word in words]
    return WordIndex(words, [vocabulary.positions[word] for word in words], flags)


def _browser_order(word: str) -> bytes:
    """JavaScript compares strings by their UTF-16 units."""
    return word.lower().encode("utf-16-be", "surrogatepass")
