"""A user's table of texts and scores: finding the two columns, and dropping empty rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from conceptual_shadows.core.texts import ScoredTexts
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.delimited import counts_up, plain_name
from conceptual_shadows.readers.score_columns import is_scored, read_scores, share_of_votes
from conceptual_shadows.readers.tables import Table, read_table

# Usual names of columns, without case and punctuation.
TEXT_NAMES = "texts?|review(text|body)?|sentence|comment(text)?|(item)?description|content|body"
SCORE_NAMES = (
    "scores?|labels?|(star)?ratings?|stars?|overall|sentiment|polarity|price|target|class|"
    "helpfulness|usefulness"
)
HELPFUL_NAMES = "helpful(votes?)?|helpfulnessnumerator|useful|upvotes"
TOTAL_NAMES = "total(votes?)?|votes|helpfulnessdenominator"
UNHELPFUL_NAMES = "(un|not)helpful(votes)?|downvotes"
FLOAT = re.compile(r"|nan|-?\d+(\.\d+)?(e[-+]\d+)?")  # as Python prints a number


@dataclass(frozen=True)
class Columns:
    """What the user says of a table. A column is a name, or a number counted from 1."""

    text: str | int | None = None
    score: str | int | None = None
    total: str | int | None = None
    labels: Sequence[str] | None = None


def read_scored_texts(path: Path, columns: Columns) -> ScoredTexts:
    return _from_table(read_table(path), columns)


def scored_lists(
    texts: Iterable[object], scores: Iterable[object], labels: Sequence[str] | None
) -> ScoredTexts:
    """Texts and scores from a program, read by the same rules as a file's."""
    columns = [
        [text if isinstance(text, str) else "" for text in texts],
        ["" if score is None else str(score) for score in scores],
    ]
    if len(columns[0]) != len(columns[1]):
        raise ShadowsError(
            f"There are {len(columns[0]):,} texts and {len(columns[1]):,} scores. Give one score "
            "for each text."
        )
    typed = frozenset([1] if all(map(FLOAT.fullmatch, set(columns[1]))) else [])
    table = Table(Path("train_cnn"), None, columns, range(1, len(columns[0]) + 1), typed=typed)
    return _from_table(table, Columns(1, 2, labels=labels))


def _from_table(table: Table, columns: Columns) -> ScoredTexts:
    path = table.path
    if len(table.columns) < 2:
        raise ShadowsError(
            f"{path}: has one column, and needs two: a text and a score. Separate them with a "
            "comma, a semicolon or a tab."
        )
    text, score, total = (_given(table, c) for c in (columns.text, columns.score, columns.total))
    if text is None:
        text = _find_text(table, taken={score, total})
    if score is None:
        score = _find_score(table, taken={text, total}, votes_only=total is not None)
    if len({text, score, total}) < 3:
        raise ShadowsError(f"{path}: one column is named twice under [cnn]. Correct the names.")
    scores, labels = read_scores(table, score, columns.labels)
    name = table.names[score] if table.names and table.names[score] else "score"
    if (votes := _all_votes(table, score, total, scores)) is not None:
        scores, labels, name = share_of_votes(table, scores, votes), None, "share of helpful votes"
    texts = table.texts(text)
    rows = [row for row in np.flatnonzero(~np.isnan(scores)) if texts[row]]
    kept = [texts[row] for row in rows]
    skipped = len(table) - len(rows)
    return ScoredTexts(str(path), path.name, kept, scores[rows], name, labels, skipped)


def _given(table: Table, column: str | int | None) -> int | None:
    if isinstance(column, int) and not 0 < column <= len(table.columns):
        raise ShadowsError(
            f"{table.path}: has no column {column}. Count its {len(table.columns)} columns from 1."
        )
    if column is None:
        return None
    return column - 1 if isinstance(column, int) else table.position(column)


def _named(table: Table, pattern: str) -> list[int]:
    names = map(plain_name, table.names or [])
    return [at for at, name in enumerate(names) if re.fullmatch(pattern, name)]


def _find_text(table: Table, taken: set[int | None]) -> int:
    free = [at for at in range(len(table.columns)) if at not in taken and any(table.texts(at))]
    called = _named(table, TEXT_NAMES)
    if table.names and called and not any(any(table.texts(at)) for at in called):
        raise ShadowsError(
            f'{table.path}: the text column "{table.names[called[0]]}" is empty. Fill it, or name '
            "another as `text` under [cnn]."
        )
    wordy = [at for at in free if not table.is_numeric(at)]
    unscored = [at for at in wordy if not is_scored(table, at)]
    prose = [at for at in unscored if any(" " in cell for cell in table.texts(at)[:200])]
    named = [at for at in called if at in wordy]
    return _only(table, "text", named or prose or unscored or wordy)


def _find_score(table: Table, taken: set[int | None], votes_only: bool) -> int:
    free = [at for at in range(len(table.columns)) if at not in taken]
    helpful = _named(table, HELPFUL_NAMES)
    named = helpful if votes_only else sorted(_named(table, SCORE_NAMES) + helpful)
    possible = [at for at in free if is_scored(table, at) and not _is_counter(table, at)]
    varied = [at for at in possible if len(set(table.texts(at)) - {""}) > 1]
    last_one = free if len(table.columns) == 2 else []
    return _only(
        table, "score", [at for at in named if at in free] or varied or possible or last_one
    )


def _is_counter(table: Table, column: int) -> bool:
    """Row numbers and identifiers."""
    name = table.names[column] if table.names else ""
    if plain_name(name) in ("id", "index", "idx", "row") or name.lower().endswith(("_id", " id")):
        return True
    return counts_up(table.texts(column)[:200])


def _all_votes(
    table: Table, score: int, total: int | None, helpful: np.ndarray
) -> np.ndarray | None:
    if total is not None:
        return table.numbers(total)
    if score not in _named(table, HELPFUL_NAMES) or not table.is_numeric(score):
        return None
    if totals := _named(table, TOTAL_NAMES):
        return table.numbers(_only(table, "total", totals))
    against = _named(table, UNHELPFUL_NAMES)
    return helpful + table.numbers(against[0]) if against else None


def _only(table: Table, role: str, candidates: list[int]) -> int:
    if len(candidates) == 1:
        return candidates[0]
    names = table.names or [""] * len(table.columns)
    listed = [
        f'"{names[at][:40]}"' if names[at] else str(at + 1)
        for at in candidates or range(len(table.columns))
    ]
    problem = (
        f"the {role} column is ambiguous: it could be {' or '.join(listed[:12])}"
        if candidates
        else f"no column looks like the {role}; it has {', '.join(listed[:12])}"
    )
    raise ShadowsError(f"{table.path}: {problem}. Name it under [cnn], as in {role} = {listed[0]}")
