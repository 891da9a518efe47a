"""The evidence on an edit: before and after, what erasing leaves, and which edit would help."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from conceptual_shadows.core.neighbours import nearest_others, unit_rows
from conceptual_shadows.core.statistics import Spectrum, find_outliers
from conceptual_shadows.core.threads import in_parallel
from conceptual_shadows.features.compare.yardsticks import (
    Difference,
    Exam,
    Marks,
    Target,
    Yardstick,
)
from conceptual_shadows.features.edit.transform import Edit, EditSteps, fit_edit

QUERIES = 3000  # items whose neighbours a yardstick looks at
CHOOSING, CONFIRMING = slice(0, None, 2), slice(1, None, 2)
CONFIRMING_RISK = 0.02
FEWEST_TO_CHECK, MOST_TO_CHECK = 12, 25_000
FEW_WORDS, LEANING = 100, 500


@dataclass(frozen=True)
class Trial:
    """The vectors as they were (first) against the edited ones (second)."""

    options: list[str]
    steps: tuple[str, ...]
    bits: int  # of one vector
    overlap: float
    scores: list[Difference]


def trial(recipe: EditSteps, edit: Edit, exam: Exam, before: Marks, after: Marks) -> Trial:
    overlap, scores = exam.overlap(before, after), exam.differences(before, after)
    return Trial(recipe.options, edit.steps, edit.bits, overlap, scores)


@dataclass(frozen=True)
class Checks:
    """Accuracy, averaged over the classes; for numbers, the share of the variance explained."""

    probe_on_fitted: float  # a linear probe, trained on the rows that the eraser was fitted on
    probe_on_unseen: float  # the same, trained on other rows
    nearest: float  # the nearest item's value as the guess


@dataclass(frozen=True)
class Erasure:
    name: str
    numeric: bool
    by_lean: bool  # the classes are the other words that leaned furthest to each side
    tested: int
    chance: float
    before: Checks
    after: Checks


def check_erasure(
    recipe: EditSteps, vectors: np.ndarray, target: Target, seed: int
) -> Erasure | None:
    """Rows that are tested had no part in fitting the edit. None if too few have a value."""
    unknown, rng = np.flatnonzero(np.isnan(target.values)), np.random.default_rng(seed)
    by_lean = not target.numeric and len(target.rows) < FEW_WORDS <= len(unknown)
    if by_lean := by_lean and target.values[target.rows].max() == 1:
        fitted, target = target.rows, _with_leaning(vectors, target, unknown)
        rows = _dealt(target, rng.permutation(np.setdiff1d(target.rows, fitted)))
        unseen, tested = rows[::2], rows[1::2]
    else:
        rows = _dealt(target, rng.permutation(target.rows))
        fitted, unseen, tested = rows[::2], rows[1::4], rows[3::4]
    classes = len(np.unique(target.values[rows]))
    if len(rows) < FEWEST_TO_CHECK or classes < 2:
        return None
    seen = np.r_[fitted, unknown]
    known = replace(target, values=np.r_[target.values[fitted], np.full(len(unknown), np.nan)])
    kept = recipe.keep and min(recipe.keep, len(seen))
    edit = fit_edit(replace(recipe, keep=kept), Spectrum(vectors[seen]), known)

    def checks(matrix: np.ndarray) -> Checks:
        matrix = matrix / np.sqrt(np.square(matrix[rows], dtype=np.float32).sum(axis=1).mean())
        probes = [_probe(matrix, target, train, tested) for train in (fitted, unseen)]
        places = np.flatnonzero(np.isin(rows, tested))
        near = nearest_others(unit_rows(matrix[rows]), 1, places)[0][:, 0]
        truth, guess = target.values[rows[places]], target.values[rows[near]]
        if not target.numeric:
            return Checks(probes[0], probes[1], _balanced_accuracy(truth, guess))
        together = np.corrcoef(truth, guess)[0, 1] if truth.std() * guess.std() > 0 else 0
        return Checks(probes[0], probes[1], float(together) ** 2)

    chance, both = 0 if target.numeric else 1 / classes, map(checks, (vectors, edit(vectors)))
    return Erasure(target.name, target.numeric, by_lean, len(tested), chance, *both)


def _with_leaning(vectors: np.ndarray, target: Target, others: np.ndarray) -> Target:
    """A few pairs cannot be split to any purpose. So test on the words that they pull furthest.

    This follows Gonen and Goldberg (2019).
    """
    units, values = unit_rows(vectors), target.values.copy()
    direction = units[values == 1].mean(axis=0) - units[values == 0].mean(axis=0)
    order, count = others[np.argsort(units[others] @ direction)], min(LEANING, len(others) // 5)
    values[order[:count]], values[order[-count:]] = 0, 1
    return replace(target, values=values)


def _dealt(target: Target, rows: np.ndarray) -> np.ndarray:
    """Class by class, so that every fourth row gives each class. Large classes are cut short."""
    if target.numeric:
        return rows[:MOST_TO_CHECK]
    rows = rows[np.argsort(target.values[rows], kind="stable")]
    groups = np.split(rows, np.flatnonzero(np.diff(target.values[rows])) + 1)
    groups = [group for group in groups if len(group) >= 4]
    return np.concatenate([rows[:0], *(g[: MOST_TO_CHECK // len(groups) + 4] for g in groups)])


def _probe(vectors: np.ndarray, target: Target, train: np.ndarray, test: np.ndarray) -> float:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, Ridge

    values = target.values
    if target.numeric:
        model = Ridge().fit(vectors[train], values[train])
        return max(0.0, float(model.score(vectors[test], values[test])))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(class_weight="balanced").fit(vectors[train], values[train])
    return _balanced_accuracy(values[test], model.predict(vectors[test]))


def _balanced_accuracy(truth: np.ndarray, guess: np.ndarray) -> float:
    return float(np.mean([np.mean(guess[truth == value] == value) for value in np.unique(truth)]))


@dataclass(frozen=True)
class EditEvidence:
    bits_before: int
    edited: Trial
    random: Trial
    erasure: Erasure | None


def before_and_after(
    recipe: EditSteps, edit: Edit, spectrum: Spectrum, target: Target | None, exam: Exam, seed: int
) -> EditEvidence:
    vectors = exam.pools[0].vectors
    before, control = exam.sit(vectors), fit_edit(recipe, spectrum, target, _rng(seed))
    edited, random = (trial(recipe, e, exam, before, exam.sit(e(vectors))) for e in (edit, control))
    erasure = check_erasure(recipe, spectrum.vectors, target, seed) if target else None
    return EditEvidence(32 * vectors.shape[1], edited, random, erasure)


@dataclass(frozen=True)
class Advice:
    """The best edit on half of each yardstick's units, and its scores on the other half."""

    trial: Trial
    confirmed: bool
    held_out: list[Difference]
    random: list[Difference]  # a random edit of the same size, on that other half


