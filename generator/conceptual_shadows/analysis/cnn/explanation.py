"""A prediction taken apart: each kernel's part of the logit belongs to the span that it won."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.cnn.model import Model
from conceptual_shadows.analysis.cnn.network import SILENT, Batch, centred, sigmoid
from conceptual_shadows.analysis.cnn.tokens import UNKNOWN, encode, phrase, tokenize
from conceptual_shadows.analysis.embeddings import Embeddings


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
class Explanation:
    """`bias` plus the shares of all `spans` is `logit`."""

    words: list[str]
    spaces: list[bool]
    unknown: list[str]
    score: float  # in the data's own units; for two labels, the probability of the second
    label: str | None
    logit: float
    bias: float
    spans: list[Span]  # strongest first


def explain(model: Model, embeddings: Embeddings, text: str) -> Explanation:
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
    return Explanation(
        words=sentence.words,
        spaces=sentence.spaces,
        unknown=[encoded.words[at] for at in np.flatnonzero(encoded.positions == UNKNOWN)],
        score=float(model.scale.from_unit(sigmoid(logit))),
        label=model.scale.label(float(sigmoid(logit))),
        logit=logit,
        bias=network.bias,
        spans=sorted(spans, key=lambda span: -abs(span.share)),
    )
