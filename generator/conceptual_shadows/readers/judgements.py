"""What people say of two items: how alike they are, or that one answers the other."""

from pathlib import Path

import numpy as np

from conceptual_shadows.core.texts import Judgements
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.ratings import NOT_RATINGS
from conceptual_shadows.readers.roles import Choice, Column, Role
from conceptual_shadows.readers.tables import Table, open_table

ITEM = "(word|term|token|text|sentence|question|item|w|s)?"
PAIR = f"{ITEM}[1a]|first{ITEM}|left", f"{ITEM}[2b]|second{ITEM}|right"
QUERY = (
    "query|queries|questions?",
    "(right|correct|expected)?answers?|relevant|positive|(doc(ument)?|passage|corpus|answer)(id)?|target|text",
)
RATINGS = Role(
    "ratings",
    "rating_column = {} under [compare]",
    ["simlex.*|human.*|ratings?|scores?|sim(ilarity)?|relatedness|mean|average|gold|label"],
    lambda column: column.is_numeric,
    lambda column: not (column.is_called(NOT_RATINGS) and column.name) and not column.counts_rows,
    alone=True,
)


def read_rated_pairs(path: Path, rating_column: Choice = None) -> Judgements:
    table = open_table(path).whole()
    first, second = _two_columns(table, PAIR, "word1 and word2")
    column = table.choose(RATINGS, rating_column, [first, second])
    ratings = table.numbers(column)
    pairs, rows = _filled(first, second, np.isfinite(ratings))
    found = f"pairs from {first} and {second}", f"ratings from {column}"
    table.report(len(rows), *found, used=[first, second, column])
    return Judgements(path.name, pairs, ratings[rows].tolist())


def read_queries(path: Path) -> Judgements:
    """A query has a row for each right answer. A relevance of zero marks a wrong one."""
    table = open_table(path).whole()
    first, second = _two_columns(table, QUERY, "query and answer")
    grades = [c for c in table.columns if c.is_numeric and c.is_called("rel(evance)?|score|label")]
    right = table.numbers(grades[0]) > 0 if grades else np.ones(len(first.cells), bool)
    pairs, rows = _filled(first, second, right)
    found = [f"queries from {first}", f"answers from {second}"]
    found += [f"only where {column} is above zero" for column in grades[:1]]
    table.report(len(rows), *found, used=[first, second, *grades[:1]])
    return Judgements(path.name, pairs)


def _two_columns(table: Table, names: tuple[str, str], example: str) -> list[Column]:
    """Those with the usual names, or else the only two of text, in their order."""
    texts = [column for column in table.columns if column.is_text]
    named = [[column for column in table.columns if column.is_called(name)] for name in names]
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
    first: Column, second: Column, usable: np.ndarray
) -> tuple[list[tuple[str, str]], list[int]]:
    rows = [
        row for row in np.flatnonzero(usable).tolist() if first.cells[row] and second.cells[row]
    ]
    return [(first.cells[row], second.cells[row]) for row in rows], rows
