"""The distinct words of each label, with their reduced vectors, and how typical each word is."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.analysis.pos.tally import Tally, is_showable
from conceptual_shadows.analysis.records import BULK

MIN_TOKENS = 5  # the mean of fewer says more about one sentence than about the word
SHOWN_WORDS = 5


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
class Typicality:
    """A tag's frequent words, by the cosine of their mean reduced vector with its prototype."""

    tag: str
    prototype: np.ndarray
    ranked_words: int
    median_cosine: float
    most: list[TypicalWord]
    least: list[TypicalWord]
    ranking: dict[str, list] = field(metadata=BULK)


def tagged_words(tally: Tally) -> TaggedWords:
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


def typicality(tag: str, chosen: np.ndarray, tagged: TaggedWords) -> Typicality | None:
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
    return Typicality(
        tag=tag,
        prototype=prototype,
        ranked_words=len(words),
        median_cosine=float(np.median(cosines)),
        most=shown[:count],
        least=shown[::-1][:count],
        ranking={name: [getattr(e, name) for e in ranked] for name in ("word", "tokens", "cosine")},
    )
