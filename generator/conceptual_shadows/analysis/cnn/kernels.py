"""Reading kernels: as their nearest words, as shadows, and by the phrases that fire them."""

from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.analysis.cnn.model import Lexicon
from conceptual_shadows.analysis.cnn.network import Network, read
from conceptual_shadows.analysis.cnn.tokens import Texts
from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.neighbours import nearest, top_indices
from conceptual_shadows.analysis.rankings import RankedWord
from conceptual_shadows.analysis.records import BULK

NEAREST_WORDS = 3
PHRASES = 5


@dataclass(frozen=True)
class Kernel:
    number: int
    weight: float
    influence: float  # its share of the logit's variance
    columns: list[list[RankedWord]]  # each column's nearest words, with their cosines
    vectors: np.ndarray = field(metadata=BULK, repr=False)  # columns x dimensions
    phrases: list[RankedWord] = field(default_factory=list)  # with their part of the logit


def describe_kernels(
    network: Network, lexicon: Lexicon, texts: Texts, embeddings: Embeddings
) -> list[Kernel]:
    """Every kernel, from the most positive to the most negative on these texts."""
    peaks, ends = map(np.concatenate, zip(*read(network, texts, embeddings), strict=True))
    # A large weight alone says little: a kernel that fires alike on every text changes nothing.
    shares = (peaks - peaks.mean(axis=0)) * network.weights
    logits = shares.sum(axis=1)
    influences = logits @ shares / (logits @ logits or 1)
    by_kernel = network.kernels.transpose(1, 0, 2)
    rows, cosines = nearest(
        by_kernel.reshape(-1, len(network.centre)), lexicon.units, NEAREST_WORDS
    )
    columns = [
        [RankedWord(lexicon.words[row], float(c)) for row, c in zip(*column, strict=True)]
        for column in zip(rows, cosines, strict=True)
    ]
    kernels = []
    for k, weight in enumerate(network.weights.tolist()):
        own = columns[k * network.width : (k + 1) * network.width]
        phrases = _phrases(network, texts, peaks[:, k], ends[:, k])
        shown = [replace(phrase, value=phrase.value * weight) for phrase in phrases]
        kernels.append(Kernel(k, weight, float(influences[k]), own, by_kernel[k], shown))
    return sorted(kernels, key=lambda kernel: -np.sign(kernel.weight) * (1 + kernel.influence))


def axis_weights(kernels: list[Kernel], unmixing: np.ndarray) -> list[np.ndarray]:
    """Each column's weight on each readable axis.

    A column's response is a dot product with a word. Changing its basis by the inverse of the
    words' keeps that true, so in either basis a column's shadow can be laid over a word's.
    """
    mixing = np.linalg.pinv(unmixing)
    return [kernel.vectors @ mixing for kernel in kernels]


def _phrases(
    network: Network, texts: Texts, peaks: np.ndarray, ends: np.ndarray
) -> list[RankedWord]:
    found: dict[str, RankedWord] = {}
    for row in top_indices(peaks, 20 * PHRASES):
        if peaks[row] <= 0 or len(found) == PHRASES:
            break
        tokens = texts.tokens[texts.starts[row] : texts.starts[row + 1]]
        start, stop = network.window(int(ends[row]), len(tokens))
        phrase = " ".join(texts.words[token][:40] for token in tokens[start:stop])
        found.setdefault(phrase.casefold(), RankedWord(phrase, float(peaks[row])))
    return list(found.values())
