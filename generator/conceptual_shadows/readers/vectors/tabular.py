"""Tables of vectors: a column for each dimension, or the whole vector in one cell."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import roles
from conceptual_shadows.readers.roles import Choice, Column, candidates, find_column
from conceptual_shadows.readers.tables import COLUMNS_AT_ONCE, Table, as_texts, open_table
from conceptual_shadows.readers.vectors.rows import Rows, first_not_finite, not_finite, tidy_words

WORDS = roles.word_role("--word-column {} (or word_column under [embeddings])")
VECTORS = roles.vector_role("--vector-column {} (or vector_column under [embeddings])")
NOT_DIMENSIONS = f"{roles.ROW_NUMBERS}|(word|token|row)?(count|freq|frequency|rank)"


@dataclass(frozen=True)
class VectorColumns:
    """What the user says of a table of vectors, or of the table with a matrix's words."""

    word: Choice = None
    vector: Choice = None  # also a pattern such as "d*", or a range such as "d0:d7" or "2:9"


def read_tabular(path: Path, given: VectorColumns, has_labels: bool) -> Rows:
    """With `has_labels`, there is a file of words for a table that has none."""
    table = open_table(path, given.word)
    values = _named_values(table, given.vector) if given.vector is not None else []
    word = _find_words(table, given.word, set(values), has_labels)
    values = values or _find_values(table, word)
    if len(values) == 1 and not values[0].is_vector:
        raise ShadowsError(
            f"{path}: {values[0]} holds no vectors. Name a column of lists, or several columns, "
            f"as in {VECTORS.setting.format('FIRST:LAST')}."
        )
    if table.source.height and len(values) > 1:
        rows = _by_columns(table, word, values, table.source.height)
    else:
        rows = _by_rows(table, word, values)
    rows.words = tidy_words(rows.words) if table.dialect else rows.words
    if rows.count > 2 and rows.words[-1:] in (["Total"], ["TOTAL"], ["Sum"]):
        above = rows.table[: rows.count - 1]
        if np.allclose(above.sum(axis=0), rows.table[len(above)], atol=1e-3):
            rows.keep(range(len(above)))
    if word and given.word is None:
        roles.check_varied(path, rows.words, word, WORDS.setting)
    span = str(values[0]) if len(values) == 1 else f"{values[0]} to {values[-1]}"
    findings = [f"words from {word}" if word else "", f"{rows.dimensions:,} dimensions from {span}"]
    table.report(rows.count, *findings, used=[word, *values])
    return rows


def _named_values(table: Table, wanted: str | int) -> list[Column]:
    """The columns of a name or number, a pattern, a range, or several of these between commas."""
    if isinstance(wanted, int) or any(column.name == wanted for column in table.columns):
        return [find_column(table.path, table.columns, wanted)]
    if "," in wanted:
        return [c for part in wanted.split(",") for c in _named_values(table, part.strip())]
    if ":" in wanted:
        first, last = (find_column(table.path, table.columns, e) for e in wanted.split(":", 1))
        found = [column for column in table.columns if first.at <= column.at <= last.at]
    else:
        found = [c for c in table.columns if fnmatchcase(c.name.lower(), wanted.lower())]
    return found or [find_column(table.path, table.columns, wanted)]


def _find_words(table: Table, given: Choice, taken: set[Column], has_labels: bool) -> Column | None:
    free = [column for column in table.columns if column not in taken]
    if any(map(WORDS.able, free)):
        if has_labels and not candidates(free, replace(WORDS, alone=False)):
            return None
        return table.choose(WORDS, given, taken)
    if given is not None:
        return None if has_labels else table.choose(WORDS, given, taken)
    # Numbers may name the rows: under a name for words, or as ids if nothing else does.
    ids = replace(
        WORDS,
        usual=roles.WORD_NAMES,
        alone=False,
        able=lambda column: column.is_numeric and column.is_varied,
        fits=lambda column: not has_labels and _is_id(table, column),
    )
    return table.choose(ids, None, taken) if candidates(free, ids) else None


def _is_id(table: Table, column: Column) -> bool:
    if not table.has_header:
        return column.at == 0 and _stands_apart(table, column)
    return column.is_called(roles.ROW_NUMBERS) and column.is_whole and not column.counts_rows


def _stands_apart(table: Table, column: Column) -> bool:
    """Whether it holds whole numbers, in a table whose values are written with fractions."""
    if not column.is_whole or len(column.examples) < 2:
        return False
    others = [other for other in table.columns if other.is_numeric and not other.is_whole]
    cells = [cell for other in others[:20] for cell in other.examples]
    return len(others) > 1 and 10 * sum(c.lstrip("-").isdigit() for c in cells) < len(cells)


