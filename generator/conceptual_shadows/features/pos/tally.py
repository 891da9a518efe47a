"""Sums over a corpus's tokens and words. Chunks add up, so any corpus streams through."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import Moments
from conceptual_shadows.core.texts import is_punctuation
from conceptual_shadows.features.pos.occlusion import occlude_rows

CONFIDENT = 0.99
THRESHOLD = 0.5
PARTICLES = ("TO", "POS", "RP")  # the Penn Treebank tags that the paper leaves out
MIN_TOKENS = 5  # the mean of fewer says more about one sentence than about the word
SHOWN_WORDS = 5


class TagTally:
    """Its size follows the number of labels and of distinct words, never that of the tokens."""

    def __init__(self, head: LinearHead) -> None:
        from scipy.sparse import csr_array

        labels, width = head.weights.shape
        self.head = head
        self.left_out = list(PARTICLES) if set(PARTICLES) <= set(head.labels) else []
        self.read = 0
        # Over the counted tokens:
        self.tokens = np.zeros(labels, np.int64)
        self.total, self.gram = np.zeros(width), np.zeros((width, width))
        # Over the confident ones:
        self.survivals = np.zeros((labels, width), np.int64)
        self.sizes = np.zeros((labels, width + 1), np.int64)  # by the number of survivors
        self.rises = np.zeros(2, np.int64)  # after the best first removal, and an arbitrary one
        self.words: Counter[tuple[int, str]] = Counter()  # by label and word
        self.word_sums = csr_array((0, width))  # of reduced vectors, in the order of `words`
        self.specimens: dict[tuple[int, int], tuple[str, np.ndarray]] = {}  # by label and size
        self._rows: dict[tuple[int, str], int] = {}

    def add(self, words: Sequence[str], vectors: np.ndarray) -> None:
        probabilities = self.head.probabilities(vectors)
        labels = probabilities.argmax(axis=1)
        counted = ~np.fromiter(map(is_punctuation, words), bool, len(words))
        counted &= ~np.isin(self.head.labels, self.left_out)[labels]
        self.read += len(words)
        self.tokens += np.bincount(labels[counted], minlength=len(self.tokens))
        values = vectors[counted].astype(np.float64)
        self.total += values.sum(axis=0)
        self.gram += values.T @ values
        sure = np.flatnonzero(counted & (probabilities.max(axis=1) > CONFIDENT))
        self._occlude([words[row] for row in sure.tolist()], vectors[sure], labels[sure])

    def moments(self) -> Moments:
        count = int(self.tokens.sum())
        mean = self.total / count
        covariance = self.gram / count - np.outer(mean, mean)
        np.fill_diagonal(covariance, covariance.diagonal().clip(0))
        return Moments(count, mean, covariance)

    def _occlude(self, words: list[str], vectors: np.ndarray, labels: np.ndarray) -> None:
        from scipy.sparse import csr_array

        kept, firsts = occlude_rows(vectors, self.head, THRESHOLD)
        # The control for the best first removal: token n loses dimension n, round and round.
        arbitrary = (np.arange(len(vectors)) + self.sizes.sum()) % self.head.dimensions
        self.rises += _count_rises(self.head, vectors, labels, [firsts, arbitrary])
        sizes = kept.sum(axis=1)
        tokens, dimensions = np.nonzero(kept)
        np.add.at(self.sizes, (labels, sizes), 1)
        np.add.at(self.survivals, (labels[tokens], dimensions), 1)
        keys = list(zip(labels.tolist(), map(str, words), strict=True))
        self.words.update(keys)
        rows = np.array([self._rows.setdefault(key, len(self._rows)) for key in keys], np.intp)
        self.word_sums.resize((len(self._rows), kept.shape[1]))
        cells = (rows[tokens], dimensions)
        self.word_sums += csr_array((vectors[kept].astype(float), cells), self.word_sums.shape)
        for row, ((label, word), size) in enumerate(zip(keys, sizes.tolist(), strict=True)):
            if (label, size) not in self.specimens and is_showable(word):
                self.specimens[label, size] = word, vectors[row].copy()


def _count_rises(
    head: LinearHead, vectors: np.ndarray, labels: np.ndarray, removals: list[np.ndarray]
) -> list[int]:
    """For each way to zero one dimension per token: in how many tokens the label's odds rise."""
    rows, odds = np.arange(len(vectors)), head.logits(vectors)
    odds[rows, labels] = -np.inf
    odds -= odds.max(axis=1, keepdims=True)
    weights, counts = np.ascontiguousarray(head.weights.T, np.float64), []
    before = np.exp(odds).sum(axis=1)
    for dimensions in removals:
        changes = weights[dimensions, labels, None] - weights[dimensions]
        changes *= vectors[rows, dimensions, None]
        changes += odds
        with np.errstate(over="ignore"):
            counts.append(int((np.exp(changes, out=changes).sum(axis=1) < before).sum()))
    return counts


