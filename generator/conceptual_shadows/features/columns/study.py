"""How well the readable axes tell each column, on texts that had no part in the fit."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from statistics import NormalDist

import numpy as np

from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.privacy import FEWEST_TEXTS
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import divisor, moments
from conceptual_shadows.features.columns.kinds import Kind, LeftOut, Variable, may_publish
from conceptual_shadows.features.columns.neighbourhood import one_row_each
from conceptual_shadows.features.concepts.pixels import STRONGEST, Carrier
from conceptual_shadows.features.concepts.recognition import (
    MOST_MEMBERS,
    MOST_OTHERS,
    Discriminant,
    Recognition,
    predict_ratings,
)
from conceptual_shadows.features.concepts.significance import (
    TIE,
    Significance,
    judge_ratings,
    judge_sets,
)

MOST_COLUMNS, MOST_VALUES = 50, 200
MOST_TESTED, MOST_RATED, FEWEST_RATED = 25_000, 4000, 25
ALPHA = 1e-4  # for each of the four scores of a column
# Each fold trains on the others' tests, so their scores agree, and the mean varies this much more.
FOLD_VARIANCE = 2


@dataclass(frozen=True)
class Value:
    """A category, or a step or part of a number, against the column's other texts."""

    name: str | None  # None where it may not be published
    place: int  # among the column's values
    rows: int
    score: float | None  # of a category
    axes: list[int]  # that are significantly high in it, strongest first
    shadow: np.ndarray = field(metadata=BULK)
    is_public: bool = field(metadata=BULK)


@dataclass(frozen=True)
class ColumnResult:
    """Scores are AUCs, averaged over the categories, or else Spearman's correlations."""

    name: str
    kind: Kind
    rows: int  # that have a value
    tested: int  # one of each group of duplicates
    distinct: int  # values, steps or parts
    in_parts: bool
    encoded: bool
    score: float  # the best of `recognition`
    chance: float
    shuffled: float  # the same, with the column shuffled
    needed: float  # to count as encoded, unless a single value stands out
    recognition: Recognition
    significant: int
    strongest: list[Carrier]
    values: list[Value]
    shadow: np.ndarray = field(metadata=BULK)  # by axis: variance explained, or correlation


@dataclass(frozen=True)
class ColumnsStudy:
    columns: list[ColumnResult]
    left_out: list[LeftOut]
    rows: int
    groups: int  # of duplicates, single texts included


@dataclass(frozen=True, eq=False)
class TextRows:
    """A table's rows. Copies of a text share an item."""

    vectors: np.ndarray  # by item
    encode: Callable[[np.ndarray], np.ndarray]  # to the readable axes
    items: np.ndarray
    groups: np.ndarray
    texts: Sequence[str]

    def at(self, rows: np.ndarray) -> np.ndarray:
        return self.encode(self.vectors[self.items[rows]])


def study_columns(
    table: TextRows, columns: Sequence[Variable | LeftOut], seed: int
) -> ColumnsStudy:
    summary = moments(table.at(one_row_each(table.groups, table.items >= 0, seed)[:MOST_TESTED]))
    discriminant = Discriminant(summary.correlation(), summary.divisor, summary.count)
    results: list[ColumnResult] = []
    left_out = []
    for column in columns:
        if isinstance(column, LeftOut):
            left_out.append(column)
        elif len(results) >= MOST_COLUMNS and column.kind != "length":
            left_out.append(LeftOut(column.name, "too many"))
        elif result := _study(table, column, discriminant, seed):
            results.append(result)
        else:
            left_out.append(LeftOut(column.name, "rare"))
    return ColumnsStudy(results, left_out, len(table.items), len(np.unique(table.groups)))


