"""The words of texts, in any script, and which texts hold which."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from conceptual_shadows.core.privacy import CommonWords, common_words, without_addresses

READ_CHARACTERS = 2000  # of each text; encoders read about this much
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u309f\u3400-\u9fff\uf900-\ufaff"
KATAKANA = "\u30a1-\u30fa\u30fc"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """A word, a run without spaces, and a letter with its marks, which `\\w` leaves out."""
    letters = map(chr, range(0x300, min(sys.maxunicode, 0x2000)))
    marks = "".join(c for c in letters if unicodedata.category(c)[0] == "M")
    spaced = f"[^\\W{UNSPACED}{KATAKANA}][{marks}]*+"
    word = f"(?:{spaced})++(?:'(?:{spaced})++)*+|[{KATAKANA}]{{2,}}"
    return re.compile(word), re.compile(f"[{UNSPACED}]{{2,}}"), re.compile(f".[{marks}]*")


def words_of(text: str) -> list[str]:
    """In lower case. Where a script has no spaces, every few letters in a row count as a word."""
    text = without_addresses(text[:READ_CHARACTERS]).lower().replace("’", "'")
    if text.isascii():
        return re.findall(r"\w+(?:'\w+)*", text)
    word, unspaced, letter = _patterns()
    words = word.findall(text)
    for run in unspaced.findall(text):
        letters = letter.findall(run)
        for size in (2, 3) if run[0] >= "\u3040" else (2, 3, 4, 5):
            words += ["".join(letters[at : at + size]) for at in range(len(letters) - size + 1)]
    return words


@dataclass(frozen=True, eq=False)
class Keywords:
    """The words that may be published, and the texts that hold each."""

    common: CommonWords
    words: list[str] = field(repr=False)
    starts: np.ndarray = field(repr=False)  # of each text in `held`
    held: np.ndarray = field(repr=False)

    def matrix(self) -> Any:
        """Sparse, texts x words."""
        from scipy import sparse

        ones = np.ones(len(self.held), np.float32)
        shape = len(self.starts) - 1, len(self.words)
        return sparse.csr_array((ones, self.held, self.starts), shape)


def find_keywords(texts: Sequence[str]) -> Keywords:
    held = [list(map(sys.intern, dict.fromkeys(words_of(text)))) for text in texts]
    common = common_words(held)
    words = sorted(common.among({word for words in held for word in words}))
    number = dict(zip(words, range(len(words)), strict=True))
    rows = [[number[word] for word in words if word in number] for words in held]
    starts = np.cumsum([0, *map(len, rows)])
    return Keywords(common, words, starts, np.fromiter((n for r in rows for n in r), np.int32))
