"""Where a model fails more: half of the texts choose ends of axes, and the others confirm them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from conceptual_shadows.core.privacy import FEWEST_TEXTS
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.texts import folded
from conceptual_shadows.errors import NotApplicableError, ShadowsError, did_you_mean
from conceptual_shadows.features.columns.kinds import (
    MOST_STEPS,
    PREDICTED,
    PREDICTION_NAMES,
    as_value,
    spaced_name,
)
from conceptual_shadows.features.columns.neighbourhood import one_row_each
from conceptual_shadows.features.columns.study import TextRows
from conceptual_shadows.features.fixes.faults import Found

CUTS = (1, 2, 3, -1, -2, -3)  # in standard deviations; a slice lies beyond one
CANDIDATES, CHOSEN_AT, ALPHA = 12, 0.001, 0.01
CHUNK_ROWS = 8192
LABEL_NAMES = re.compile(
    r"((gold|true|actual|expected) ?)?(labels?|class|target)|gold|(ground )?truth|actual|y( ?true)?"
)
REMEDY = "Name both with `label_column` and `prediction_column` under [texts]."
Rule = Literal["differs", "rounded", "far"]


@dataclass(frozen=True)
class Slice:
    """Counted on the texts that had no part in choosing it, and are in no earlier slice."""

    axis: int
    cut: int
    texts: int
    wrong: float
    wrong_elsewhere: float
    p: float  # Fisher's exact test, times the number of candidates


@dataclass(frozen=True)
class WeakSlices:
    label: str
    prediction: str
    rule: Rule
    rows: int
    wrong: int
    held_out: int
    candidates: int
    slices: list[Slice]
    shadows: np.ndarray = field(metadata=BULK)  # for each half: mistakes less the other texts


def named_column(columns: Mapping[str, Any], given: str | None, setting: str) -> str | None:
    if given is None or given in columns:
        return given
    for name in columns:
        if spaced_name(name) == spaced_name(given):
            return name
    raise ShadowsError(
        f"`{setting}` under [texts] names {given!r}, which is not among the table's other columns."
        f"{did_you_mean(given, columns, 1)} They are: {', '.join(list(columns)[:30]) or 'none'}."
    )


def choose_pair(
    columns: Mapping[str, Sequence[Any]], label: str | None, prediction: str | None
) -> tuple[str, str]:
    """A label has the prediction's name without "predicted", a usual name, or the same values."""
    if label and label == prediction:
        raise ShadowsError(f"`label_column` and `prediction_column` are both {label!r}. {REMEDY}")
    words = {name: spaced_name(name) for name in columns if name not in (label, prediction)}
    if not prediction:
        named = [name for name in words if PREDICTION_NAMES.fullmatch(words[name])]
        whole = [name for name in named if not _has_fractions(columns[name])]
        prediction = _only(whole or named, "a model's prediction")
    if not label:
        stem = re.sub(rf"\b{PREDICTED}\b", "", spaced_name(prediction)).strip()
        others = [name for name in words if not PREDICTION_NAMES.fullmatch(words[name])]
        label = _only(
            [name for name in others if stem and words[name] == stem]
            or [name for name in others if LABEL_NAMES.fullmatch(words[name])]
            or [name for name in others if _share_values(columns[name], columns[prediction])],
            f"the label that “{prediction}” predicts",
        )
    return label, prediction


def _only(names: list[str], role: str) -> str:
    if len(names) == 1:
        return names[0]
    which = f"Each of “{'”, “'.join(names)}” could be" if names else "No column looks like"
    raise NotApplicableError(f"{which} {role}.")


def _has_fractions(cells: Sequence[Any]) -> bool:
    return any(isinstance(cell, float) and not cell.is_integer() for cell in cells)


def _spellings(cells: Sequence[Any]) -> list[str]:
    """True, 1 and 1.0 are one answer."""
    same = {"true": "1", "false": "0"}
    written = ("" if cell is None else folded(as_value(cell)) for cell in cells)
    return [same.get(answer, answer) for answer in written]


def _share_values(labels: Sequence[Any], predictions: Sequence[Any]) -> bool:
    known, given = set(_spellings(labels)), list(filter(None, _spellings(predictions)))
    return 2 * sum(answer in known for answer in given) > len(given)


def mark_mistakes(labels: Sequence[Any], predictions: Sequence[Any]) -> tuple[np.ndarray, Rule]:
    """By row: 1 for a mistake, 0 for none, and -1 where either cell is empty."""
    truth, answers = np.array(_spellings(labels), object), np.array(_spellings(predictions), object)
    filled = (truth != "") & (answers != "")
    numeric = not any(isinstance(cell, str) for cells in (labels, predictions) for cell in cells)
    if not (numeric and filled.any() and _has_fractions(predictions)):
        if not _share_values(labels, predictions):
            raise NotApplicableError("Most predictions are none of the label's values.")
        return np.where(filled, truth != answers, -1), "differs"
    errors = np.abs(np.array(labels, float) - np.array(predictions, float))
    if len(set(truth[filled])) <= MOST_STEPS and not _has_fractions(labels):
        return np.where(filled, errors > 0.5, -1), "rounded"
    return np.where(filled, errors > np.quantile(errors[filled], 0.8), -1), "far"


