"""The one reader of tables: CSV and its kin, JSON, JSON Lines, Parquet and folders of Parquet.

table = open_table(path, setting)                  # reads only the first rows
text = table.choose(role, setting)                 # see roles.py
for arrays in table.batches([column]): ...         # Arrow arrays, a few megabytes at a time
table.report(rows, f"texts from {text}", used=[text, column])
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers import roles
from conceptual_shadows.readers.delimited import Dialect, find_dialect
from conceptual_shadows.readers.files import MAX_CELLS, check_shape, opening, parsing
from conceptual_shadows.readers.numerals import parse_numbers
from conceptual_shadows.readers.parquet import Parquet, is_parquet
from conceptual_shadows.readers.records import InMemory, JsonLines, as_text, is_json, open_json
from conceptual_shadows.readers.roles import Choice, Column, Role

SAMPLE_ROWS = 1000
SAMPLE_CELLS = 50_000
COLUMNS_AT_ONCE = 32  # each open Parquet column holds its own pages and dictionary
TO_PLAIN = str.maketrans(",−–", ".--")

Arrays = list[Any]  # some rows, as an Arrow array for each column asked for
Source = Dialect | Parquet | JsonLines | InMemory  # has `names`, `height` and `batches`


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    source: Source = field(repr=False)
    columns: list[Column]  # without those that are wholly empty

    @property
    def dialect(self) -> Dialect | None:
        return self.source if isinstance(self.source, Dialect) else None

    @property
    def has_header(self) -> bool:
        return any(column.name for column in self.columns)

    def choose(
        self, role: Role, given: Choice = None, taken: Collection[Column | None] = ()
    ) -> Column:
        return roles.choose(self.path, self.columns, role, given, taken)

    def batches(self, columns: Sequence[Column], floats: Sequence[Column] = ()) -> Iterator[Arrays]:
        """The rows in order. A text file's cells are text, but its `floats` may be float32."""
        with parsing(self.path):
            for batch in self.source.batches([c.at for c in columns], [c.at for c in floats]):
                if len(batch[0]):
                    yield batch

    def texts(self, column: Column) -> list[str]:
        """All of a column's cells, as they are written."""
        return [text for (array,) in self.batches([column]) for text in as_texts(array)]

    def to_matrix(self, arrays: Arrays, rows: Any, width: int | None = None) -> np.ndarray:
        """One array of vectors, or one for each dimension, as float32, finite or not.

        `rows` are their places in the table, for messages.
        """
        import pyarrow
        from pyarrow import compute

        if len(arrays) > 1:
            with suppress(pyarrow.ArrowException):  # unless they are text
                batch = pyarrow.record_batch(arrays, [""] * len(arrays))
                return np.asarray(batch.to_tensor(null_to_nan=True, row_major=False), np.float32)
            return np.array([self._floats(array, rows, 1) for array in arrays]).T
        lists = _split_vectors(arrays[0]) if _stored(arrays[0].type) == "text" else arrays[0]
        lengths = compute.list_value_length(lists).fill_null(0).to_numpy()
        width = width or int(np.bincount(lengths).argmax())
        if (odd := np.flatnonzero(lengths != width)).size:
            raise ShadowsError(
                f"{self.place(rows[odd[0]])} has {lengths[odd[0]]} values, not {width}. Correct "
                "or remove the row."
            )
        return self._floats(lists.flatten(), rows, width).reshape(len(lists), width)

    def typed(self, column: Column) -> Any:
        """A whole column as an Arrow array. A text file's numbers and ISO dates get their types."""
        import pyarrow
        from pyarrow import compute

        (array,) = self._arrays([column])
        if _stored(array.type) == "text" and (self.dialect or not column.is_numeric):
            with suppress(ShadowsError, pyarrow.ArrowException):
                cells = compute.if_else(compute.equal(array, ""), None, array)
                if not column.is_numeric:
                    return cells.cast("timestamp[us]")
                numbers = self.numbers(replace(column, cells=as_texts(cells)))
                return pyarrow.array(numbers, mask=np.isnan(numbers))
        return array

    def whole(self) -> "Table":
        """The table with every cell in its columns, trimmed, and without a row of totals."""
        columns = []
        for column, array in zip(self.columns, self._arrays(self.columns), strict=True):
            with parsing(self.path):
                cells = list(map(as_typed, as_texts(array)))
            columns.append(
                Column(column.at, column.name, cells, column.stored and _stored(array.type))
            )
        if len(columns[0].cells) > 2 and self._ends_in_totals(columns):
            columns = [replace(column, cells=column.cells[:-1]) for column in columns]
        return replace(self, columns=columns)

    def numbers(self, column: Column) -> np.ndarray:
        """Its cells as float64, NaN where empty. One that is ambiguous or no number is refused."""
        if column.stored == "number":
            values = np.array([float(cell or "nan") for cell in column.cells])
            return np.where(np.isfinite(values), values, np.nan)
        semicolons = self.dialect is not None and self.dialect.separator == ";"
        return parse_numbers(column.cells, self.place, commas_likely=semicolons)

    def place(self, row: int) -> str:
        """The start of a message about a row."""
        where = f"line {self.dialect.line_of(row)}" if self.dialect else f"row {row + 1}"
        return f"{self.path}: {where}"

    def report(self, rows: int, *findings: str, used: Collection[Column | None]) -> None:
        """Print one line on what was read, which names the columns of numbers that were not."""
        taken = set(used)
        left = [str(c) for c in self.columns if c not in taken and (c.is_numeric or c.is_vector)]
        more = f" and {len(left) - 6:,} more" * (len(left) > 6)
        unused = f"not used: {', '.join(left[:6])}{more}" if left else ""
        say(f"{self.path.name}: " + "; ".join(filter(None, [f"{rows:,} rows", *findings, unused])))

    def _arrays(self, columns: Sequence[Column]) -> Arrays:
        import pyarrow

        batches, rows = [], 0
        for batch in self.batches(columns):
            batches.append(batch)
            rows += len(batch[0])
            if max(rows, self.source.height or 0) * len(columns) > MAX_CELLS:
                raise ShadowsError(
                    f"{self.path}: has more than {MAX_CELLS:,} cells. Keep only the rows and "
                    "columns needed."
                )
        arrays = []
        for chunks in zip(*batches, strict=True):
            try:  # JSON's types may change from one batch to the next
                parts = [pyarrow.table([chunk], ["cells"]) for chunk in chunks]
                arrays.append(pyarrow.concat_tables(parts, promote_options="permissive")[0])
            except pyarrow.ArrowException:
                arrays.append(pyarrow.chunked_array(map(as_texts, chunks), pyarrow.string()))
        return arrays

    def _floats(self, array: Any, rows: Any, per_row: int) -> np.ndarray:
        import pyarrow

        with suppress(pyarrow.ArrowInvalid):
            return array.cast(pyarrow.float32(), safe=False).to_numpy(zero_copy_only=False)
        values = np.empty(len(array), np.float32)
        for at, cell in enumerate(as_texts(array)):
            try:  # nobody groups the thousands of a vector's values, so a comma is a decimal mark
                values[at] = float(unicodedata.normalize("NFKC", cell).translate(TO_PLAIN))
            except ValueError:
                remedy = "Correct or remove the row; numbers are written like -0.25."
                if cell == "...":
                    remedy = "NumPy left values out when it printed them: save vector.tolist()."
                raise ShadowsError(
                    f"{self.place(rows[at // per_row])} holds "
                    f"{repr(cell[:40]) if cell else 'nothing'} where a number should be. {remedy}"
                ) from None
        return values

    def _ends_in_totals(self, columns: list[Column]) -> bool:
        if any(roles.plain_name(column.cells[-1]) in ("total", "sum") for column in columns):
            for column in columns:
                with suppress(ShadowsError):
                    values = self.numbers(column)
                    if np.isclose(np.nansum(values[:-1]), values[-1]):
                        return True
        return False


