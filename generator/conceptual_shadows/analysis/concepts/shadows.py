"""A concept's shadow: how its words differ from the others, pixel by pixel."""

import numpy as np

from conceptual_shadows.analysis.concepts.membership import Membership


class Basis:
    """The pool's values in one basis. The first `analysed` rows are what concepts stand against."""

    def __init__(self, values: np.ndarray, analysed: int) -> None:
        self.values, self.analysed = values, analysed
        self._total = values[:analysed].sum(axis=0, dtype=np.float64)

    def shadow(self, concept: Membership) -> np.ndarray:
        """The members' mean less the others' mean; for ratings, Spearman's correlation."""
        own = self.values[concept.rows]
        if concept.ratings is not None:
            return rank_scores(concept.ratings) @ rank_scores(own) / len(own)
        total = own.sum(axis=0, dtype=np.float64)
        if concept.rivals is not None:
            return total / len(own) - self.values[concept.rivals].mean(axis=0, dtype=np.float64)
        outside = own[concept.rows >= self.analysed]
        rest = self._total - total + outside.sum(axis=0, dtype=np.float64)
        return total / len(own) - rest / (self.analysed - len(own) + len(outside))

    def others(self, concept: Membership) -> np.ndarray:
        """The rows that a set of words stands against."""
        if concept.rivals is not None:
            return concept.rivals
        return np.delete(np.arange(self.analysed), concept.rows[concept.rows < self.analysed])


def rank_scores(columns: np.ndarray) -> np.ndarray:
    """Standardised ranks: the mean product of two such columns is Spearman's correlation."""
    from scipy.stats import rankdata

    return standardised(rankdata(columns, axis=0).astype(np.float32))


def standardised(columns: np.ndarray) -> np.ndarray:
    """Constant columns become zero."""
    centred = columns - columns.mean(axis=0, dtype=np.float64).astype(np.float32)
    varies = np.ptp(columns, axis=0) > 0
    return centred / np.where(varies, centred.std(axis=0), np.inf).astype(np.float32)
