"""What the report shows of a trained model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.records import BULK
from conceptual_shadows.features.convolution.comparison import Comparison, losses
from conceptual_shadows.features.convolution.dataset import Dataset, DataSummary, Part, Scale
from conceptual_shadows.features.convolution.dreams import Dream
from conceptual_shadows.features.convolution.network import predict, sigmoid
from conceptual_shadows.features.convolution.reading import (
    Kernel,
    TextExplanation,
    describe_kernels,
    explain,
)
from conceptual_shadows.features.convolution.tokens import phrase, tokenize
from conceptual_shadows.features.convolution.training import History, Model, known_words
from conceptual_shadows.features.convolution.transfer import Regrouping, regrouping

GALLERY = 3  # kernels at each end
PAGE_CELLS = 150_000  # pixels of shadows that keep a page light
SURVEYED_TOKENS, SURVEYED_CELLS = 250_000, 1 << 24
EXAMPLES = 3
SHOWN_SPANS = 6
READABLE_TOKENS = 40
DREAMS = 4
DREAM_TOKENS = (6, 16)


@dataclass(frozen=True)
class Prediction:
    explanation: TextExplanation
    truth: float  # in the units of the explanation's score
    true_label: str | None


@dataclass(frozen=True)
class Predictions:
    high: list[Prediction]  # among the texts that it gets right
    low: list[Prediction]
    mistakes: list[Prediction]  # the most confident
    shown_spans: int
    kernels: list[Kernel]  # those that lead the shown spans
    with_shadows: bool


@dataclass(frozen=True)
class Downloads:
    """Files that hold word vectors, as arrays of bytes."""

    words: int
    embedding: np.ndarray = field(metadata=BULK, repr=False)
    model: np.ndarray = field(metadata=BULK, repr=False)


@dataclass(frozen=True)
class ModelReading:
    lexicon_words: int
    surveyed_texts: int
    positive: list[Kernel]
    negative: list[Kernel]
    predictions: Predictions | None  # none where the texts are private
    dreams: list[Dream]
    regrouping: Regrouping | None
    all_kernels: list[Kernel] = field(metadata=BULK, repr=False)  # without shadows


@dataclass(frozen=True)
class CnnStudy:
    accuracy: float
    baseline_accuracy: float
    kernels: int
    width: int
    data: DataSummary
    scale: Scale
    history: History
    comparison: Comparison
    reading: ModelReading
    downloads: Downloads | None


def read_model(
    model: Model,
    dataset: Dataset,
    embeddings: Embeddings,
    bases: Mapping[str, Basis],
    dreams: list[Dream],
) -> ModelReading:
    network, lexicon = model.network, known_words(model, embeddings)
    train, _, test = dataset.split()
    stride = 1 + max(
        len(train.texts.tokens) // SURVEYED_TOKENS,
        len(train.texts) * len(network.weights) // SURVEYED_CELLS,
    )
    surveyed = train.texts.select(np.arange(0, len(train.texts), stride))
    kernels = describe_kernels(network, lexicon, surveyed, embeddings, bases)
    positive, negative = _gallery(kernels)
    scores = sigmoid(predict(network, test.texts, embeddings))
    return ModelReading(
        lexicon_words=len(lexicon.words),
        surveyed_texts=len(surveyed),
        positive=positive,
        negative=negative,
        predictions=_predictions(model, embeddings, kernels, dataset.test_texts, test, scores),
        dreams=dreams,
        regrouping=regrouping(network, lexicon, train, embeddings),
        all_kernels=[replace(kernel, shadows={}) for kernel in kernels],
    )


def _gallery(kernels: list[Kernel]) -> tuple[list[Kernel], list[Kernel]]:
    cells = 4 * kernels[0].shadows["raw"].size  # for two ends and two bases
    count = int(np.clip(PAGE_CELLS // cells, 1, GALLERY))
    return (
        [kernel for kernel in kernels[:count] if kernel.weight > 0],
        [kernel for kernel in kernels[::-1][:count] if kernel.weight < 0],
    )


def _predictions(
    model: Model,
    embeddings: Embeddings,
    kernels: list[Kernel],
    written: list[str],
    test: Part,
    scores: np.ndarray,
) -> Predictions:
    scale, lengths = model.scale, test.texts.lengths
    readable = np.flatnonzero(lengths <= max(READABLE_TOKENS, np.median(lengths)))
    rows = readable[np.unique(test.groups[readable], return_index=True)[1]]
    loss = losses(scale, scores, test.targets)
    wrong = loss[rows] > (0 if scale.binary else np.median(loss[rows]))
    right = rows[~wrong][np.argsort(scores[rows[~wrong]], kind="stable")]
    worst = rows[wrong][np.argsort(-np.abs(scores - test.targets)[rows[wrong]], kind="stable")]
    count = min(EXAMPLES, len(right) // 2)

    def explained(chosen: np.ndarray) -> list[Prediction]:
        return [
            Prediction(
                explain(model, embeddings, written[row]),
                float(scale.from_unit(test.targets[row])),
                scale.label(test.targets[row]),
            )
            for row in chosen
        ]

    high, low, mistakes = map(explained, (right[::-1][:count], right[:count], worst[:EXAMPLES]))
    spans = (p.explanation.spans[:SHOWN_SPANS] for p in high + low + mistakes)
    leading = {span.kernel for shown in spans for span in shown}
    cards = sorted((k for k in kernels if k.number in leading), key=lambda k: k.number)
    light = sum(card.shadows["raw"].size for card in cards) <= PAGE_CELLS
    return Predictions(high, low, mistakes, SHOWN_SPANS, cards, light)


def dream_texts(model: Model, dataset: Dataset, embeddings: Embeddings) -> list[str]:
    """Short test texts from both ends of the scale, or the openings of long ones."""
    written, test = dataset.test_texts, dataset.split()[2]
    scores = sigmoid(predict(model.network, test.texts, embeddings))
    shortest, longest = DREAM_TOKENS
    lengths = test.texts.lengths
    rows = np.flatnonzero((lengths >= shortest) & (lengths <= longest))
    if len(rows) < 5 * DREAMS:
        rows = np.arange(len(written))
    ranked = rows[np.argsort(scores[rows], kind="stable")]
    chosen: list[str] = []
    for end in (ranked[::-1], ranked):
        openings = (phrase(tokenize(written[row], embeddings), 0, longest) for row in end[:20])
        fresh = dict.fromkeys(t for t in openings if t not in chosen and not is_explicit(t))
        chosen += list(fresh)[: DREAMS // 2]
    return chosen
