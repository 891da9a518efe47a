"""A new embedding, in which each word is described by how it excites each kernel."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.neighbours import nearest, top_indices, unit_rows
from conceptual_shadows.features.convolution.dataset import Part
from conceptual_shadows.features.convolution.network import BATCH_CELLS, Network, centred
from conceptual_shadows.features.convolution.tokens import UNKNOWN, is_word
from conceptual_shadows.features.convolution.training import KnownWords, Model

EXPORT_BYTES = 12_000_000
LONGEST_WORD = 24  # an array of text gives every word the room of the longest
LEANING_WORDS = 100  # at each end of the scale
PRIOR_COUNT = 50
NEIGHBOURS = 10
EXAMPLES, SHOWN_NEIGHBOURS = 3, 5


@dataclass(frozen=True)
class Neighbours:
    word: str
    leans_high: bool
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Regrouping:
    """Of the neighbours of strongly leaning words, the share that leans the same way."""

    words: int
    neighbours: int
    before: float
    after: float
    chance: float
    examples: list[Neighbours]


def export_size(model: Model) -> int:
    """As many words as make a small file."""
    return EXPORT_BYTES // (2 * len(model.network.weights) + 4 * LONGEST_WORD)


def transfer(
    model: Model, embeddings: Embeddings, more_words: Iterable[str], count: int
) -> Embeddings:
    """The model's own words, and then `more_words`, up to `count`."""
    network = model.network
    fitting = (w for w in chain(model.words, more_words) if len(w) <= LONGEST_WORD)
    words = list(dict.fromkeys(w for w in fitting if w in embeddings))[:count]
    positions = np.array([embeddings.positions[word] for word in words], np.intp)
    height = max(1, BATCH_CELLS // (len(network.centre) + network.width * len(network.weights)))
    blocks = np.array_split(positions, len(positions) // height + 1)
    vectors = np.concatenate(
        [_describe(network, centred(embeddings, block, network.centre)) for block in blocks]
    )
    vectors -= vectors.mean(axis=0)
    return Embeddings(f"{embeddings.name} through the kernels", words, vectors)


def regrouping(
    network: Network, lexicon: KnownWords, train: Part, embeddings: Embeddings
) -> Regrouping | None:
    """None if there are too few words to speak of neighbours."""
    count = min(LEANING_WORDS, len(lexicon.words) // 10)
    if count < EXAMPLES:
        return None
    leanings = _leanings(lexicon.words, train, embeddings)
    leanings[[not is_word(word) for word in lexicon.words]] = 0
    chosen = np.concatenate([top_indices(leanings, count), top_indices(-leanings, count)])
    described = _describe(network, lexicon.vectors)
    before, after = (
        _neighbours(chosen, units)
        for units in (lexicon.units, unit_rows(described - described.mean(axis=0)))
    )
    high = leanings > 0

    def names(rows: np.ndarray) -> list[str]:
        return [lexicon.words[row] for row in rows[:SHOWN_NEIGHBOURS]]

    examples = [
        Neighbours(lexicon.words[chosen[at]], at < count, names(before[at]), names(after[at]))
        for at in [*range(EXAMPLES), *range(count, count + EXAMPLES)]
    ]
    agreements = [float(np.mean(high[rows] == high[chosen, None])) for rows in (before, after)]
    chance = float(np.where(high[chosen], high.mean(), 1 - high.mean()).mean())
    return Regrouping(len(chosen), NEIGHBOURS, agreements[0], agreements[1], chance, examples)


def _describe(network: Network, vectors: np.ndarray) -> np.ndarray:
    """Each kernel's response to the word alone, in the column that suits it best."""
    return network.responses(vectors).max(axis=1)


def _neighbours(chosen: np.ndarray, units: np.ndarray) -> np.ndarray:
    rows = nearest(units[chosen], units, NEIGHBOURS + 1)[0]
    return np.array(
        [found[found != own][:NEIGHBOURS] for own, found in zip(chosen, rows, strict=True)]
    )


def _leanings(words: list[str], train: Part, embeddings: Embeddings) -> np.ndarray:
    """How far the texts with each word score from the mean, discounted for rare words."""
    texts, known = train.texts, train.texts.positions != UNKNOWN
    surplus = np.repeat(train.targets - train.targets.mean(), texts.lengths)
    totals, counts = (
        np.bincount(texts.positions[known], values[known], len(embeddings))
        for values in (np.bincount(texts.tokens, surplus, len(texts.words)), texts.counts())
    )
    positions = [embeddings.positions[word] for word in words]
    return totals[positions] / (counts[positions] + PRIOR_COUNT)
