"""Does order matter? The model beside controls that know less about it, on the same test texts."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.convolution.dataset import Dataset, Part, Scale
from conceptual_shadows.features.convolution.network import Network, predict, sigmoid
from conceptual_shadows.features.convolution.tokens import Texts
from conceptual_shadows.features.convolution.training import Recipe, fit

SMOOTHINGS = (0.1, 0.3, 1.0)
INVERSE_PENALTIES = (1.0, 10.0, 100.0)
RIDGE_PENALTIES = (10.0, 3.0, 1.0, 0.3, 0.1)
MAX_PAIRS = 1 << 20  # the most frequent ones
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Candidate:
    method: str  # "bayes", "logistic" or "ridge"
    setting: float
    pairs: bool  # whether pairs of neighbouring words are features too
    validation_loss: float


@dataclass(frozen=True)
class Baseline:
    chosen: Candidate
    candidates: list[Candidate]


def best_baseline(dataset: Dataset, test_fold: int = 0) -> tuple[Baseline, np.ndarray]:
    """The candidate with the least validation loss, and its scores for the test texts."""
    from sklearn.exceptions import ConvergenceWarning

    train, validation, test = dataset.split(test_fold)
    loss = partial(losses, dataset.scale)
    tried: list[tuple[Candidate, np.ndarray]] = []
    for pairs in (False, True):
        learn, choose, final = tfidf([train.texts, validation.texts, test.texts], pairs)
        for method, setting, model in _models(dataset.scale.binary):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(learn, train.targets.astype(np.float32))
            measured = float(loss(_baseline_scores(model, choose), validation.targets).mean())
            tried.append(
                (Candidate(method, setting, pairs, measured), _baseline_scores(model, final))
            )
        del learn
    chosen, scores = min(tried, key=lambda pair: pair[0].validation_loss)
    return Baseline(chosen, [candidate for candidate, _ in tried]), scores


def tfidf(parts: list[Texts], pairs: bool) -> list[Any]:
    """A matrix for each part, over the features of the first.

    Counting the token numbers directly takes a fraction of the memory that strings would.
    """
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import TfidfTransformer

    numbers: dict[str, int] = {}
    folded = np.array([numbers.setdefault(w.lower(), len(numbers)) for w in parts[0].words])
    known, frequencies = np.unique(_features(parts[0], folded, pairs)[0], return_counts=True)
    frequencies[known < len(folded)] = frequencies.max()  # single words always stay
    known = np.sort(known[np.argsort(-frequencies, kind="stable")[: len(folded) + MAX_PAIRS]])

    def count(texts: Texts) -> Any:
        features, starts = _features(texts, folded, pairs)
        columns = np.searchsorted(known, features).clip(max=len(known) - 1).astype(np.int32)
        seen = (known[columns] == features).astype(np.float32)
        matrix = csr_matrix((seen, columns, starts), shape=(len(texts), len(known)))
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    counts = list(map(count, parts))
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts[0])
    return [weighting.transform(matrix, copy=False) for matrix in counts]


def _features(texts: Texts, folded: np.ndarray, pairs: bool) -> tuple[np.ndarray, np.ndarray]:
    """A number for each word, and for each word with the one before it; and the texts' starts."""
    words = folded[texts.tokens]
    if not pairs:
        return words, texts.starts
    features = np.repeat(words, 2)
    features[3::2] += (words[:-1] + 1) * len(folded)
    firsts = texts.starts[:-1][texts.lengths > 0]
    features[2 * firsts + 1] = words[firsts] + (len(folded) + 1) * len(folded)  # after no word
    return features, 2 * texts.starts


def _models(binary: bool) -> Iterator[tuple[str, float, Any]]:
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.naive_bayes import MultinomialNB

    if binary:
        for smoothing in SMOOTHINGS:
            yield "bayes", smoothing, MultinomialNB(alpha=smoothing)
        has_alpha = "alpha" in LogisticRegression().get_params()  # it replaces C from 1.10 on
        for c in INVERSE_PENALTIES:
            strength = {"alpha": 1 / c} if has_alpha else {"C": c}
            yield "logistic", c, LogisticRegression(**strength, solver="newton-cg", tol=1e-4)
    else:
        for penalty in RIDGE_PENALTIES:
            yield "ridge", penalty, Ridge(penalty, solver="sparse_cg", tol=1e-3, copy_X=False)


def _baseline_scores(model: Any, features: Any) -> np.ndarray:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)[:, 1].astype(np.float64)
    return model.predict(features).clip(0, 1).astype(np.float64)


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
    network: Network,
    dataset: Dataset,
    embeddings: Embeddings,
    counted: tuple[Baseline, np.ndarray],
    recipe: Recipe,
    seed: int,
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
    baseline, tfidf = counted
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
