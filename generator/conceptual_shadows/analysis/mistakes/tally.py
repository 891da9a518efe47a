"""One pass over a corpus, in chunks whose results add up."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from conceptual_shadows.analysis.explaining.tokens import Model, Token
from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.inversions import smallest_inversions
from conceptual_shadows.analysis.mistakes.pairs import PairCounter, Pairs
from conceptual_shadows.analysis.mistakes.rows import Ledger, Rows, pack
from conceptual_shadows.analysis.sentences import Sentence, in_batches
from conceptual_shadows.analysis.tags import labels_with, part_of_speech

CHUNK_TOKENS = 8000
LEAST_CONFIDENT = 500
QUOTED_WORDS = 6


@dataclass(frozen=True)
class Tally:
    head: LinearHead
    sentences: int
    pairs: Pairs
    mistakes: Ledger
    doubts: Rows  # the least confident tokens without a gold tag, least first


def tally_corpus(
    sentences: Iterable[Sentence], model: Model, seed: int, chunk_tokens: int = CHUNK_TOKENS
) -> Tally:
    sums = _Sums(model.head, seed)
    chunks = in_batches(sentences, chunk_tokens)
    mistakes = pack(sums.add(chunk, model.vectors(chunk)) for chunk in chunks)
    return Tally(model.head, sums.sentences, sums.pairs.result(), mistakes, sums.doubts)


class _Sums:
    def __init__(self, head: LinearHead, seed: int) -> None:
        self.head, self.sentences, self.doubts = head, 0, Rows()
        self.pairs = PairCounter(head.dimensions, seed)
        self.labels = set(head.labels)
        self.coarse = [part_of_speech(label) for label in head.labels]
        self.wanted = cache(partial(labels_with, labels=head.labels))

    def add(self, chunk: list[Sentence], vectors: np.ndarray) -> Rows:
        """Count a chunk, and return its mistakes."""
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
        first = self.sentences + 1
        self.sentences += len(chunk)

        def listed(expected: dict[int, str]) -> Rows:
            rows = list(expected)
            tokens = [Token(chunk[places[row][0]], places[row][1]) for row in rows]
            return Rows(
                sentence=[first + places[row][0] for row in rows],
                position=[token.index + 1 for token in tokens],
                length=[len(token.sentence.words) for token in tokens],
                word=[token.word for token in tokens],
                expected=list(expected.values()),
                predicted=[predicted[row] for row in rows],
                probability=confidence[rows].tolist(),
                inversions=self._inversions(vectors[rows], expected.values()),
                context=list(map(_marked, tokens)),
            )

        bar = self.doubts.probability[-1] if len(self.doubts) == LEAST_CONFIDENT else np.inf
        unsure = [row for row, tag in enumerate(gold) if tag is None and confidence[row] < bar]
        if unsure := sorted(unsure, key=confidence.__getitem__)[:LEAST_CONFIDENT]:
            both = self.doubts + listed({r: self._runner_up(probabilities[r]) for r in unsure})
            self.doubts = both.take(np.argsort(both.probability, kind="stable")[:LEAST_CONFIDENT])
        return listed({row: tag for row, tag in enumerate(gold) if tag and tag != predicted[row]})

    def _runner_up(self, probabilities: np.ndarray) -> str:
        ranked = np.argsort(-probabilities, kind="stable")
        others = (self.coarse[k] for k in ranked if self.coarse[k] != self.coarse[ranked[0]])
        return next(others, self.head.labels[ranked[1]])

    def _inversions(self, vectors: np.ndarray, expected: Iterable[str]) -> list[str]:
        """A tag that the head does not know wants no label, so nothing is found for it."""
        found = smallest_inversions(vectors, self.head, np.array(list(map(self.wanted, expected))))
        return [" ".join(map(str, chosen or ())) for chosen in found.dimensions]


def _marked(token: Token) -> str:
    quote = token.quote(QUOTED_WORDS)
    return f"{quote.before}⟦{quote.word}⟧{quote.after}"
