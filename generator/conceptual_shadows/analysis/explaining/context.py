"""Which words around a token move its pixels and its tag: each is hidden in turn."""

from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.analysis.explaining.tokens import Model, Token, vectors_of
from conceptual_shadows.analysis.explaining.vector import Explanation
from conceptual_shadows.analysis.tags import labels_with

MAX_HIDDEN_WORDS = 40
MAX_TAGGED_TOKENS = 50_000
MAX_PIXELS = 3


@dataclass(frozen=True)
class HiddenWord:
    word: str
    position: int  # from 1
    values: list[float]  # of the watched pixels, with this word hidden
    margin_change: float  # below zero, the word had pushed toward the rival
    pixel_change: float  # the watched pixels' part of that change
    predicted: str
    right: bool
    expected_probability: float


@dataclass(frozen=True)
class Context:
    placeholder: str
    pixels: list[int]
    words: list[HiddenWord]  # in the sentence's order

    def strongest(self, count: int) -> list[HiddenWord]:
        moving = [word for word in self.words if abs(word.margin_change) > 1e-3]
        return sorted(moving, key=lambda word: -abs(word.margin_change))[:count]


def hide_each_word(token: Token, explanation: Explanation, model: Model) -> Context:
    """A placeholder stands in for the word, so that the others keep their places."""
    head, words = model.head, token.sentence.words
    others = sorted(set(range(len(words))) - {token.index}, key=lambda n: (abs(n - token.index), n))
    places = sorted(others[: min(MAX_HIDDEN_WORDS, MAX_TAGGED_TOKENS // len(words))])
    masked = [[*words[:n], model.placeholder, *words[n + 1 :]] for n in places]
    variants = [Token(replace(token.sentence, words=each), token.index) for each in masked]
    vectors = vectors_of(variants, model)
    pixels = _watched_pixels(explanation)
    changes = (vectors - explanation.vector.astype(np.float64)) * explanation.direction(head)
    wanted = labels_with(explanation.expected, head.labels)
    hidden = [
        HiddenWord(
            word=words[place],
            position=place + 1,
            values=vector[pixels].tolist(),
            margin_change=float(change.sum()),
            pixel_change=float(change[pixels].sum()),
            predicted=head.labels[probabilities.argmax()],
            right=bool(wanted[probabilities.argmax()]),
            expected_probability=float(probabilities[wanted].max()),
        )
        for place, vector, change, probabilities in zip(
            places, vectors, changes, head.probabilities(vectors), strict=True
        )
    ]
    return Context(model.placeholder, pixels, hidden)


def _watched_pixels(explanation: Explanation) -> list[int]:
    if not explanation.inversions:
        return explanation.largest_shares(MAX_PIXELS)
    return sorted(sorted(explanation.inversions, key=lambda d: -explanation.shares[d])[:MAX_PIXELS])