@dataclass(frozen=True)
class HelpStudy:
    items: int  # among which neighbours are sought
    bits_before: int
    trials: list[Trial]
    best: Advice | None  # none if no edit gains, even on the half that chooses
    recommended: list[str] | None  # the options of `shadows edit`


def usual_edits(spectrum: Spectrum) -> list[EditSteps]:
    room = min(spectrum.vectors.shape)
    return [
        *[EditSteps(zero="outliers")] * bool(find_outliers(spectrum.moments.rms)),
        EditSteps(center=True),
        *(EditSteps(remove_top=number) for number in (1, 3) if room >= 4 * number),
        *(EditSteps(keep=number) for number in (room // 2, room // 4) if number >= 2),
        EditSteps(quantize="int8"),
        EditSteps(quantize="binary"),
    ]


def what_would_help(
    spectrum: Spectrum,
    general: Callable[[], Exam],
    concepts: Exam,
    seed: int,
    recall: Callable[[str, Callable[[], Any]], Any],
) -> HelpStudy:
    """`recall` keeps the general scores and each concept's apart, so a new concept redoes none."""

    def sit_general(recipe: EditSteps, random: bool) -> tuple[Edit, Marks]:
        edit = fit_edit(recipe, spectrum, rng=_rng(seed) if random else None)
        marks = general().sit(edit(general().pools[0].vectors))
        return edit, replace(marks, units=marks.units[:0])

    def kept(recipe: EditSteps, random: bool) -> tuple[Edit, Marks]:
        return recall(repr((recipe, random)), partial(sit_general, recipe, random))

    @cache
    def edited_pools(recipes: tuple[EditSteps, ...], random: bool) -> list[np.ndarray]:
        return [kept(recipe, random)[0](concepts.pools[0].vectors) for recipe in recipes]

    def sit_concept(yardstick: Yardstick, *which: Any) -> list[np.ndarray]:
        alone = replace(concepts, yardsticks=[yardstick])
        return in_parallel(lambda vectors: alone.sit(vectors).scores[0], edited_pools(*which))

    def sit(*recipes: EditSteps, random: bool = False) -> Iterator[tuple[Edit, Marks]]:
        own = [
            recall(repr((y.version, recipes, random)), partial(sit_concept, y, recipes, random))
            for y in concepts.yardsticks
        ]
        for recipe, *scores in zip(recipes, *own, strict=True):
            edit, marks = kept(recipe, random)
            yield edit, replace(marks, scores=marks.scores + scores)

    exam, recipes = recall("exam", lambda: (general().for_marking(), usual_edits(spectrum)))
    exam = replace(exam, yardsticks=exam.yardsticks + concepts.yardsticks)
    edited = sit(EditSteps(), *recipes)
    before, trials, best, most = next(edited)[1], [], None, 0.0
    for recipe, (edit, after) in zip(recipes, edited, strict=True):
        trials.append(trial(recipe, edit, exam, before, after))
        chosen_on = exam.differences(before, after, CHOOSING)
        gain = sum((d.second - d.first) / (d.high - d.low) for d in chosen_on)
        if gain > most and all(d.better != "first" for d in chosen_on):
            best, most = (recipe, trials[-1], after), gain
    advice = None
    if best:
        recipe, its_trial, after = best
        control = next(sit(recipe, random=True))[1]
        held_out, random = (
            exam.differences(before, marks, CONFIRMING, CONFIRMING_RISK)
            for marks in (after, control)
        )
        # A score that rose only as far as chance had been unlucky before.
        gains = (d.better and d.second - (d.high - d.low) / 2 > d.chance for d in held_out)
        confirmed = any(gains) and all(d.better != "first" for d in held_out)
        advice = Advice(its_trial, confirmed, held_out, random)
    options = advice.trial.options if advice and advice.confirmed else None
    return HelpStudy(exam.size, 32 * spectrum.vectors.shape[1], trials, advice, options)


def _rng(seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, 1])
