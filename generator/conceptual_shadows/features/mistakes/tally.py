"""One pass over a corpus, in chunks whose results add up."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import accumulate, pairwise

import numpy as np

from conceptual_shadows.core.head import LinearHead, known_tags, labels_with, part_of_speech
from conceptual_shadows.core.texts import Sentence, Token, folded, in_batches
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.mistakes.entities import Entities, EntityCounter
from conceptual_shadows.features.mistakes.inversions import smallest_inversions
from conceptual_shadows.features.mistakes.patterns import (
    SURE,
    Convention,
    Pair,
    SetAside,
    TraitCounts,
    Uses,
    count_traits,
    find_conventions,
)
from conceptual_shadows.features.mistakes.worked import TaggingModel

CHUNK_TOKENS = 8000
LEAST_CONFIDENT = 500
CONTEXT_WORDS = 6


@dataclass
class TokenRows:
    """Tokens, column by column."""

    sentence: list[int] = field(default_factory=list)  # from 1, like `position`
    position: list[int] = field(default_factory=list)
    length: list[int] = field(default_factory=list)  # of the sentence
    word: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)  # the gold tag, or else the runner-up
    predicted: list[str] = field(default_factory=list)
    probability: list[float] = field(default_factory=list)
    inversions: list[str] = field(default_factory=list)  # such as "16 21"; empty if none was found
    context: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.word)

    def __add__(self, other: "TokenRows") -> "TokenRows":
        return TokenRows(*(column + getattr(other, name) for name, column in vars(self).items()))

    def take(self, rows: Iterable[int]) -> "TokenRows":
        chosen = list(rows)
        return TokenRows(*([c[row] for row in chosen] if c else [] for c in vars(self).values()))

    def without_places(self) -> "TokenRows":
        """In an order that owes nothing to the corpus's, which would give its phrases away."""
        order = sorted(range(len(self)), key=lambda row: (self.probability[row], self.word[row]))
        return replace(self.take(order), sentence=[], position=[], length=[], context=[])


@dataclass(frozen=True, eq=False)
class Ledger:
    """Batches of `TokenRows`, each compressed."""

    packed: np.ndarray
    ends: list[int]

    def __iter__(self) -> Iterator[TokenRows]:
        for batch in np.split(self.packed, self.ends)[:-1]:
            yield TokenRows(**json.loads(zlib.decompress(batch.data)))


def pack(batches: Iterable[TokenRows]) -> Ledger:
    packed, ends = bytearray(), []
    for rows in batches:
        packed += zlib.compress(json.dumps(vars(rows)).encode(), 1)
        ends.append(len(packed))
    return Ledger(np.frombuffer(packed, np.uint8), ends)


Key = tuple[str | None, str]  # the gold tag, if there is one, and the predicted tag
SAMPLE_SIZES = (200, 1000)
SAMPLE_CELLS = 1 << 18
MAX_PAIRS = 20_000


@dataclass(frozen=True, eq=False)
class Pairs:
    counts: dict[Key, int]  # commonest first; the arrays follow this order
    means: np.ndarray
    samples: np.ndarray  # one after another, each in a random order
    ends: np.ndarray
    words: list[list[str]]  # of each pair's sample, folded

    def mean(self, key: Key) -> np.ndarray | None:
        return self.means[list(self.counts).index(key)] if key in self.counts else None

    def sample(self, key: Key) -> np.ndarray:
        if key not in self.counts:
            return self.samples[:0]
        return np.split(self.samples, self.ends)[list(self.counts).index(key)]

    def words_of(self, key: Key) -> list[str]:
        return self.words[list(self.counts).index(key)]


