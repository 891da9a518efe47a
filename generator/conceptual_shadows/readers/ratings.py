"""Tables of words with ratings."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import word_lists
from conceptual_shadows.readers.delimited import counts_up, plain_name
from conceptual_shadows.readers.tables import Table, read_table

RATING_NAMES = ("rating", "ratings", "score", "scores", "mean", "average", "value")
NOT_RATINGS = ("id", "index", "no", "nr", "n", "count", "sd", "std", "stdev", "se", "variance")


def read_ratings(
    path: Path, word_column: str | int | None = None, rating_column: str | int | None = None
) -> dict[str, float]:
    """Each word's rating: the mean, if it is rated twice. Columns are names, or numbers from 1."""
    table = read_table(path)
    words = word_lists.word_column(table) if word_column is None else _position(table, word_column)
    if words is None:
        raise ShadowsError(f"{path}: has no column of words. Name one with `word_column`.")
    at = _find_ratings(table, words) if rating_column is None else _position(table, rating_column)
    ratings = defaultdict(list)
    for word, rating in zip(table.texts(words), table.numbers(at).tolist(), strict=True):
        if word and np.isfinite(rating):
            ratings[word].append(rating)
    if not ratings:
        raise ShadowsError(f"{path}: no row has both a word and a rating. Check the columns.")
    return {word: sum(r / len(given) for r in given) for word, given in ratings.items()}


def _position(table: Table, column: str | int) -> int:
    if isinstance(column, str):
        return table.position(column)
    if not 1 <= column <= len(table.columns):
        raise ShadowsError(
            f"{table.path}: has no column {column}. Its columns are 1 to {len(table.columns)}."
        )
    return column - 1


def _find_ratings(table: Table, words: int) -> int:
    """Without a header, the first column of numbers: tables put a mean before its spread."""
    numeric = [at for at in range(len(table.columns)) if at != words and table.is_numeric(at)]
    if not numeric:
        raise ShadowsError(
            f"{table.path}: has no column of numbers beside its words. Add the ratings, or give "
            "the file as `words`."
        )
    likely = [at for at in numeric if not _is_bookkeeping(table, at)] or numeric
    if table.names is None or len(likely) == 1:
        return likely[0]
    named = [at for at in likely if plain_name(table.names[at]) in RATING_NAMES]
    if len(named) != 1:
        choices = ", ".join(repr(table.names[at]) for at in likely[:30])
        raise ShadowsError(
            f"{table.path}: several columns could be the ratings: {choices}. Choose one with "
            "`rating_column`."
        )
    return named[0]


def _is_bookkeeping(table: Table, at: int) -> bool:
    """Row numbers, counts and spreads."""
    name = plain_name(table.names[at]) if table.names else None
    counts = counts_up(table.texts(at)[:50])
    return name in NOT_RATINGS or (counts and at == 0 and name not in RATING_NAMES)
