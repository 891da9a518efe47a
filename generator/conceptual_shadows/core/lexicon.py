"""What holds for words and for no other items: their spellings, their stems, their language."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

SHORTEST_STEM = 5


@dataclass(frozen=True)
class Lexicon:
    english: bool = False
    is_paper: bool = False  # the paper's own GloVe vectors

    @staticmethod
    def spellings(word: str) -> tuple[str, ...]:
        """The forms under which a typed word is looked up, best first."""
        return word, word.lower(), word.capitalize(), word.replace(" ", "_")

    @staticmethod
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


def is_alphabetical(words: list[str]) -> bool:
    """Then the first words are not the common ones.

    Words far apart are compared, since a list by frequency may have its ties in this order.
    """
    letters = list(filter(str.isalpha, words))
    spread = letters[:: len(letters) // 200 + 1]
    return len(spread) >= 20 and any(
        sum(key(a) > key(b) for a, b in pairwise(spread)) <= max(2, len(spread) // 25)
        for key in (str, str.casefold)
    )


def _is_part(skeleton: str, compound: str) -> bool:
    parts = [compound] if compound.isalpha() else re.split(r"[-_ ]", compound)
    return len(parts) > 1 and len(skeleton) > 2 and skeleton in map(_skeleton, parts)


@lru_cache(1 << 15)
def _skeleton(word: str) -> str:
    """A word without what its spellings disagree on."""
    letters = re.sub(r"[\W_]", "", word.casefold())
    letters = re.sub(r"(?<=...)([iy])s(?=e|ing|ation)", r"\1z", letters)
    letters = re.sub(r"(?<=...)our", "or", letters)
    letters = re.sub(r"(?<=...)(ie|ey)$", "y", letters)
    return re.sub(r"([a-z])\1{2,}", r"\1", letters)
