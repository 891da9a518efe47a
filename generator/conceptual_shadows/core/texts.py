"""Texts as files give them: sentences, a token in its sentence, corpora and scored texts."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

QUOTED_WORDS = 20


@dataclass(frozen=True)
class Sentence:
    words: list[str]
    spaces: list[bool]  # whether a space follows each word
    tags: list[str | None] | None = None  # gold tags, where the corpus has them

    @property
    def text(self) -> str:
        pairs = zip(self.words, self.spaces, strict=True)
        return "".join(word + " " * space for word, space in pairs).rstrip()


def in_batches(sentences: Iterable[Sentence], words: int) -> Iterator[list[Sentence]]:
    """Whole sentences, in order and in lists of about this many words. Empty ones are dropped."""
    batch, size = [], 0
    for sentence in sentences:
        if sentence.words:
            batch.append(sentence)
            size += len(sentence.words)
        if size >= words:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def up_to(sentences: Iterable[Sentence], words: int) -> Iterator[Sentence]:
    """The first sentences, ending with the one that reaches this many words."""
    for sentence in sentences:
        yield sentence
        words -= len(sentence.words)
        if words <= 0:
            return


@lru_cache(maxsize=1 << 16)
def is_punctuation(word: str) -> bool:
    return all(unicodedata.category(letter)[0] in "PZ" for letter in word)


@dataclass(frozen=True)
class Quote:
    before: str
    word: str
    after: str

    @property
    def text(self) -> str:
        return self.before + self.word + self.after


@dataclass(frozen=True)
class Token:
    sentence: Sentence
    index: int

    @property
    def word(self) -> str:
        return self.sentence.words[self.index]

    def quote(self, reach: int = QUOTED_WORDS) -> Quote:
        """The word, with up to `reach` words on either side."""
        words, spaces, index = self.sentence.words, self.sentence.spaces, self.index
        start, end = max(0, index - reach), min(len(words), index + reach + 1)
        before = "".join([words[n] + " " * spaces[n] for n in range(start, index)])
        after = "".join([" " * spaces[n - 1] + words[n] for n in range(index + 1, end)])
        return Quote("… " * (start > 0) + before, self.word, after + " …" * (end < len(words)))


def excerpt(text: str, length: int = 200) -> str:
    """On one line, and cut between words where there are any."""
    text = " ".join(text[: 2 * length].split())
    if len(text) <= length:
        return text
    end = text.rfind(" ", length // 2, length)
    return text[: end if end > 0 else length] + "…"


def folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'")


@dataclass(frozen=True)
class Corpus:
    name: str
    # Given folded words, at least the sentences that hold one of them. Given none, all.
    sentences: Callable[[Collection[str]], Iterable[Sentence]]
    quotable: bool = True
    own: bool = False  # the user's


@dataclass(frozen=True, eq=False)
class ScoredTexts:
    origin: str  # starts each message about the data
    name: str  # for pages, so never a local path
    texts: list[str] = field(repr=False)
    scores: np.ndarray = field(repr=False)
    score_name: str = "score"
    labels: list[str] | None = None  # the names of the scores 0, 1, 2 ...
    skipped_rows: int = 0
    corpus: str | None = None  # set for the built-in corpora


@dataclass(frozen=True)
class Judgements:
    """What people say of two items."""

    name: str
    pairs: list[tuple[str, str]]
    ratings: list[float] | None = None  # how alike they are; else the second answers the first
