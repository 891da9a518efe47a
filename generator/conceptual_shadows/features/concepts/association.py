"""Whether two sets of words lean to the two sides of a contrast: WEAT (Caliskan et al. 2017)."""

from dataclasses import dataclass
from math import comb

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.rankings import RankedWord
from conceptual_shadows.features.concepts.membership import Membership

SPLITS = 20_000  # all of them if there are no more, and else this many at random
SHOWN = 25


@dataclass(frozen=True)
class TargetSet:
    name: str | None  # none for a list
    size: int
    mean: float
    words: list[RankedWord]  # from one end to the other


@dataclass(frozen=True)
class Association:
    """A word's lean is its mean cosine with the first side, less that with the second."""

    targets: list[TargetSet]
    effect: float  # the difference of the two mean leans, in standard deviations of all leans
    p: float  # one-sided, as published: the share of splits with a difference at least as large
    p_two_sided: float
    splits: int
    exact: bool


def associate(pool: Items, concept: Membership, seed: int) -> Association:
    from scipy.stats import permutation_test

    assert concept.rivals is not None
    first, second = (unit_rows(pool.vectors[rows]) for rows in (concept.rows, concept.rivals))
    direction = first.mean(axis=0, dtype=float) - second.mean(axis=0, dtype=float)
    leans = [unit_rows(pool.vectors[rows]) @ direction for rows in concept.targets]
    both, possible = np.concatenate(leans), comb(sum(map(len, leans)), len(leans[0]))
    test = permutation_test(
        leans,
        lambda x, y, axis: x.mean(axis) - y.mean(axis),
        n_resamples=SPLITS,
        batch=(1 << 22) // len(both) + 1,
        alternative="greater",
        random_state=np.random.default_rng(seed),
    )
    exact = possible <= SPLITS
    as_far = np.sum(np.abs(test.null_distribution) >= abs(test.statistic) * (1 - 1e-9))
    targets = []
    for given, rows, lean in zip(
        concept.definition.targets or (), concept.targets, leans, strict=True
    ):
        places = np.unique(np.linspace(0, len(rows) - 1, SHOWN).round().astype(int))
        words = [RankedWord(pool.labels[rows[at]], lean[at]) for at in np.argsort(-lean)[places]]
        name = given if isinstance(given, str) else None
        targets.append(TargetSet(name, len(rows), float(lean.mean()), words))
    return Association(
        targets=targets,
        effect=float(test.statistic / (both.std(ddof=1) or 1)),
        p=float(test.pvalue),
        p_two_sided=float((as_far + (not exact)) / (len(test.null_distribution) + (not exact))),
        splits=len(test.null_distribution),
        exact=exact,
    )