def find_slices(
    table: TextRows, columns: Mapping[str, Sequence[Any]], label: str, prediction: str, seed: int
) -> tuple[WeakSlices, Found]:
    marks, rule = mark_mistakes(columns[label], columns[prediction])
    rows = one_row_each(table.groups, marks >= 0, seed)
    right, wrong = rows[marks[rows] == 0], rows[marks[rows] == 1]
    if min(len(right), len(wrong)) < 2 * FEWEST_TEXTS:
        raise NotApplicableError(
            f"“{prediction}” is wrong for {len(wrong):,} different texts and right for "
            f"{len(right):,}, and a test needs {2 * FEWEST_TEXTS} of each."
        )
    halves = [_Half(table, wrong[half::2], right[half::2]) for half in (0, 1)]
    tried, slices = halves[0].suggest(), []
    for axis, cut in tried:
        found = halves[1].test(axis, cut, len(tried))
        if found.p < ALPHA:
            slices.append(found)
            halves[1].set_aside(axis, cut)
    summary = WeakSlices(
        label=label,
        prediction=prediction,
        rule=rule,
        rows=int((marks >= 0).sum()),
        wrong=int((marks == 1).sum()),
        held_out=len(wrong) // 2 + len(right) // 2,
        candidates=len(tried),
        slices=slices,
        shadows=np.stack([half.shadow for half in halves]),
    )
    return summary, _mistakes_in(table, slices, np.flatnonzero(marks == 1))


class _Half:
    """A slice's texts are set aside, or every axis near it would report the same mistakes."""

    def __init__(self, table: TextRows, wrong: np.ndarray, right: np.ndarray) -> None:
        (mean, self.wrong), (rest, self.right) = _levels(table, wrong), _levels(table, right)
        self.shadow = mean - rest

    def suggest(self) -> list[tuple[int, int]]:
        """Axes and cuts, the surest first."""
        found: list[tuple[int, int]] = []
        while len(found) < CANDIDATES and len(self.wrong) and len(self.right):
            wrong, right = (
                np.array([_beyond(side, cut).sum(axis=0) for cut in CUTS])
                for side in (self.wrong, self.right)
            )
            chances = self._log_chance(wrong, right)
            place, axis = np.unravel_index(chances.argmin(), chances.shape)
            if chances[place, axis] >= np.log(CHOSEN_AT):
                break
            found.append((int(axis), CUTS[place]))
            self.set_aside(*found[-1])
        return found

    def test(self, axis: int, cut: int, tests: int) -> Slice:
        wrong, right = (int(_beyond(side[:, axis], cut).sum()) for side in (self.wrong, self.right))
        outside = len(self.wrong) + len(self.right) - wrong - right
        shares = wrong / max(wrong + right, 1), (len(self.wrong) - wrong) / max(outside, 1)
        p = float(np.exp(self._log_chance(wrong, right))) * tests
        return Slice(axis, cut, wrong + right, *shares, p)

    def set_aside(self, axis: int, cut: int) -> None:
        self.wrong, self.right = (s[~_beyond(s[:, axis], cut)] for s in (self.wrong, self.right))

    def _log_chance(self, wrong: Any, right: Any) -> np.ndarray:
        """Of at least so many mistakes in a slice, if they fell at random."""
        from scipy.stats import hypergeom

        given = len(self.wrong) + len(self.right), len(self.wrong), wrong + right
        # A tail too small for a float is all but its first term.
        with np.errstate(divide="ignore"):
            return np.maximum(
                np.log(hypergeom.sf(wrong - 1, *given)), hypergeom.logpmf(wrong, *given)
            )


def _beyond(values: np.ndarray, cut: int) -> np.ndarray:
    return values >= cut if cut > 0 else values <= cut


def _chunks(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // CHUNK_ROWS + 1)


def _levels(table: TextRows, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows' mean, and their values in whole standard deviations, at one byte each."""
    sums, levels = [], []
    for values in map(table.at, _chunks(rows)):
        sums.append(values.sum(axis=0, dtype=np.float64))
        levels.append(values.clip(min(CUTS), max(CUTS)).astype(np.int8))
    return np.sum(sums, axis=0) / len(rows), np.concatenate(levels)


def _mistakes_in(table: TextRows, slices: list[Slice], wrong: np.ndarray) -> Found:
    """Each under the first slice that holds it, the most extreme first."""
    if not slices:
        return Found(wrong[:0])
    axes = np.array([found.axis for found in slices])
    values = np.concatenate([table.at(rows)[:, axes] for rows in _chunks(wrong)])
    inside = np.stack([_beyond(values[:, at], s.cut) for at, s in enumerate(slices)], axis=1)
    rows = np.flatnonzero(inside.any(axis=1))
    places = inside[rows].argmax(axis=1)
    order = np.lexsort((-np.abs(values[rows, places]), places))
    rows, places = rows[order], places[order]
    return Found(wrong[rows], {"axis": axes[places], "value on axis": values[rows, places]})
