"""Which pixels carry a concept in one basis, and how well."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import divisor, moments, rank_scores
from conceptual_shadows.features.concepts import recognition
from conceptual_shadows.features.concepts.membership import Membership
from conceptual_shadows.features.concepts.recognition import Discriminant, Recognition
from conceptual_shadows.features.concepts.significance import Shuffler, correlation_threshold

STRONGEST = 10


class Pool:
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


@dataclass(frozen=True)
class Carrier:
    pixel: int
    effect: float


@dataclass(frozen=True)
class Pixels:
    """An effect is a difference in standard deviations or, for ratings, a correlation."""

    shadow: np.ndarray
    threshold: float  # the size of effect that is significant
    significant: int
    strongest: list[Carrier]  # of the significant ones
    recognition: Recognition
    focus: float  # the three largest effects' share of all the squared effects
    effects: np.ndarray = field(metadata=BULK)


def study_pixels(pool: Pool, concepts: Sequence[Membership], seed: int) -> list[Pixels]:
    analysed = pool.values[: pool.analysed]
    mean, std, correlation = _spread(analysed)
    shuffler = Shuffler(analysed, mean, std, seed)
    discriminant = Discriminant(correlation, std, len(analysed))
    found = []
    for concept in concepts:
        rng, shadow = np.random.default_rng(seed), pool.shadow(concept)
        if concept.ratings is not None:
            own, ratings = pool.values[concept.rows], concept.ratings
            threshold = correlation_threshold(rank_scores(ratings), rank_scores(own), seed)
            sample = rng.permutation(len(own))[: recognition.MOST_RATED]
            effects, scores = shadow, recognition.predict_ratings(own[sample], ratings[sample])
        else:
            if concept.rivals is None:
                effects, threshold = shadow / std, shuffler.threshold(len(concept.rows))
            else:
                both = pool.values[np.concatenate([concept.rows, concept.rivals])]
                centre, spread = both.mean(axis=0, dtype=float), divisor(both)
                effects = shadow / spread
                threshold = Shuffler(both, centre, spread, seed).threshold(len(concept.rows))
            members = _sample(concept.rows, recognition.MOST_MEMBERS, rng)
            others = _sample(pool.others(concept), recognition.MOST_OTHERS, rng)
            scores = discriminant.test(pool.values[members], pool.values[others])
        significant = int((np.abs(effects) > threshold * (1 + 1e-4)).sum())  # ties are not above
        best = top_indices(np.abs(effects), min(STRONGEST, significant)).tolist()
        strongest = [Carrier(pixel, float(effects[pixel])) for pixel in best]
        squares = np.sort(np.square(effects))
        focus = float(squares[-3:].sum() / (squares.sum() or 1))
        found.append(Pixels(shadow, threshold, significant, strongest, scores, focus, effects))
    return found


def _spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    summary = moments(values)
    return summary.mean, summary.divisor, summary.correlation()


def _sample(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(rows, min(most, len(rows)), replace=False)
