"""One pass over a corpus, in chunks whose results add up."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.analysis.explaining.tokens import Model, Token
from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.inversions import smallest_inversions
from conceptual_shadows.analysis.mistakes.pairs import PairCounter, Pairs
from conceptual_shadows.analysis.sentences import Sentence, in_batches
from conceptual_shadows.analysis.tags import labels_with, part_of_speech

CHUNK_TOKENS = 4000
LEAST_CONFIDENT = 500
QUOTED_WORDS = 6


@dataclass
class Rows:
    """Single tokens, column by column: there may be hundreds of thousands."""

    sentence: list[int] = field(default_factory=list)  # from 1, like `position`
    position: list[int] = field(default_factory=list)
    length: list[int] = field(default_factory=list)  # of the sentence
    word: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)  # the gold tag, or else the runner-up
    predicted: list[str] = field(default_factory=list)
    probability: list[float] = field(default_factory=list)
    inversions: list[str] = field(default_factory=list)  # such as "16 21"; empty if none was found
    context: list[str] = field(default_factory=list)

    def without_context(self) -> "Rows":
        return replace(self, context=[""] * len(self.context))

    def take(self, rows: Iterable[int]) -> "Rows":
        chosen = list(rows)
        return Rows(*([column[row] for row in chosen] for column in vars(self).values()))


@dataclass(frozen=True)
class Tally:
    head: LinearHead
    sentences: int
    pairs: Pairs
    mistakes: Rows
    doubts: Rows  # the least confident tokens without a gold tag, least first


def tally_corpus(
    sentences: Iterable[Sentence],
    model: Model,
    seed: int,
    chunk_tokens: int = CHUNK_TOKENS,
) -> Tally:
    tallier = _Tallier(model.head, seed)
    for chunk in in_batches(sentences, chunk_tokens):
        tallier.add(chunk, model.vectors(chunk))
    return Tally(
        model.head, tallier.sentences, tallier.pairs.result(), tallier.mistakes, tallier.doubts
    )


class _Tallier:
    def __init__(self, head: LinearHead, seed: int) -> None:
        self.head = head
        self.sentences, self.mistakes, self.doubts = 0, Rows(), Rows()
        self.pairs = PairCounter(head.dimensions, seed)
        self.labels = set(head.labels)
        self.coarse = [part_of_speech(label) for label in head.labels]

    def add(self, chunk: list[Sentence], vectors: np.ndarray) -> None:
        places = [(n, i) for n, sentence in enumerate(chunk) for i in range(len(sentence.words))]
        gold = [tag for sentence in chunk for tag in sentence.tags or [None] * len(sentence.words)]
        probabilities = self.head.probabilities(vectors)
        confidence = probabilities.max(axis=1)
        # A gold part of speech is compared with the top label's part of speech.
        predicted = [
            self.head.labels[top] if tag in self.labels else self.coarse[top]
            for tag, top in zip(gold, probabilities.argmax(axis=1).tolist(), strict=True)
        ]
        self.pairs.add(list(zip(gold, predicted, strict=True)), vectors)

        def append(rows: Rows, chosen: list[int], expected: list[str]) -> None:
            rows.expected += map(sys.intern, expected)
            rows.probability += confidence[chosen].tolist()
            rows.inversions += self._inversions(vectors[chosen], expected)
            for row in chosen:
                number, index = places[row]
                token = Token(chunk[number], index)
                rows.sentence.append(self.sentences + number + 1)
                rows.position.append(index + 1)
                rows.length.append(len(token.sentence.words))
                rows.word.append(sys.intern(token.word))
                rows.predicted.append(predicted[row])
                rows.context.append(_marked(token))

        wrong = [row for row, tag in enumerate(gold) if tag is not None and tag != predicted[row]]
        append(self.mistakes, wrong, [gold[row] or "" for row in wrong])
        if untagged := [row for row, tag in enumerate(gold) if tag is None]:
            doubts = self.doubts
            bar = doubts.probability[-1] if len(doubts.word) == LEAST_CONFIDENT else np.inf
            unsure = sorted(untagged, key=confidence.__getitem__)[:LEAST_CONFIDENT]
            unsure = [row for row in unsure if confidence[row] < bar]
            append(doubts, unsure, [self._runner_up(probabilities[row]) for row in unsure])
            order = np.argsort(doubts.probability, kind="stable")
            self.doubts = doubts.take(order[:LEAST_CONFIDENT])
        self.sentences += len(chunk)

    def _runner_up(self, probabilities: np.ndarray) -> str:
        ranked = np.argsort(-probabilities, kind="stable")
        others = (self.coarse[k] for k in ranked if self.coarse[k] != self.coarse[ranked[0]])
        return next(others, self.head.labels[ranked[1]])

    def _inversions(self, vectors: np.ndarray, expected: list[str]) -> list[str]:
        """A tag that the head does not know wants no label, so nothing is found for it."""
        if not expected:
            return []
        by_tag = {tag: labels_with(tag, self.head.labels) for tag in set(expected)}
        found = smallest_inversions(vectors, self.head, np.array([by_tag[t] for t in expected]))
        return [sys.intern(" ".join(map(str, chosen or ()))) for chosen in found.dimensions]


def _marked(token: Token) -> str:
    quote = token.quote(QUOTED_WORDS)
    return f"{quote.before}⟦{quote.word}⟧{quote.after}"
