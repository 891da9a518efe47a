"""The words of texts in any script, and the ones that set a group of texts apart from the rest."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.privacy import common_words, without_addresses

READ_CHARACTERS = 2000  # of each text; encoders read about this much
HAN, HIRAGANA, KATAKANA = "\u3005\u3400-\u9fff\uf900-\ufaff", "\u3041-\u309f", "\u30a1-\u30fa\u30fc"
SOUTHEAST = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
RUNS = {HAN: (2, 3), HIRAGANA: (3, 4), SOUTHEAST: (2, 3, 4, 5)}  # letters that count as a word
UNSPACED = "".join(RUNS)
COMMONEST = 300  # words, whose most topical tenth sets the standard for all
GRAMMAR_LIKENESS = 0.33  # of that standard
# Short questions that share one of these are alike, yet it makes a poor name.
ASKING = re.compile(
    r"wh(at|en|ere|ich|o|y)|how|much|many|either|n?or|both|per|yet|again|w(as|ere)|\w+'(s|t)|[ -~]"
)
LEAST_LIFT = 2.5  # a keyword's share of a group, over its share of all texts
LEAST_SCORE = 0.3  # of the first keyword's
CANDIDATES = 24

Family = list[int]  # a keyword, and then its other forms


def words_of(text: str) -> list[str]:
    """In lower case. Where a script has no spaces, every few letters in a row count as a word."""
    if len(text) > READ_CHARACTERS:  # between words, or half an address would pass for one
        text = text[:READ_CHARACTERS].rsplit(maxsplit=1)[0]
    text = without_addresses(text).lower().replace("’", "'")
    if text.isascii():
        return re.findall(r"\w+(?:'\w+)*", text)
    word, letter = _patterns()
    words = word.findall(text)
    for script, sizes in RUNS.items():
        for run in re.findall(f"[{script}]+", text):
            letters = letter.findall(run)
            for size in (1,) if script == HAN and len(run) == 1 else sizes:
                words += ["".join(letters[at : at + size]) for at in range(len(letters) - size + 1)]
    return words


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A word between spaces, and a letter. Both with their marks, which `\\w` leaves out."""
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    spaced = f"(?:[^\\W{UNSPACED}{KATAKANA}][{marks}]*+)++"
    return re.compile(f"{spaced}(?:'{spaced})*+|[{KATAKANA}]{{2,}}"), re.compile(f".[{marks}]*")


@dataclass(frozen=True, eq=False)
class Keywords:
    """The words that may be published, and the texts that hold each."""

    words: list[str] = field(repr=False)
    starts: np.ndarray = field(repr=False)  # of each text in `held`
    held: np.ndarray = field(repr=False)
    weights: np.ndarray = field(repr=False)  # how well each would serve as a name, from 0 to 1
    lengths: np.ndarray = field(repr=False)  # of the sum of its texts' centred unit vectors

    @cached_property
    def matrix(self) -> Any:
        """Sparse, texts x words."""
        return _sparse(self.starts, self.held, len(self.words))

    def of(self, rows: np.ndarray, count: int, favour: np.ndarray | None = None) -> list[Family]:
        """The keywords of these texts. `favour` is a further weight for each word."""
        held = np.concatenate([self.held[self.starts[row] : self.starts[row + 1]] for row in rows])
        words, hits = np.unique(held, return_counts=True)
        shares = hits / len(rows)
        lift = shares / self._shares[words]
        scores = shares * np.log(lift) * self.weights[words] * ((lift >= LEAST_LIFT) & (hits > 1))
        if favour is not None:
            scores = np.sqrt(scores.clip(0)) * favour[words]
        best = np.argsort(-scores, kind="stable")[:CANDIDATES]
        families: list[Family] = []
        for word, score in zip(words[best].tolist(), scores[best].tolist(), strict=True):
            if score <= 0:
                break
            if kin := [f for f in families if _are_forms(self.words[f[0]], self.words[word])]:
                kin[0].append(word)
            elif len(families) < count and score >= LEAST_SCORE * scores[best[0]]:
                families.append([word])
        return families

    def spelt(self, families: list[Family]) -> list[str]:
        return [self.words[family[0]] for family in families]

    def holding(self, families: list[Family]) -> np.ndarray:
        """Whether each text holds one of these words."""
        found, holders = np.zeros(len(self.starts) - 1, bool), self._holders
        for word in (word for family in families for word in family):
            found[holders.indices[holders.indptr[word] : holders.indptr[word + 1]]] = True
        return found

    @cached_property
    def _holders(self) -> Any:
        return self.matrix.tocsc()

    @cached_property
    def _shares(self) -> np.ndarray:
        return np.diff(self._holders.indptr) / (len(self.starts) - 1)


def find_keywords(texts: Sequence[str], vectors: np.ndarray) -> Keywords:
    split = [tuple(map(sys.intern, set(words_of(text)))) for text in texts]
    words = sorted(common_words(split).among(set().union(*split)), key=lambda w: (-len(w), w))
    number = dict(zip(words, range(len(words)), strict=True))  # of equals, the longest is chosen
    rows = [sorted([number[word] for word in held if word in number]) for held in split]
    starts, held = np.cumsum([0, *map(len, rows)]), np.fromiter((n for r in rows for n in r), "i4")
    weights, lengths = _topicality(_sparse(starts, held, len(words)).T.tocsr(), vectors)
    weights[np.array([bool(ASKING.fullmatch(w) or is_explicit(w)) for w in words], bool)] = 0
    return Keywords(words, starts, held, weights, lengths)


def _sparse(starts: np.ndarray, held: np.ndarray, width: int) -> Any:
    from scipy import sparse

    return sparse.csr_array((np.ones(len(held), "f"), held, starts), (len(starts) - 1, width))


def _topicality(holders: Any, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two texts that share "tyre" are alike, and two that share "my" are not, in any language."""
    units, counts = unit_rows(vectors - vectors.mean(axis=0)), np.diff(holders.indptr)
    if not len(counts):
        return np.zeros(0), np.zeros(0)
    sums = (holders[at : at + 4096] @ units for at in range(0, len(counts), 4096))
    lengths = np.concatenate([np.einsum("ij,ij->i", part, part) for part in sums])
    cosines = (lengths - counts) / np.maximum(counts * (counts - 1.0), 1)
    standard = np.quantile(cosines[np.argsort(-counts, kind="stable")[:COMMONEST]], 0.9)
    relative = np.clip(cosines / max(standard, 1e-6), 0, 1)
    return np.where(relative < GRAMMAR_LIKENESS, 0, np.sqrt(relative)), np.sqrt(lengths)


def _are_forms(first: str, second: str) -> bool:
    """Of one stem or, in a script without spaces, overlapping."""
    short, long = sorted((first, second), key=len)
    if short[0] >= "\u0e00" and re.match(f"[{UNSPACED}]", short):
        sizes = range(1, len(short))
        return short in long or any(short[-n:] == long[:n] or short[:n] == long[-n:] for n in sizes)
    stem = short[: len(short) - (len(short) > 4)]
    least = 2 if short[0] >= "\uac00" else 3  # a Korean letter is a syllable
    return len(stem) >= least and long.startswith(stem) and len(long) - len(stem) <= 3
