"""Tables of words with ratings."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.roles import ROW_NUMBERS, Choice, Column, Role, word_role
from conceptual_shadows.readers.tables import Table, open_table

NOT_RATINGS = f"{ROW_NUMBERS}|no|nr|n|count|sd|std|stdev|se|variance"
RATERS = "(rater|annotator|participant|subject|worker|judge|user)(id)?"
WORDS = word_role("word_column = {} in the concept's entry")
RATINGS = Role(
    "numbers",
    "rating_column = {} in the concept's entry",
    ["ratings?|scores?|mean|average|value"],
    lambda column: column.is_numeric,
    lambda column: not (column.is_called(NOT_RATINGS) or (column.at == 0 and column.counts_rows)),
    alone=True,
)


def read_ratings(
    path: Path, word_column: Choice = None, rating_column: Choice = None
) -> dict[str, float]:
    """Each word's rating: the mean, if it is rated twice."""
    table = open_table(path, word_column, rating_column).whole()
    words = table.choose(WORDS, word_column)
    role = RATINGS if table.has_header else _by_position(table, words)
    values = table.choose(role, rating_column, [words])
    ratings = defaultdict(list)
    for word, rating in zip(words.cells, table.numbers(values).tolist(), strict=True):
        if word and np.isfinite(rating):
            ratings[word].append(rating)
    if not ratings:
        raise ShadowsError(f"{path}: no row has both a word and a rating. Check the columns.")
    _check_entries(table, words, values, chosen=word_column is not None)
    rows, rated = len(words.cells), sum(map(len, ratings.values()))
    table.report(
        rows,
        f"words from {words}",
        f"ratings from {values}",
        f"{rows - rated:,} left out, without a word or a rating" * (rated < rows),
        f"{rated - len(ratings):,} repeat a word, which gets its mean" * (len(ratings) < rated),
        used=[words, values],
    )
    return {word: sum(r / len(given) for r in given) for word, given in ratings.items()}


def _by_position(table: Table, words: Column) -> Role:
    """Without a header, the first column of numbers: tables put a mean before its spread."""
    numeric = [column for column in table.columns if column.is_numeric and column is not words]
    count = 1
    if len(numeric) > 1 and numeric[0].at == 0:
        first = numeric[0]
        if first.counts_rows:
            del numeric[0]
        elif first.is_whole and len(set(first.cells)) == len(first.cells):
            count = 2  # it may be ids, or what a filter left of the row numbers
    return replace(RATINGS, fits=numeric[:count].__contains__)


def _check_entries(table: Table, words: Column, values: Column, chosen: bool) -> None:
    """A rating belongs to one word: not to a pair, nor to a word on one of several scales."""
    distinct = set(words.cells)
    if len(distinct) == 1 and len(words.cells) > 2:
        raise ShadowsError(
            f"{table.path}: {words} holds only {words.cells[0][:40]!r}. Choose the column of "
            f"words with {WORDS.setting.format('NAME')}."
        )
    for other in table.columns:
        if other in (words, values) or other.is_called(RATERS):
            continue
        pairs = set(zip(words.cells, other.cells, strict=True))
        partners = {second for first, second in pairs if second and first != second}
        shared = 2 * len(partners & distinct) > len(partners) > len(set(other.cells)) / 2
        is_pair = other.is_called(r"(word|term|token|w)[12ab]") or shared
        if other.is_text and is_pair and not chosen and not other.is_called("lemmas?|stems?"):
            raise ShadowsError(
                f"{table.path}: the scores belong to pairs of words, in {words} and {other}. A "
                "concept needs one rating for each word. If that is what they are, say so with "
                f"{WORDS.setting.format(words.at + 1)}."
            )
        is_key = other.is_text or (other.is_whole and not other.is_varied)
        if is_key and 2 * len(pairs) >= 3 * len(distinct):
            raise ShadowsError(
                f"{table.path}: a word has several rows, one for each value of {other} (such as "
                f"{other.cells[0][:40]!r}), so a mean over them is no rating. Keep the rows of one "
                "scale, or give each scale a column. To have the mean, remove that column."
            )
