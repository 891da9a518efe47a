"""A token in its sentence: choosing it, quoting it, and getting its vector."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.sentences import Sentence
from conceptual_shadows.errors import ShadowsError

QUOTED_WORDS = 20


class Model(Protocol):
    """What explanations need of a tagger."""

    head: LinearHead
    placeholder: str

    def tokenize(self, text: str) -> Sentence: ...

    def vectors(self, sentences: Iterable[Sentence]) -> np.ndarray: ...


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


def vectors_of(tokens: Sequence[Token], model: Model) -> np.ndarray:
    lengths = np.array([len(token.sentence.words) for token in tokens], int)
    rows = lengths.cumsum() - lengths + np.array([token.index for token in tokens], int)
    return model.vectors([token.sentence for token in tokens])[rows]


def folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'")


def find_token(sentence: Sentence, word: str | None, position: int | None) -> Token:
    """The token that a user names by its text, by its position (from 1), or by both."""
    words = sentence.words
    listed = ", ".join(f"{n} {text!r}" for n, text in enumerate(words[:80], 1)) or "none"
    tokens = f"The sentence's tokens are: {listed}{' ...' * (len(words) > 80)}"
    if position is not None and not 1 <= position <= len(words):
        raise ShadowsError(f"There is no token at position {position}. {tokens}")
    if word is None:
        if position is None:
            raise ShadowsError(f"Name the token to explain, or give its position. {tokens}")
        return Token(sentence, position - 1)
    word = word.strip()
    alike = [n for n, text in enumerate(words, 1) if folded(text) == folded(word)]
    if not alike:
        raise ShadowsError(f"{word!r} is not a token of the sentence. {tokens}")
    places = [n for n in alike if words[n - 1] == word] or alike
    if position is None and len(places) == 1:
        return Token(sentence, places[0] - 1)
    if position is not None and position in alike:
        return Token(sentence, position - 1)
    cause = f"occurs {len(places)} times" if position is None else f"is not token {position}"
    choices = " or ".join(map(str, alike[:80]))
    raise ShadowsError(f"{word!r} {cause} in the sentence. Give its position: {choices}.")
