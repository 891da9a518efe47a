"""How well a concept's best pixels recognise words that had no part in choosing them."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.statistics import auc, rank_scores, standardised

FOLDS = 5
SIZES = (1, 3, 10)
MOST_MEMBERS, MOST_OTHERS, MOST_RATED = 1000, 1500, 10_000


@dataclass(frozen=True)
class Recognition:
    """The chance that a member outscores another word; for ratings, Spearman's correlation."""

    one: float
    three: float
    ten: float
    all: float


class Discriminant:
    """Linear discriminants on the vocabulary's correlations, which owe nothing to any label."""

    def __init__(self, correlation: np.ndarray, std: np.ndarray, words: int) -> None:
        shrinkage = np.float32(max(0.01, len(correlation) / words))
        np.fill_diagonal(correlation, 1 + shrinkage)
        self.correlation, self.inverse, self.std = correlation, np.linalg.inv(correlation), std

    def test(self, members: np.ndarray, others: np.ndarray) -> Recognition:
        """Both in random order."""
        folds = min(FOLDS, len(members), len(others))
        parts = [[side[fold::folds] for fold in range(folds)] for side in (members, others)]
        effects = (_means_without_each(parts[0]) - _means_without_each(parts[1])) / self.std
        whole = effects.astype(np.float32) @ self.inverse
        results = []
        for effect, everything, inside, outside in zip(effects, whole, *parts, strict=True):
            weights = np.zeros((len(SIZES) + 1, len(effect)))
            for row, size in enumerate(SIZES):
                best = top_indices(np.abs(effect), size)
                weights[row, best] = np.linalg.solve(
                    self.correlation[np.ix_(best, best)], effect[best]
                )
            weights[-1] = everything
            scaled = (weights / self.std).astype(np.float32)
            scores = np.concatenate([scaled @ inside.T, scaled @ outside.T], axis=1)
            results.append(auc(scores, np.arange(scores.shape[1])[None] < len(inside)))
        return Recognition(*np.mean(results, axis=0).tolist())


def predict_ratings(values: np.ndarray, ratings: np.ndarray) -> Recognition:
    """Ridge regression, with rows in random order. Each fold is scored on its own."""
    from sklearn.linear_model import Ridge

    columns, ranks = standardised(values), rank_scores(values)
    target = rank_scores(ratings)
    folds = min(FOLDS, len(values) // 5)
    results = []
    for fold in range(folds):
        train = np.arange(len(values)) % folds != fold
        strength = np.abs((target[train] - target[train].mean()) @ ranks[train])
        scores = []
        for size in (*SIZES, len(strength)):
            chosen = columns[:, top_indices(strength, size)]
            model = Ridge(alpha=chosen.shape[1]).fit(chosen[train], target[train])
            scores.append(model.predict(chosen[~train]))
        results.append(
            rank_scores(ratings[~train]) @ rank_scores(np.transpose(scores)) / (~train).sum()
        )
    return Recognition(*np.mean(results, axis=0).tolist())


def _means_without_each(parts: list[np.ndarray]) -> np.ndarray:
    sums = np.stack([part.sum(axis=0) for part in parts]).astype(np.float64)
    sizes = np.array([[len(part)] for part in parts])
    return (sums.sum(axis=0) - sums) / (sizes.sum() - sizes)
