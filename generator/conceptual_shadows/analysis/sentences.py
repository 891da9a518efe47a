"""A sentence as a corpus gives it."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache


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
