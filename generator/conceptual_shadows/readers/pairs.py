"""Files with two items on each row: word pairs, rated pairs, and queries with their answers."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from conceptual_shadows.core.texts import Judgements
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers.ratings import NOT_RATINGS
from conceptual_shadows.readers.records import as_text
from conceptual_shadows.readers.roles import Choice, Column, Role
from conceptual_shadows.readers.tables import Table, as_typed, open_table
from conceptual_shadows.readers.word_lists import read_list_text

ITEM = "(word|term|token|text|sentence|question|item|w|s)?"
PAIR = f"{ITEM}[1a]|first{ITEM}", f"{ITEM}[2b]|second{ITEM}"
RATED = f"{PAIR[0]}|left", f"{PAIR[1]}|right"  # without a rating, these two are words
ANSWER = "(right|correct|expected)?answers?"
QUERY = (
    "query|queries|questions?",
    f"{ANSWER}|relevant|positive|(doc(ument)?|passage|corpus|answer)(id)?|target|text",
)
RATINGS = Role(
    "ratings",
    "rating_column = {} under [compare]",
    ["simlex.*|human.*|ratings?|scores?|sim(ilarity)?|relatedness|mean|average|gold|label"],
    lambda column: column.is_numeric,
    lambda column: not (column.is_called(NOT_RATINGS) and column.name) and not column.counts_rows,
    alone=True,
)


def read_pairs(path: Path) -> list[list[str]]:
    """Any other header is itself a pair of words, such as "female, male", and is read as one."""
    rows = [row for row in _json_rows(path) or _table_rows(path) if any(row)]
    for row in rows:
        if len(row) != 2 or not all(row):
            raise ShadowsError(
                f"{path}: {', '.join(row)[:60]!r} is not a pair. Write two words on each line, "
                "with a comma or a tab between them, or head their columns with word1 and word2."
            )
    first = "".join(f", from {a!r} and {b!r}" for a, b in rows[:1])
    say(f"{path.name}: {len(rows):,} pairs{first}")
    return rows


def read_rated_pairs(path: Path, rating_column: Choice = None) -> Judgements:
    table = open_table(path, rating_column).whole()
    first, second = _two_columns(table, RATED, "word1 and word2")
    column = table.choose(RATINGS, rating_column, [first, second])
    ratings = table.numbers(column)
    found = f"pairs from {first} and {second}", f"ratings from {column}"
    pairs, rows = _filled(table, [first, second, column], np.isfinite(ratings), *found)
    return Judgements(path.name, pairs, ratings[rows].tolist())


def read_queries(path: Path) -> Judgements:
    """A query has a row for each right answer. A relevance of zero marks a wrong one."""
    table = _headed(path, lambda row: any(_called(row, f"{QUERY[0]}|{ANSWER}")))
    first, second = _two_columns(table, QUERY, "query and answer")
    grades = [c for c in table.columns if c.is_numeric and c.is_called("rel(evance)?|score|label")]
    right = table.numbers(grades[0]) > 0 if grades else np.ones(len(first.cells), bool)
    found = [f"queries from {first}", f"answers from {second}"]
    found += [f"only where {column} is above zero" for column in grades[:1]]
    return Judgements(path.name, _filled(table, [first, second, *grades[:1]], right, *found)[0])


def _headed(path: Path, is_header: Callable[[list[Column]], bool]) -> Table:
    """Above columns of text alone, nothing but its names tells a header from a row."""
    table = open_table(path)
    unsure = table.columns if table.dialect and not table.has_header else []
    if is_header([Column(0, column.cells[0], ()) for column in unsure]):
        table = open_table(path, header=True)
    return table.whole()


def _called(columns: list[Column], name: str) -> list[Column]:
    return [column for column in columns if column.is_called(name)]


def _json_rows(path: Path) -> list[list[str]] | None:
    with suppress(ShadowsError, ValueError, RecursionError):  # then it is read as a table
        data = json.loads(read_list_text(path))
        if isinstance(data, list) and all(isinstance(row, list) for row in data):
            return [[as_typed(as_text(word)) for word in row] for row in data]
    return None


def _table_rows(path: Path) -> list[list[str]]:
    """Columns of numbers, such as row numbers, are passed over."""
    table = _headed(path, lambda row: all(_called(row, name) for name in PAIR))
    named = [column for name in PAIR for column in _called(table.columns, name)]
    columns = named if len(named) == 2 else [c for c in table.columns if not c.is_numeric]
    rows = [list(row) for row in zip(*(column.cells for column in columns), strict=True)]
    if len(columns) == 1:  # a space stands between the words
        rows = [cell.split() for (cell,) in rows]
        first = [Column(0, name, ()) for name in rows[0]]
        return rows[all(_called(first, name) for name in PAIR) :]
    return rows


def _two_columns(table: Table, names: tuple[str, str], example: str) -> list[Column]:
    """Those with the usual names, or else the only two of text, in their order."""
    texts = [column for column in table.columns if column.is_text]
    named = [_called(table.columns, name) for name in names]
    if names is QUERY and len(table.columns) == 2:  # an answer may be an id
        texts = table.columns
    if all(len(found) == 1 for found in named):
        return [found[0] for found in named]
    if len(texts) != 2:
        raise ShadowsError(
            f"{table.path}: has {len(texts)} column{'s' * (len(texts) != 1)} of text, not two. "
            f"Separate the columns with commas or tabs, and head the two to use with {example}."
        )
    return texts[::-1] if texts[1] in named[0] or texts[0] in named[1] else texts


def _filled(
    table: Table, used: list[Column], usable: np.ndarray, *findings: str
) -> tuple[list[tuple[str, str]], list[int]]:
    """The usable pairs of the first two columns, and their rows. Says what was read."""
    pairs = list(zip(used[0].cells, used[1].cells, strict=True))
    rows = [row for row in np.flatnonzero(usable).tolist() if all(pairs[row])]
    if not rows:
        listed = ", ".join(map(str, used))
        raise ShadowsError(f"{table.path}: no row is usable in {listed}. Fill these columns.")
    left_out = f"{len(pairs) - len(rows):,} left out" * (len(rows) < len(pairs))
    table.report(len(pairs), *findings, left_out, used=used)
    return [pairs[row] for row in rows], rows