def open_table(path: str | Path, *settings: Choice, header: bool | None = None) -> Table:
    """The content tells the format, and whether a text file has a header, unless `header` does.

    A first row is a header, too, if one of the user's `settings` names a cell of it.
    """
    path = Path(path)
    with parsing(path):
        if path.is_dir() or is_parquet(start := opening(path)):
            table = _sampled(path, Parquet(path))
        else:
            table = _sampled(
                path, open_json(path) if is_json(start) else find_dialect(path, header)
            )
    if not table.columns:
        raise ShadowsError(f"{path}: has no rows. Check the path, or save the file again.")
    if table.dialect and not table.dialect.header:
        named = {roles.plain_name(setting) for setting in settings if isinstance(setting, str)}
        firsts = {roles.plain_name(column.cells[0]) for column in table.columns}
        if any(map(str.isalpha, "".join(named & firsts))):
            return open_table(path, header=True)
    return table


def table_of(path: Path, columns: dict[str, list[Any]]) -> Table:
    """Python values as a table. `path` names it in messages."""
    return _sampled(path, InMemory(columns))


def as_typed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().replace("\xa0", " "))


def as_texts(array: Any) -> list[str]:
    """Any Arrow array's cells as text."""
    return [cell if type(cell) is str else as_text(cell) for cell in array.to_pylist()]


def _stored(kind: Any) -> Any:
    from pyarrow import types

    def is_number(kind: Any) -> bool:
        return types.is_floating(kind) or types.is_integer(kind) or types.is_decimal(kind)

    if "list" in str(kind).partition("<")[0]:
        return "vector" if is_number(kind.value_type) else "other"
    is_text = re.fullmatch("(large_|fixed_size_)?(string|binary).*|null", str(kind))
    return "number" if is_number(kind) else "text" if is_text else "other"


def _sampled(path: Path, source: Source) -> Table:
    """With the first cells of its columns. Without rows, it has no columns."""
    names, unread = source.names, source.floats if isinstance(source, Parquet) else set()
    check_shape(path, source.height or 0, len(names))
    columns = [Column(at, names[at].strip(), (), "number") for at in unread if source.height]
    wanted = [at for at in range(len(names)) if at not in unread]
    height = min(max(SAMPLE_CELLS // max(len(wanted), 1), 20), SAMPLE_ROWS)
    step = COLUMNS_AT_ONCE if isinstance(source, Parquet) else len(wanted) or 1
    for some in (wanted[left : left + step] for left in range(0, len(wanted), step)):
        first = next((batch for batch in source.batches(some) if len(batch[0])), [])
        for at, array in zip(some, first, strict=False):
            stored = None if isinstance(source, Dialect) else _stored(array.type)
            cells = as_texts(array[: 5 if stored == "vector" else height])
            if names[at] or any(map(str.strip, cells)):
                columns.append(Column(at, as_text(names[at]).strip(), cells, stored))
    return Table(path, source, sorted(columns, key=lambda column: column.at))


def _split_vectors(cells: Any) -> Any:
    """Vectors written as text, as lists of their numbers' text."""
    from pyarrow import compute

    cells = cells.cast("string")
    if compute.any(compute.match_substring(cells, "(")).as_py():
        cells = compute.replace_substring_regex(cells, roles.WRAPPERS + r"|\)", " ")
    for mark in ",;":
        cells = compute.replace_substring(cells, mark, " ")
    cells = compute.ascii_trim(cells, "[](){} \t\n")
    return compute.ascii_split_whitespace(compute.if_else(compute.equal(cells, ""), None, cells))
