"""Reading a model: a prediction as its spans, and a kernel as words, shadows and phrases."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.neighbours import nearest, top_indices
from conceptual_shadows.core.rankings import RankedWord
from conceptual_shadows.core.records import BULK
from conceptual_shadows.features.convolution.network import (
    SILENT,
    Batch,
    Network,
    centred,
    read,
    sigmoid,
)
from conceptual_shadows.features.convolution.tokens import UNKNOWN, Texts, encode, phrase, tokenize
from conceptual_shadows.features.convolution.training import KnownWords, Model

NEAREST_WORDS = 3
PHRASES = 5


@dataclass(frozen=True)
class Span:
    text: str
    start: int  # in tokens, as the bounds of a slice
    stop: int
    share: float  # of the logit
    kernels: int  # how many have their maximum here
    kernel: int  # the one that pushes hardest in the direction of `share`
    kernel_share: float


@dataclass(frozen=True)
class TextExplanation:
    """`bias` plus the shares of all `spans` is `logit`."""

    words: list[str]
    spaces: list[bool]
    unknown: list[str]
    score: float  # in the data's own units; for two labels, the probability of the second
    label: str | None
    logit: float
    bias: float
    spans: list[Span]  # strongest first


def explain(model: Model, embeddings: Embeddings, text: str) -> TextExplanation:
    network = model.network
    sentence, encoded = tokenize(text, embeddings), encode([text], embeddings)
    distinct = centred(embeddings, encoded.positions, network.centre)
    (peaks,), (ends,) = network.peaks(Batch(distinct, encoded.tokens.astype(int), encoded.starts))
    shares = peaks * network.weights.astype(np.float64)
    winners: dict[tuple[int, int], list[int]] = {}
    for kernel in np.flatnonzero(ends != SILENT).tolist():
        bounds = network.window(int(ends[kernel]), len(sentence.words))
        winners.setdefault(bounds, []).append(kernel)
    spans = []
    for (start, stop), kernels in winners.items():
        share = float(shares[kernels].sum())
        lead = kernels[int(np.argmax(shares[kernels] * np.sign(share)))]
        words = phrase(sentence, start, stop)
        spans.append(Span(words, start, stop, share, len(kernels), lead, float(shares[lead])))
    logit = float(network.logits(peaks))
    return TextExplanation(
        words=sentence.words,
        spaces=sentence.spaces,
        unknown=[encoded.words[at] for at in np.flatnonzero(encoded.positions == UNKNOWN)],
        score=float(model.scale.from_unit(sigmoid(logit))),
        label=model.scale.label(float(sigmoid(logit))),
        logit=logit,
        bias=network.bias,
        spans=sorted(spans, key=lambda span: -abs(span.share)),
    )


@dataclass(frozen=True)
class Kernel:
    number: int
    weight: float
    influence: float  # its share of the logit's variance
    columns: list[list[RankedWord]]  # each column's nearest words, with their cosines
    phrases: list[RankedWord]  # with their part of the logit
    shadows: dict[str, np.ndarray] = field(metadata=BULK, repr=False)  # columns x pixels, by basis


def describe_kernels(
    network: Network,
    lexicon: KnownWords,
    texts: Texts,
    embeddings: Embeddings,
    bases: Mapping[str, Basis],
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
    encoded = {name: basis.encode_weights(by_kernel) for name, basis in bases.items()}
    kernels = []
    for k, weight in enumerate(network.weights.tolist()):
        own = columns[k * network.width : (k + 1) * network.width]
        phrases = _phrases(network, texts, peaks[:, k], ends[:, k])
        shown = [replace(phrase, value=phrase.value * weight) for phrase in phrases]
        shadows = {name: values[k] for name, values in encoded.items()}
        kernels.append(Kernel(k, weight, float(influences[k]), own, shown, shadows))
    return sorted(kernels, key=lambda kernel: -np.sign(kernel.weight) * (1 + kernel.influence))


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