def _find_values(table: Table, word: Column | None) -> list[Column]:
    free = [column for column in table.columns if column is not word]
    numeric = [column for column in free if column.is_numeric and not column.is_text]
    if table.has_header:
        numeric = [column for column in numeric if not column.is_called(NOT_DIMENSIONS)]
    families = _families(free, set(numeric))
    lists = candidates(free, VECTORS)
    if lists and (not families or lists[0].is_called(roles.VECTOR_NAMES)):
        return [table.choose(VECTORS, None, [word])]
    if families:
        loose = [c for c in numeric if not c.name[-1:].isdigit() and not c.is_whole]
        options = [*([column] for column in lists), *families]
        options += [numeric] * (len(families) > 1 or len(loose) > len(families[0]))
    elif any(column.is_vector for column in free):
        options = [[column] for column in free if column.is_vector]
        raise _which_values(table, options + [numeric] * (len(numeric) > 1))
    elif len(numeric) < 2:
        raise ShadowsError(
            f"{table.path}: holds no vectors. Each line should have a word and at least two "
            "numbers, as in 'garlic 0.5 -1.25' or 'garlic,0.5,-1.25'."
        )
    elif table.has_header:
        options = [numeric]
    else:
        first, last = numeric[0], numeric[-1]
        before = word is not None and first.at < word.at < numeric[1].at
        is_index = first.counts_rows if before else _stands_apart(table, first) and not word
        numeric = numeric[1:] if is_index and first.at == 0 else numeric
        ends = [c for c in (numeric[0], last) if _stands_apart(table, c)]
        ends += [first] * (before and not is_index)
        options = [[c for c in numeric if c not in ends], numeric] if ends else [numeric]
    if len(options) > 1:
        raise _which_values(table, [option for option in options if option])
    return options[0]


def _families(columns: list[Column], numeric: set[Column]) -> list[list[Column]]:
    """Numbered columns such as d0, d1, d2, in the order of their numbers."""
    stems = defaultdict(list)
    seen: Counter[tuple[str, int]] = Counter()  # joined matrices repeat their names
    for column in columns:
        name = re.sub(r"^(\D*\d+)\.1$", r"\1", column.name[-60:])  # as pandas marks a repeat
        numbered = re.fullmatch(r"(.*?)(\d{1,9})", roles.plain_name(name))
        if numbered and not column.is_called(NOT_DIMENSIONS):
            stem, number = numbered[1], int(numbered[2])
            seen[stem, number] += 1
            stems[stem, seen[stem, number]].append((number, column))
    families = [[c for _, c in sorted(found, key=lambda n: n[0])] for found in stems.values()]
    return [f for f in families if len(f) > 1 and 2 * len(numeric.intersection(f)) >= len(f)]


def _which_values(table: Table, options: list[list[Column]]) -> ShadowsError:
    uses = Counter(column.name for column in table.columns)
    prefix = "#" * table.has_header  # a bare number may be another column's name

    def setting(columns: list[Column]) -> str:
        names = [c.name if c.name and uses[c.name] == 1 else f"{prefix}{c.at + 1}" for c in columns]
        adjacent = len(columns) > 1 and columns[-1].at - columns[0].at == len(columns) - 1
        return '"' + (f"{names[0]}:{names[-1]}" if adjacent else ",".join(names)) + '"'

    return ShadowsError(
        f"{table.path}: it is not clear which columns hold the vectors: "
        f"{' or '.join(setting(option)[:200] for option in options[:12])}. Choose with "
        f"{VECTORS.setting.replace('{}', setting(options[0])[:200])}."
    )


def _by_rows(table: Table, word: Column | None, values: list[Column]) -> Rows:
    rows = None
    for arrays in table.batches([*values, word] if word else values, values * (len(values) > 1)):
        words = as_texts(arrays.pop()) if word else []
        top, width = (rows.count, rows.dimensions) if rows else (0, None)
        matrix = table.to_matrix(arrays, range(top, top + len(arrays[0])), width)
        rows = rows or Rows(table.path, matrix.shape[1], table.source.height or 0)
        rows.add(words, matrix)
        if (bad := first_not_finite(matrix)) is not None:
            place = table.place(top + bad).removeprefix(f"{table.path}: ")
            raise not_finite(table.path, place, words[bad] if word else None)
    assert rows  # a table without rows does not open
    return rows


def _by_columns(table: Table, word: Column | None, values: list[Column], height: int) -> Rows:
    rows = Rows(table.path, len(values), height)
    for some in np.array_split(range(len(values)), -(-len(values) // COLUMNS_AT_ONCE)):
        rows.count = 0
        for arrays in table.batches([values[at] for at in some]):
            matrix = table.to_matrix(arrays, range(rows.count, rows.count + len(arrays[0])))
            target = rows.table[rows.count : rows.count + len(matrix), some[0] : some[-1] + 1]
            target[:] = matrix[: len(target)]  # the table refuses a column that is too long
            rows.count += len(matrix)
    if word:
        rows.words = table.texts(word)
    return rows


def optional_values(table: Table, given: Choice, setting: str) -> list[Column]:
    """The columns of the vectors, in a table that need not have any."""
    if given is not None:
        return _named_values(table, given)
    role = roles.vector_role(setting)
    if candidates(table.columns, role):
        return [table.choose(role)]
    numeric = {column for column in table.columns if column.is_numeric and not column.is_whole}
    wide = [family for family in _families(table.columns, numeric) if len(family) >= 8]
    if len(wide) > 1:
        spans = [f'"{family[0].name}:{family[-1].name}"' for family in wide]
        raise ShadowsError(
            f"{table.path}: it is not clear which columns hold the vectors: {' or '.join(spans)}. "
            f"Choose with {setting.replace('{}', spans[0])}."
        )
    return wide[0] if wide else []