def is_showable(word: str) -> bool:
    """Whether a word can stand for its tag in a figure."""
    return any(map(str.isalpha, word)) and not is_explicit(word)


@dataclass(frozen=True, eq=False)
class TaggedWords:
    """One row for each word under each label. The sums of its reduced vectors are sparse cells."""

    words: list[str]
    labels: np.ndarray
    tokens: np.ndarray
    rows: np.ndarray
    dimensions: np.ndarray
    sums: np.ndarray
    width: int

    def frequencies(self, chosen: np.ndarray) -> Counter[str]:
        """The words under the chosen labels."""
        counts: Counter[str] = Counter()
        for row in np.flatnonzero(chosen[self.labels]).tolist():
            counts[self.words[row]] += int(self.tokens[row])
        return counts

    def total(self, chosen: np.ndarray) -> np.ndarray:
        cells = chosen[self.labels][self.rows]
        return np.bincount(self.dimensions[cells], self.sums[cells], self.width)

    def totals(self, chosen: np.ndarray, words: list[str]) -> np.ndarray:
        """The same for each of these words."""
        place_of = {word: place for place, word in enumerate(words)}
        places = np.array([place_of.get(word, -1) for word in self.words], np.intp)
        places = np.where(chosen[self.labels], places, -1)[self.rows]
        totals, cells = np.zeros((len(words), self.width)), places >= 0
        np.add.at(totals, (places[cells], self.dimensions[cells]), self.sums[cells])
        return totals


@dataclass(frozen=True)
class TypicalWord:
    word: str
    tokens: int
    cosine: float
    shadow: np.ndarray  # the mean of its reduced vectors


@dataclass(frozen=True)
class TagTypicality:
    """A tag's frequent words, by the cosine of their mean reduced vector with its prototype."""

    tag: str
    prototype: np.ndarray
    ranked_words: int
    median_cosine: float
    most: list[TypicalWord]
    least: list[TypicalWord]
    ranking: dict[str, list] = field(metadata=BULK)


def tagged_words(tally: TagTally) -> TaggedWords:
    cells = tally.word_sums.tocoo()
    return TaggedWords(
        words=[word for _, word in tally.words],
        labels=np.array([label for label, _ in tally.words], np.intp),
        tokens=np.array(list(tally.words.values()), np.int64),
        rows=cells.row,
        dimensions=cells.col,
        sums=cells.data,
        width=tally.head.dimensions,
    )


def typicality(tag: str, chosen: np.ndarray, tagged: TaggedWords) -> TagTypicality | None:
    """None if fewer than two of the tag's words are frequent enough."""
    frequencies = tagged.frequencies(chosen)
    words = [word for word, tokens in frequencies.most_common() if tokens >= MIN_TOKENS]
    if sum(map(is_showable, words)) < 2:
        return None
    prototype = tagged.total(chosen) / frequencies.total()
    tokens = [frequencies[word] for word in words]
    means = tagged.totals(chosen, words) / np.array(tokens)[:, None]
    norms = np.linalg.norm(means, axis=1) * np.linalg.norm(prototype)
    cosines = np.divide(means @ prototype, norms, out=np.zeros(len(words)), where=norms > 0)
    ranked = [
        TypicalWord(words[at], tokens[at], float(cosines[at]), means[at])
        for at in np.argsort(-cosines, kind="stable")
    ]
    shown = [entry for entry in ranked if is_showable(entry.word)]
    count = min(SHOWN_WORDS, len(shown) // 2)
    return TagTypicality(
        tag=tag,
        prototype=prototype,
        ranked_words=len(words),
        median_cosine=float(np.median(cosines)),
        most=shown[:count],
        least=shown[::-1][:count],
        ranking={name: [getattr(e, name) for e in ranked] for name in ("word", "tokens", "cosine")},
    )
