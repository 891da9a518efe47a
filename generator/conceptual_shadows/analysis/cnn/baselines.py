"""The strongest TF-IDF model that the validation texts can choose."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptual_shadows.analysis.cnn.dataset import Part
from conceptual_shadows.analysis.cnn.tokens import Texts

SMOOTHINGS = (0.1, 0.3, 1.0)
INVERSE_PENALTIES = (1.0, 10.0, 100.0)
RIDGE_PENALTIES = (10.0, 3.0, 1.0, 0.3, 0.1)
MAX_PAIRS = 1 << 20  # the most frequent ones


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


def best_baseline(
    train: Part,
    validation: Part,
    test: Texts,
    binary: bool,
    loss: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> tuple[Baseline, np.ndarray]:
    """The candidate with the least validation loss, and its scores for the test texts."""
    from sklearn.exceptions import ConvergenceWarning

    tried: list[tuple[Candidate, np.ndarray]] = []
    for pairs in (False, True):
        learn, choose, final = tfidf([train.texts, validation.texts, test], pairs)
        for method, setting, model in _models(binary):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(learn, train.targets.astype(np.float32))
            measured = float(loss(_scores(model, choose), validation.targets).mean())
            tried.append((Candidate(method, setting, pairs, measured), _scores(model, final)))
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
        for c in INVERSE_PENALTIES:
            yield "logistic", c, LogisticRegression(C=c, solver="newton-cg", tol=1e-4)
    else:
        for penalty in RIDGE_PENALTIES:
            yield "ridge", penalty, Ridge(penalty, solver="sparse_cg", tol=1e-3, copy_X=False)


def _scores(model: Any, features: Any) -> np.ndarray:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)[:, 1].astype(np.float64)
    return model.predict(features).clip(0, 1).astype(np.float64)
