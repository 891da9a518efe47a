"""Cutting texts into the words that an embedding knows."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.texts import Sentence

UNKNOWN = -1
LONGEST_UNSPACED_WORD = 8
NO_WORDS = Embeddings("no words", [], np.zeros((0, 0), np.float32))  # cuts the smallest parts

# `\w` leaves out the combining marks that many scripts spell their vowels with.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
_LETTERS = rf"[\w{_MARKS}]+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:['’-]|(?<=\d)[.,](?=\d)){_LETTERS})*|\.{{2,}}|-{{2,}}|\S")
_PART = re.compile(rf"{_LETTERS}|\S")
_CLITIC = re.compile(r"(.+?)(n['’]t|['’](?:s|m|d|re|ve|ll))", re.IGNORECASE)
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")  # Thai, Lao, kana and Han
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)  # scraped reviews are full of them


@dataclass(frozen=True, eq=False)
class Texts:
    """Many texts end to end. Text `i` is `tokens[starts[i]:starts[i + 1]]`."""

    tokens: np.ndarray  # int32 indices into `words`
    starts: np.ndarray
    words: list[str]
    positions: np.ndarray  # of each of `words` in the embedding, or UNKNOWN

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def counts(self) -> np.ndarray:
        """How often each of `words` occurs."""
        return np.bincount(self.tokens, minlength=len(self.words))

    def owners(self) -> np.ndarray:
        """The text that each token belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def select(self, rows: np.ndarray) -> "Texts":
        pieces = [self.tokens[self.starts[row] : self.starts[row + 1]] for row in rows.tolist()]
        starts = np.cumsum([0, *map(len, pieces)])
        return Texts(np.concatenate([self.tokens[:0], *pieces]), starts, self.words, self.positions)

    def shuffled(self, rng: np.random.Generator) -> "Texts":
        """The same texts, each with its words in a random order."""
        order = np.argsort(self.owners() + rng.random(len(self.tokens)))
        return Texts(self.tokens[order], self.starts, self.words, self.positions)

    def coverage(self) -> float:
        """The share of tokens that have a vector, punctuation aside."""
        counts = self.counts() * np.array(list(map(is_word, self.words)), bool)
        return float(counts[self.positions != UNKNOWN].sum() / max(counts.sum(), 1))


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def tokenize(text: str, embeddings: Embeddings) -> Sentence:
    chunks = [list(_cut(chunk, embeddings)) for chunk in _chunks(text)]
    spaces = [at == len(chunk) for chunk in chunks for at in range(1, len(chunk) + 1)]
    return Sentence(list(chain.from_iterable(chunks)), spaces)


def phrase(sentence: Sentence, start: int, stop: int) -> str:
    return Sentence(sentence.words[start:stop], sentence.spaces[start:stop]).text


def encode(texts: Iterable[str], embeddings: Embeddings) -> Texts:
    """The tokens that `tokenize` gives. Each distinct run between spaces is cut only once."""
    numbers: dict[str, int] = {}

    class Cuts(dict[str, list[int]]):
        def __missing__(self, chunk: str) -> list[int]:
            self[chunk] = [numbers.setdefault(w, len(numbers)) for w in _cut(chunk, embeddings)]
            return self[chunk]

    cut, tokens, starts = Cuts().__getitem__, array("i"), [0]
    for text in texts:
        tokens.extend(chain.from_iterable(map(cut, _chunks(text))))
        starts.append(len(tokens))
    positions = np.array([_position(word, embeddings) for word in numbers], np.int32)
    return Texts(np.array(tokens, np.int32), np.array(starts), list(numbers), positions)


def _chunks(text: str) -> list[str]:
    return _LINE_BREAK.sub(" ", unicodedata.normalize("NFC", text)).split()


def _position(word: str, embeddings: Embeddings) -> int:
    found = embeddings.find(word.replace("’", "'"))
    return UNKNOWN if found is None else found


def _cut(chunk: str, embeddings: Embeddings) -> Iterator[str]:
    """A word stays whole if it has a vector. Otherwise its parts may have one."""
    for word in _WORD.findall(chunk):
        if _position(word, embeddings) != UNKNOWN:
            yield word
            continue
        clitic = _CLITIC.fullmatch(word)
        ending = clitic[2] if clitic and _position(clitic[2], embeddings) != UNKNOWN else ""
        for part in _PART.findall(word.removesuffix(ending)):
            yield from _longest_matches(part, embeddings) if _UNSPACED.search(part) else [part]
        if ending:
            yield ending


def _longest_matches(run: str, embeddings: Embeddings) -> Iterator[str]:
    start = 0
    while start < len(run):
        candidates = (run[start : start + size] for size in range(LONGEST_UNSPACED_WORD, 1, -1))
        word = next((w for w in candidates if w in embeddings), run[start])
        start += len(word)
        yield word