class PairCounter:
    """Each token draws a lot and the lowest stay, so the samples do not depend on the chunks."""

    def __init__(self, dimensions: int, seed: int) -> None:
        self._size = int(np.clip(SAMPLE_CELLS // dimensions, *SAMPLE_SIZES))
        self._rng = np.random.default_rng(seed)
        self._pairs: dict[Key, tuple[int, np.ndarray, np.ndarray, np.ndarray]] = {}
        self._words: dict[Key, list[str]] = {}

    def add(self, keys: Sequence[Key], words: Sequence[str], vectors: np.ndarray) -> None:
        members: dict[Key, list[int]] = {}
        for row, key in enumerate(keys):
            members.setdefault(key, []).append(row)
        drawn = self._rng.random(len(vectors))
        empty = 0, np.zeros(vectors.shape[1]), drawn[:0], vectors[:0]
        for key, rows in members.items():
            count, total, lots, sample = self._pairs.get(key, empty)
            lots, new = np.concatenate([lots, drawn[rows]]), vectors[rows]
            kept = np.argsort(lots)[: self._size]
            total = total + new.sum(axis=0, dtype=np.float64)
            sample = np.concatenate([sample, new])[kept]
            self._pairs[key] = count + len(rows), total, lots[kept], sample
            seen = self._words.get(key, []) + [words[row] for row in rows]
            self._words[key] = [seen[at] for at in kept]
        if len(self._pairs) > MAX_PAIRS:
            raise ShadowsError(
                f"The corpus has over {MAX_PAIRS:,} pairs of a gold and a predicted tag, so its "
                "column of tags holds something else. Set `column` under [errors]."
            )

    def result(self) -> Pairs:
        keys = sorted(self._pairs, key=lambda key: (-self._pairs[key][0], key[0] or "", key[1]))
        counts, totals, _, samples = zip(*(self._pairs[key] for key in keys), strict=True)
        return Pairs(
            counts=dict(zip(keys, counts, strict=True)),
            means=np.array(totals) / np.array(counts)[:, None],
            samples=np.concatenate(samples),
            ends=np.cumsum([len(sample) for sample in samples]),
            words=[list(map(folded, self._words[key])) for key in keys],
        )


@dataclass(frozen=True)
class MistakeTally:
    head: LinearHead
    sentences: int
    pairs: Pairs
    mistakes: Ledger
    doubts: TokenRows  # the least confident tokens without a gold tag, least first
    conventions: list[Convention]
    traits: dict[Pair, TraitCounts]  # without the conventions' tokens
    entities: Entities | None


def tally_corpus(
    sentences: Iterable[Sentence],
    model: TaggingModel,
    seed: int,
    chunk_tokens: int = CHUNK_TOKENS,
    *,
    ner: bool = False,
) -> MistakeTally:
    sums = _Sums(model.head, seed, ner)
    chunks = in_batches(sentences, chunk_tokens)
    mistakes = pack(sums.add(chunk, model.vectors(chunk)) for chunk in chunks)
    labels, entities = model.head.labels, sums.entities
    conventions = find_conventions(
        sums.uses, known_tags(labels), entities.same_span if entities else None
    )
    return MistakeTally(
        model.head,
        sums.sentences,
        sums.pairs.result(),
        mistakes,
        sums.doubts,
        conventions,
        count_traits(sums.uses, SetAside(conventions)),
        entities.result(labels) if entities else None,
    )


class _Sums:
    def __init__(self, head: LinearHead, seed: int, ner: bool) -> None:
        self.head, self.sentences, self.doubts = head, 0, TokenRows()
        self.pairs = PairCounter(head.dimensions, seed)
        self.uses: Uses = Counter()
        self.entities = EntityCounter() if ner else None
        self.labels = set(head.labels)
        self.coarse = [part_of_speech(label) for label in head.labels]
        self.wanted = cache(partial(labels_with, labels=head.labels))

    def add(self, chunk: list[Sentence], vectors: np.ndarray) -> TokenRows:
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
        words = [word for sentence in chunk for word in sentence.words]
        self.pairs.add(list(zip(gold, predicted, strict=True)), words, vectors)
        flags = [at == 0 for _, at in places], (confidence >= SURE).tolist()
        uses = zip(words, gold, predicted, *flags, strict=True)
        self.uses.update((w, tag, given, first, sure) for w, tag, given, first, sure in uses if tag)
        if self.entities:
            for start, end in pairwise(accumulate((len(s.words) for s in chunk), initial=0)):
                self.entities.add(gold[start:end], predicted[start:end])
        first = self.sentences + 1
        self.sentences += len(chunk)

        def listed(expected: dict[int, str]) -> TokenRows:
            rows = list(expected)
            tokens = [Token(chunk[places[row][0]], places[row][1]) for row in rows]
            return TokenRows(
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
    quote = token.quote(CONTEXT_WORDS)
    return f"{quote.before}⟦{quote.word}⟧{quote.after}"
