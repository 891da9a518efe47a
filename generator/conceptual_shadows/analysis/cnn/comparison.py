"""Does order matter? The model beside controls that know less about it, on the same test texts."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from conceptual_shadows.analysis.cnn.baselines import Baseline, best_baseline
from conceptual_shadows.analysis.cnn.dataset import Dataset, Part
from conceptual_shadows.analysis.cnn.network import Network, predict, sigmoid
from conceptual_shadows.analysis.cnn.scores import Scale
from conceptual_shadows.analysis.cnn.training import Recipe, fit
from conceptual_shadows.analysis.embeddings import Embeddings

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Gain:
    """How much less loss the model has than a control, with its paired interval."""

    mean: float
    low: float
    high: float
    verdict: str  # of the model: "better", "worse" or "level"


@dataclass(frozen=True)
class Performance:
    accuracy: float  # for graded scores: the share put on the right side of the training mean
    loss: float  # the share of mistakes; for graded scores, the mean error in their own units
    correlation: float | None
    gain: Gain


@dataclass(frozen=True)
class Comparison:
    model: Performance
    tfidf: Performance
    width_one: Performance | None  # None if the model is itself one word wide
    shuffled: Performance | None
    constant: Performance
    baseline: Baseline
    threshold: float  # what `accuracy` divides the texts at, in the score's own units


def compare(
    network: Network, dataset: Dataset, embeddings: Embeddings, recipe: Recipe, seed: int
) -> Comparison:
    train, validation, test = dataset.split()
    scale = dataset.scale
    threshold = 0.5 if scale.binary else float(train.targets.mean())
    scores = sigmoid(predict(network, test.texts, embeddings))
    judge = partial(_judge, model_scores=scores, test=test, scale=scale, threshold=threshold)
    width_one = shuffled = None
    if network.width > 1:
        narrow, _ = fit(train, validation, embeddings, replace(recipe, width=1), seed)
        width_one = judge(sigmoid(predict(narrow, test.texts, embeddings)))
        jumbled = test.texts.shuffled(np.random.default_rng(seed))
        shuffled = judge(sigmoid(predict(network, jumbled, embeddings)))
    loss = partial(losses, scale)
    baseline, tfidf = best_baseline(train, validation, test.texts, scale.binary, loss)
    constant = judge(np.full(len(scores), np.median(train.targets)))
    own_units = float(scale.from_unit(threshold))
    return Comparison(
        judge(scores), judge(tfidf), width_one, shuffled, constant, baseline, own_units
    )


def losses(scale: Scale, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each text: 1 if its label is wrong, or the distance from its graded score."""
    if scale.binary:
        return ((scores > 0.5) != (targets > 0.5)).astype(np.float64)
    return np.abs(scale.from_unit(scores) - scale.from_unit(targets))


def paired_gain(differences: np.ndarray, groups: np.ndarray) -> Gain:
    """Student's interval for a mean. Repeats of a text are not independent, so they count once."""
    from scipy.special import stdtrit

    mean = float(differences.mean())
    residuals = np.bincount(np.unique(groups, return_inverse=True)[1], differences - mean)
    count = len(residuals)
    error = np.sqrt(residuals @ residuals * count / (count - 1)) / len(differences)
    margin = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * error)
    verdict = "level" if abs(mean) <= margin else "better" if mean > 0 else "worse"
    return Gain(mean, mean - margin, mean + margin, verdict)


def _judge(
    scores: np.ndarray, model_scores: np.ndarray, test: Part, scale: Scale, threshold: float
) -> Performance:
    loss = losses(scale, scores, test.targets)
    varies = np.ptp(scores) > 1e-9 and np.ptp(test.targets) > 0
    return Performance(
        accuracy=float(np.mean((scores > threshold) == (test.targets > threshold))),
        loss=float(loss.mean()),
        correlation=float(np.corrcoef(scores, test.targets)[0, 1]) if varies else None,
        gain=paired_gain(loss - losses(scale, model_scores, test.targets), test.groups),
    )