def _study(
    table: TextRows, column: Variable, discriminant: Discriminant, seed: int
) -> ColumnResult | None:
    rows, places = _tested(table, column, seed)
    is_rated = column.numbers is not None
    if len(rows) < FEWEST_RATED if is_rated else not places:
        return None
    values, codes = table.at(rows), column.codes[rows]
    sizes = np.array([np.count_nonzero(codes == place) for place in places])
    shadows, tests = _against_the_rest(values, codes, places, seed)
    rng, scores = np.random.default_rng(seed), [None] * len(places)
    if column.numbers is not None:
        some, numbers = values[:MOST_RATED], column.numbers[rows[:MOST_RATED]]
        numbers = numbers - numbers.min()  # or times within an hour would pass for constant
        recognition, control = (
            predict_ratings(some, n) for n in (numbers, rng.permutation(numbers))
        )
        chance, stands_out = 0.0, False
        needed = _margin(1 / (len(some) - 1))
        test = judge_ratings(some, numbers, some, seed)
        shadow, carries = test.effects, _passing(test)
    else:
        each, shuffled = (
            _recognise(values, labels, places, discriminant)
            for labels in (codes, rng.permutation(codes))
        )
        recognition, control = (Recognition(*s.mean(axis=0).tolist()) for s in (each, shuffled))
        chance, scores = 0.5, each.max(axis=1).tolist()
        variances = _auc_variances(sizes, len(rows))
        needed = chance + _margin(variances.mean() / max(1, len(places) - 1))
        stands_out = (each.max(axis=1) > chance + _margin(variances, len(places))).any()
        shares = sizes / len(rows)
        shadow = shares * (1 - shares) ** 2 @ np.square([test.effects for test in tests])
        carries = np.any([_passing(test) for test in tests], axis=0)
    score = max(astuple(recognition))
    encoded = bool(score > needed or stands_out)
    significant = int(carries.sum()) * encoded
    strongest = top_indices(np.abs(shadow) * carries, min(STRONGEST, significant)).tolist()
    described = [
        _describe(table, column, *found, encoded)
        for found in zip(places, scores, shadows, tests, strict=True)
    ]
    return ColumnResult(
        name=column.name,
        kind=column.kind,
        rows=int((column.codes >= 0).sum()),
        tested=len(rows),
        distinct=len(column.values),
        in_parts=column.in_parts,
        encoded=encoded,
        score=score,
        chance=chance,
        shuffled=max(astuple(control)),
        needed=float(needed),
        recognition=recognition,
        significant=significant,
        strongest=[Carrier(axis, float(shadow[axis])) for axis in strongest],
        values=described,
        shadow=shadow,
    )


def _tested(table: TextRows, column: Variable, seed: int) -> tuple[np.ndarray, list[int]]:
    """The rows, and the values with so many texts on both sides that a shadow shows none."""
    rows = one_row_each(table.groups, column.codes >= 0, seed)[:MOST_TESTED]
    sizes = np.bincount(column.codes[rows])
    enough = (sizes >= FEWEST_TEXTS) & (len(rows) - sizes >= FEWEST_TEXTS)
    places = np.flatnonzero(enough)[:MOST_VALUES]
    shown = np.isin(column.codes[rows], places)
    # Or the shadows, added up, would give away the few texts that none of them holds.
    return (rows[shown] if len(places) and (~shown).sum() < FEWEST_TEXTS else rows), places.tolist()


def _against_the_rest(
    values: np.ndarray, codes: np.ndarray, places: list[int], seed: int
) -> tuple[np.ndarray, list[Significance]]:
    total, shadows, sizes = values.sum(axis=0, dtype=np.float64), [], []
    for place in places:
        own = values[codes == place]
        inside = own.sum(axis=0, dtype=np.float64)
        shadows.append(inside / len(own) - (total - inside) / (len(values) - len(own)))
        sizes.append(len(own))
    return np.array(shadows), judge_sets(values, divisor(values), sizes, np.array(shadows), seed)


def _recognise(
    values: np.ndarray, codes: np.ndarray, places: list[int], discriminant: Discriminant
) -> np.ndarray:
    """Values x the four scores of a `Recognition`."""
    sides = (
        (
            np.flatnonzero(codes == place)[:MOST_MEMBERS],
            np.flatnonzero(codes != place)[:MOST_OTHERS],
        )
        for place in places
    )
    return np.array([astuple(discriminant.test(values[own], values[rest])) for own, rest in sides])


def _auc_variances(sizes: np.ndarray, total: int) -> np.ndarray:
    """By chance (Mann and Whitney)."""
    own, rest = np.minimum(sizes, MOST_MEMBERS), np.minimum(total - sizes, MOST_OTHERS)
    return (own + rest + 1) / (12 * own * rest)


def _margin(variance: float | np.ndarray, tests: int = 1) -> np.ndarray:
    """How far above chance a held-out score must be."""
    return NormalDist().inv_cdf(1 - ALPHA / tests) * np.sqrt(FOLD_VARIANCE * variance)


def _passing(test: Significance) -> np.ndarray:
    return np.abs(test.effects) > test.threshold * TIE


def _describe(
    table: TextRows,
    column: Variable,
    place: int,
    score: float | None,
    shadow: np.ndarray,
    test: Significance,
    encoded: bool,
) -> Value:
    rows, name = np.flatnonzero(column.codes == place), column.values[place]
    high = np.where(_passing(test) & encoded, test.effects, 0)
    axes = [axis for axis in top_indices(high, 3).tolist() if high[axis] > 0]
    is_public = may_publish(column, name, (table.texts[row] for row in rows.tolist()))
    return Value(name, place, len(rows), score, axes, shadow, is_public)


def without_private_values(study: ColumnsStudy) -> ColumnsStudy:
    """Their shadows stay, since each is the mean of several texts."""
    if all(value.is_public for column in study.columns for value in column.values):
        return study
    columns = [
        replace(c, values=[v if v.is_public else replace(v, name=None) for v in c.values])
        for c in study.columns
    ]
    return replace(study, columns=columns)
