"""Tables as people save them: CSV, TSV, JSON Lines or Parquet, with a header or without."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.errors import ShadowsError, did_you_mean
from conceptual_shadows.readers import delimited
from conceptual_shadows.readers.files import damaged, open_bytes, open_text, reading
from conceptual_shadows.readers.numerals import parse_numbers

MAX_CELLS = 50_000_000
REMARK_LINE = f"(?m)^({'|'.join(delimited.REMARKS)}).*"


@dataclass(frozen=True, eq=False)
class Table:
    """Columns are addressed by position, or by name in any letter case and spacing."""

    path: Path
    names: list[str] | None
    columns: list[list[str]] = field(repr=False)  # every cell as text
    lines: Sequence[int] = field(repr=False)  # where each row starts in the file
    separator: str | None = None  # None for JSON and Parquet
    typed: frozenset[int] = frozenset()  # columns that the file itself stores as numbers

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that the header has."""
        have = [delimited.plain_name(name) for name in self.names or []]
        return next((have.index(n) for n in map(delimited.plain_name, names) if n in have), None)

    def position(self, column: int | str) -> int:
        at = self.find(column) if isinstance(column, str) else column
        if at is not None and 0 <= at < len(self.columns):
            return at
        hint = did_you_mean(str(column), self.names or [], 1)
        have = (
            f"Its columns are: {', '.join(self.names[:30])}" if self.names else "It has no header"
        )
        raise ShadowsError(f"{self.path}: has no column {column!r}.{hint} {have}.")

    def texts(self, column: int | str) -> list[str]:
        return self.columns[self.position(column)]

    def numbers(self, column: int | str) -> np.ndarray:
        """Float64, NaN for an empty cell. A cell that is ambiguous or no number is refused."""
        at = self.position(column)
        if at in self.typed:
            values = np.array([float(cell or "nan") for cell in self.columns[at]])
            return np.where(np.isfinite(values), values, np.nan)
        return parse_numbers(self.columns[at], self.place, commas_likely=self.separator == ";")

    def is_numeric(self, column: int | str) -> bool:
        """Whether most of the column's filled cells are numbers."""
        return delimited.mostly_numbers(self.texts(column)[:: len(self) // 500 + 1])

    def place(self, row: int) -> str:
        """The start of a message about a row."""
        return f"{self.path}: {'line' if self.separator else 'record'} {self.lines[row]}"


def read_table(path: str | Path, tidy: bool = True) -> Table:
    """`tidy` trims the cells and gives accents and spaces their usual form."""
    path = Path(path)
    with open_bytes(path) as file:
        start = file.read(4096)
    if start.startswith(b"PAR1"):
        table = _read_parquet(path)
    else:
        table = _read_json(path) if is_json(start) else _without_total(_read_delimited(path))
    if tidy:
        for column in table.columns:
            column[:] = map(as_typed, column)
    return table


def as_typed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().replace("\xa0", " "))


def is_json(start: bytes) -> bool:
    content = re.sub(REMARK_LINE.encode(), b"", start.removeprefix(b"\xef\xbb\xbf"))
    return bool(re.match(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', content))


def _without_total(table: Table) -> Table:
    """A last row that is called "Total" and adds up a column is no data."""
    if len(table) > 2 and any(
        delimited.plain_name(c[-1]) in ("total", "sum") for c in table.columns
    ):
        for at in filter(table.is_numeric, range(len(table.columns))):
            with suppress(ShadowsError):
                values = table.numbers(at)
                if np.isclose(np.nansum(values[:-1]), values[-1]):
                    return replace(
                        table, columns=[c[:-1] for c in table.columns], lines=table.lines[:-1]
                    )
    return table


def _read_delimited(path: Path) -> Table:
    shape = delimited.find_shape(path)
    with open_text(path) as file:
        quoted = not delimited.quotes_are_text(file, shape)
    cells: list[str] = []
    lines = []
    with open_text(path) as file:
        # A quotation that never closes swallows the last, extra line.
        for row in delimited.rows_of(chain(file, ["\n", "\0"]), shape.separator, quoted):
            if row[0] >= shape.first_line:
                cells += delimited.fitted(row, shape.width, path)
                lines.append(row[0])
                _check_size(path, len(cells))
    if row[1] != ["\0"]:
        raise ShadowsError(
            f"{path}: line {row[0]} opens a quotation that never closes. Close it, and double "
            "any quotation mark inside a quoted cell."
        )
    columns = [cells[at : -shape.width : shape.width] for at in range(shape.width)]
    used = [
        at
        for at, cells in enumerate(columns)
        if any(map(str.strip, cells)) or (shape.names and shape.names[at])
    ]
    names = shape.names and [shape.names[at] for at in used]
    return Table(path, names, [columns[at] for at in used], lines[:-1], shape.separator)


def _read_json(path: Path) -> Table:
    with open_text(path) as file:
        text = file.read()
    text = re.sub(REMARK_LINE, "", text)
    whole = text.lstrip().startswith("[")
    records: list[Any] = []
    lines: list[int] = []
    for line, part in enumerate([text] if whole else text.split("\n"), 1):
        try:
            values = json.loads(part) if whole else [json.loads(part)] if part.strip() else []
        except (ValueError, RecursionError) as error:
            where = f"line {line + getattr(error, 'lineno', 1) - 1}"
            raise ShadowsError(
                f"{path}: {where} is not JSON ({getattr(error, 'msg', error)}). Write one "
                'record on each line, such as {"text": "Fine.", "score": 4}.'
            ) from error
        records += values
        lines += range(line, line + len(values))
    for line, record in zip(lines, records, strict=True):
        if not isinstance(record, dict):
            raise ShadowsError(f"{path}: record {line} has no named fields. Remove it.")
    names = list(dict.fromkeys(name for record in records for name in record))
    _check_size(path, len(names) * len(records))
    return _typed(path, {name: [record.get(name) for record in records] for name in names}, lines)


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with reading(path), open_bytes(path) as file:
        try:
            yield ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        except (pyarrow.ArrowException, OverflowError, UnicodeError) as error:
            raise damaged(path, error) from error


def _read_parquet(path: Path) -> Table:
    with open_parquet(path) as file:
        _check_size(path, file.metadata.num_rows * file.metadata.num_columns)
        table = file.read()
        table.validate(full=True)
        return _typed(path, table.to_pydict(), range(1, len(table) + 1))


def _typed(path: Path, columns: dict[str, list[Any]], lines: Sequence[int]) -> Table:
    if not lines or not columns:
        raise ShadowsError(f"{path}: has no rows. Check the path, or save the file again.")
    typed = frozenset(
        at
        for at, values in enumerate(columns.values())
        if all(value is None or type(value) in (int, float) for value in values)
    )
    texts = [
        ["" if v is None else str(v).encode(errors="replace").decode() for v in values]
        for values in columns.values()
    ]
    return Table(path, [name.strip() for name in columns], texts, lines, typed=typed)


def _check_size(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise ShadowsError(
            f"{path}: has more than {MAX_CELLS:,} cells. Keep only the rows and columns needed."
        )
