"""Which pixels carry a concept in one basis, and how well."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import Moments, moments, rank_scores
from conceptual_shadows.features.concepts import recognition
from conceptual_shadows.features.concepts.membership import Membership
from conceptual_shadows.features.concepts.recognition import Discriminant, Recognition
from conceptual_shadows.features.concepts.significance import (
    Significance,
    judge_contrast,
    judge_pairs,
    judge_ratings,
    judge_sets,
)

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
    """The effects, and the fields that say how they were tested, are a `Significance`'s."""

    shadow: np.ndarray
    threshold: float
    significant: int
    strongest: list[Carrier]  # of the significant ones
    recognition: Recognition
    focus: float  # the three largest effects' share of all the squared effects
    whole_p: float
    shuffles: int
    redrawn: bool
    by_value: bool
    effects: np.ndarray = field(metadata=BULK)


def study_pixels(
    pool: Pool, concepts: Sequence[Membership], seed: int, summary: Moments | None = None
) -> list[Pixels]:
    """`summary` is of the analysed rows, where the caller has it."""
    analysed = pool.values[: pool.analysed]
    summary = summary or moments(analysed)
    std = summary.divisor
    discriminant = Discriminant(summary.correlation(), std, len(analysed))
    shadows = np.array([pool.shadow(concept) for concept in concepts])
    sets = [n for n, c in enumerate(concepts) if c.ratings is None and c.rivals is None]
    sizes = [len(concepts[number].rows) for number in sets]
    judged = dict(zip(sets, judge_sets(analysed, std, sizes, shadows[sets], seed), strict=True))
    return [
        summarise_pixels(
            shadows[number],
            judged.get(number) or _judge(pool, concept, seed),
            _recognise(pool, concept, discriminant, seed),
        )
        for number, concept in enumerate(concepts)
    ]


def summarise_pixels(shadow: np.ndarray, test: Significance, scores: Recognition) -> Pixels:
    best = top_indices(np.abs(test.effects), min(STRONGEST, test.significant)).tolist()
    squares = np.sort(np.square(test.effects))
    return Pixels(
        shadow=shadow,
        significant=test.significant,
        strongest=[Carrier(pixel, float(test.effects[pixel])) for pixel in best],
        recognition=scores,
        focus=float(squares[-3:].sum() / (squares.sum() or 1)),
        **vars(test),
    )


def _judge(pool: Pool, concept: Membership, seed: int) -> Significance:
    own, analysed = pool.values[concept.rows], pool.values[: pool.analysed]
    if concept.ratings is not None:
        return judge_ratings(own, concept.ratings, analysed, seed)
    judge = judge_pairs if concept.paired else judge_contrast
    return judge(own, pool.values[concept.rivals], analysed, seed)


def _recognise(
    pool: Pool, concept: Membership, discriminant: Discriminant, seed: int
) -> Recognition:
    rng, rows = np.random.default_rng(seed), concept.rows
    if concept.ratings is not None:
        sample = rng.permutation(len(rows))[: recognition.MOST_RATED]
        return recognition.predict_ratings(pool.values[rows[sample]], concept.ratings[sample])
    members = _sample(np.arange(len(rows)), recognition.MOST_MEMBERS, rng)
    others = pool.others(concept)
    # In the same order, the two words of a pair are held out together.
    others = others[members] if concept.paired else _sample(others, recognition.MOST_OTHERS, rng)
    return discriminant.test(pool.values[rows[members]], pool.values[others])


def _sample(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice(rows, min(most, len(rows)), replace=False)
