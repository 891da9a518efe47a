"""The one reader of tables: CSV and its kin, JSON, JSON Lines, Parquet and folders of Parquet.

table = open_table(path, setting)                  # reads only the first rows
text = table.choose(role, setting)                 # see roles.py
for vectors in table.matrices([column]): ...       # float32, a batch at a time
table.read(other_columns)                          # a typed Arrow table
table.report(rows, f"texts from {text}", used=[text, column])
"""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers import roles
from conceptual_shadows.readers.delimited import BLOCK_CHARACTERS, Dialect, find_dialect
from conceptual_shadows.readers.files import damaged, open_bytes, open_text, opening, reading
from conceptual_shadows.readers.numerals import parse_numbers
from conceptual_shadows.readers.roles import Choice, Column, Role

MAX_CELLS = 50_000_000
SAMPLE_ROWS = 1000
SAMPLE_CELLS = 50_000
BATCH_VALUES = 1 << 20
TO_PLAIN = str.maketrans(",−–", ".--")
RECORDS = 'Write one record on each line, such as {"text": "Fine.", "score": 4}.'
JSON_REMARK = r"(?m)^[ \t]*(#|//|```).*"

Arrays = list[Any]  # some rows, as an Arrow array for each column asked for


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    source: Callable[..., Iterator[Arrays]] = field(repr=False)  # takes the columns' positions
    columns: list[Column] = field(default_factory=list)  # without those that are wholly empty
    dialect: Dialect | None = None  # None for JSON and Parquet
    height: int | None = None  # where the file states it, or all rows were read

    @property
    def has_header(self) -> bool:
        return any(column.name for column in self.columns)

    def choose(
        self, role: Role, given: Choice = None, taken: Collection[Column | None] = ()
    ) -> Column:
        return roles.choose(self.path, self.columns, role, given, taken)

    def batches(self, columns: Sequence[Column], floats: bool = False) -> Iterator[Arrays]:
        """The rows in order, a few megabytes at a time. A text file's cells are text.

        `floats` lets it give all columns but the first as float32, which is faster.
        """
        source = partial(self.source, floats=True) if floats and self.dialect else self.source
        with _parsing(self.path):
            yield from (batch for batch in source([c.at for c in columns]) if len(batch[0]))

    def texts(self, column: Column) -> list[str]:
        """All of a column's cells, as they are written."""
        return [text for (array,) in self.batches([column]) for text in as_texts(array)]

    def matrices(self, columns: Sequence[Column]) -> Iterator[np.ndarray]:
        """One column of vectors, or a column for each dimension, as batches of float32 rows."""
        row, width = 0, None
        for batch in self.batches(columns):
            matrix = self.to_matrix(batch, row, width)
            row, width = row + len(matrix), matrix.shape[1]
            yield matrix

    def to_matrix(self, arrays: Arrays, row: int = 0, width: int | None = None) -> np.ndarray:
        """A batch that starts at `row` as float32. Values that are not finite are kept."""
        from pyarrow import compute

        if len(arrays) > 1:
            return np.array([self._floats(array, row, 1) for array in arrays]).T
        lists = _split_vectors(arrays[0]) if _stored(arrays[0].type) == "text" else arrays[0]
        lengths = compute.list_value_length(lists).fill_null(0).to_numpy()
        width = width or int(np.bincount(lengths).argmax())
        if (odd := np.flatnonzero(lengths != width)).size:
            raise ShadowsError(
                f"{self.place(row + odd[0])} has {lengths[odd[0]]} values, not {width}. Correct "
                "or remove the row."
            )
        return self._floats(lists.flatten(), row, width).reshape(len(lists), width)

    def read(self, columns: Sequence[Column]) -> Any:
        """Whole columns as an Arrow table. A text file's numbers and ISO dates get their types."""
        import pyarrow
        from pyarrow import compute

        arrays = self._arrays(columns)
        for at, column in enumerate(columns):
            if _stored(arrays[at].type) == "text" and (self.dialect or not column.is_numeric):
                cells = compute.if_else(compute.equal(arrays[at], ""), None, arrays[at])
                with suppress(ShadowsError, pyarrow.ArrowInvalid):
                    if column.is_numeric:
                        numbers = self.numbers(replace(column, cells=as_texts(cells)))
                        arrays[at] = pyarrow.array(numbers, mask=np.isnan(numbers))
                    else:
                        arrays[at] = cells.cast("timestamp[us]")
        return pyarrow.table(arrays, [column.name or str(column) for column in columns])

    def whole(self) -> "Table":
        """The table with every cell in its columns, trimmed, and without a row of totals."""
        columns = []
        for column, array in zip(self.columns, self._arrays(self.columns, MAX_CELLS), strict=True):
            with _parsing(self.path):
                cells = list(map(as_typed, as_texts(array)))
            columns.append(
                Column(column.at, column.name, cells, column.stored and _stored(array.type))
            )
        if len(columns[0].cells) > 2 and self._ends_in_totals(columns):
            columns = [replace(column, cells=column.cells[:-1]) for column in columns]
        return replace(self, columns=columns, height=len(columns[0].cells))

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

    def _arrays(self, columns: Sequence[Column], limit: float = np.inf) -> Arrays:
        import pyarrow

        batches, cells = [], 0
        for batch in self.batches(columns):
            batches.append(batch)
            if max(cells := cells + len(batch[0]), self.height or 0) * len(columns) > limit:
                raise ShadowsError(
                    f"{self.path}: has more than {limit:,} cells. Keep only the rows and columns "
                    "needed."
                )
        arrays = []
        for chunks in zip(*batches, strict=True):
            try:  # JSON's types may change from one batch to the next
                parts = [pyarrow.table([chunk], ["cells"]) for chunk in chunks]
                arrays.append(pyarrow.concat_tables(parts, promote_options="permissive")[0])
            except pyarrow.ArrowException:
                arrays.append(pyarrow.chunked_array(map(as_texts, chunks), pyarrow.string()))
        return arrays

    def _floats(self, array: Any, row: int, per_row: int) -> np.ndarray:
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
                    f"{self.place(row + at // per_row)} holds "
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
    with _parsing(path):
        if path.is_dir() or is_parquet(start := opening(path)):
            table, names = _open_parquet(path)
        elif is_json(start):
            table, names = _open_json(path)
        else:
            dialect = find_dialect(path, header)
            table = Table(path, dialect.batches, dialect=dialect)
            names = dialect.names or [""] * dialect.width
        columns = _sampled(table, names)
    if not columns or not columns[0].cells:
        raise ShadowsError(f"{path}: has no rows. Check the path, or save the file again.")
    named = {roles.plain_name(setting) for setting in settings if isinstance(setting, str)}
    firsts = {roles.plain_name(column.cells[0]) for column in columns if not column.name}
    if table.dialect and not table.dialect.names and any(map(str.isalpha, "".join(named & firsts))):
        return open_table(path, header=True)
    return replace(table, columns=columns)


def table_of(path: Path, columns: dict[str, list[Any]]) -> Table:
    """Python values as a table. `path` names it in messages."""
    arrays = list(map(_array, columns.values()))
    table = Table(path, lambda wanted: iter([[arrays[at] for at in wanted]]))
    return replace(table, columns=_sampled(table, list(columns)))


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1") and not re.match(rb"PAR1[ -~\t\r\n]{4}", start)


def is_json(start: bytes) -> bool:
    content = re.sub(JSON_REMARK.encode(), b"", start.removeprefix(b"\xef\xbb\xbf"))
    return bool(re.match(rb'\s*((\[\s*)?\{\s*"([^"\\\n]|\\.)*"\s*:|\[\s*\[\s*["\d-])', content))


def as_typed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().replace("\xa0", " "))


def as_texts(array: Any) -> list[str]:
    """Any Arrow array's cells as text. Bytes that are not UTF-8 become escapes."""
    return [cell if type(cell) is str else _text(cell) for cell in array.to_pylist()]


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value).encode(errors="backslashreplace").decode()


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    import pyarrow

    with reading(path), np.errstate(over="ignore"):
        try:
            yield
        except (pyarrow.ArrowException, OverflowError) as error:
            raise damaged(path, error) from error


def _stored(kind: Any) -> Any:
    from pyarrow import types

    def is_number(kind: Any) -> bool:
        return types.is_floating(kind) or types.is_integer(kind) or types.is_decimal(kind)

    if "list" in str(kind).partition("<")[0]:
        return "vector" if is_number(kind.value_type) else "other"
    is_text = re.fullmatch("(large_|fixed_size_)?(string|binary).*|null", str(kind))
    return "number" if is_number(kind) else "text" if is_text else "other"


def _sampled(table: Table, names: Sequence[str]) -> list[Column]:
    """The columns with their first cells."""
    height = min(max(SAMPLE_CELLS // max(len(names), 1), 20), SAMPLE_ROWS)
    step = 64 if table.height else len(names) or 1  # each open Parquet column holds its own pages
    columns = []
    for left in range(0, len(names), step):
        some = range(left, min(left + step, len(names)))
        batches = table.source(some)
        first = next((batch for batch in batches if len(batch[0])), None)
        getattr(batches, "close", bool)()
        for at, array in zip(some, first or [], strict=False):
            stored = None if table.dialect else _stored(array.type)
            cells = as_texts(array[: 5 if stored == "vector" else height])
            if names[at] or any(map(str.strip, cells)):
                columns.append(Column(at, _text(names[at]).strip(), cells, stored))
    return columns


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


def _open_parquet(path: Path) -> tuple[Table, list[str]]:
    from pyarrow.parquet import ParquetFile

    parts = [path]
    if path.is_dir():
        inside = [file.relative_to(path) for file in path.rglob("*.parquet") if file.is_file()]
        inside.sort(key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))
        parts = [path / file for file in inside if not any(p[0] in "._" for p in file.parts)]
    if not parts:
        raise ShadowsError(f"{path}: is a folder without .parquet files. Name the table itself.")

    def files() -> Iterator[Any]:
        for part in parts:
            with _parsing(part), open_bytes(part) as content:
                known = kept.get(part)
                yield ParquetFile(content, metadata=known, buffer_size=1 << 16, pre_buffer=False)

    kept: dict[Path, Any] = {}
    schemas = []
    for part, file in zip(parts, files(), strict=True):
        kept[part] = file.metadata
        schemas.append(file.schema_arrow.names)
    names = schemas[0]
    for part, schema in zip(parts, schemas, strict=True):
        if sorted(schema) != sorted(set(names)):
            raise ShadowsError(
                f"{part}: has two columns of one name, or other columns than the first part. Save "
                "it again."
            )

    def batches(columns: Sequence[int]) -> Iterator[Arrays]:
        wanted = [names[at] for at in columns]
        height = min(max(BATCH_VALUES // (16 * len(wanted)), 256), 2048)
        with closing(files()) as opened:  # type: ignore[type-var]
            for file in opened:
                rows = 0
                for group in range(file.num_row_groups):
                    for batch in file.iter_batches(height, [group], wanted, use_threads=False):
                        batch.validate(full=True)
                        rows += len(batch)
                        yield [_plain_array(batch.column(name)) for name in wanted]
                if rows != file.metadata.num_rows:
                    raise damaged(path, "its columns differ in length")

    return Table(path, batches, height=sum(part.num_rows for part in kept.values())), names


def _plain_array(array: Any) -> Any:
    """A tensor column as its lists, and a categorical one as its values."""
    array = getattr(array, "storage", array)
    return array.dictionary_decode() if hasattr(array, "dictionary_decode") else array


def _open_json(path: Path) -> tuple[Table, list[str]]:
    with open_text(path) as file:
        lines = list(islice((t for t in file if re.sub(JSON_REMARK, "", t).strip()), 2))
    if len(lines) < 2 or not (lines[0].rstrip().endswith("}") and lines[0].lstrip()[0] == "{"):
        with open_text(path) as file:
            columns = _json_columns(path, _parse_json(path, file.read(), 1))
        return table_of(path, columns), list(columns)

    def blocks() -> Iterator[list[dict[str, Any]]]:
        line = 1
        with open_text(path) as file:
            while block := file.readlines(BLOCK_CHARACTERS):
                values = (_parse_json(path, text, at) for at, text in enumerate(block, line))
                yield _records(path, (value for value in values if value is not None))
                line += len(block)

    def batches(columns: Sequence[int]) -> Iterator[Arrays]:
        for records in blocks():
            yield [_array([record.get(names[at]) for record in records]) for at in columns]

    names = list(dict.fromkeys(name for record in next(blocks()) for name in record))
    return Table(path, batches), names


def _parse_json(path: Path, text: str, line: int) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        return json.loads(re.sub(JSON_REMARK, "", text).rstrip() or "null")
    except (ValueError, RecursionError) as error:
        raise ShadowsError(
            f"{path}: line {line + getattr(error, 'lineno', 1) - 1} is not JSON "
            f"({getattr(error, 'msg', error)}). {RECORDS}"
        ) from error


def _json_columns(path: Path, data: Any) -> dict[str, list[Any]]:
    """Of records, of a mapping from words to numbers or vectors, or of columns by their names."""
    if isinstance(data, dict) and all(n.isdigit() and type(r) is dict for n, r in data.items()):
        data = list(data.values())
    if isinstance(data, dict) and not {"columns", "data"} <= data.keys():
        values = list(data.values())
        firsts = [value[0] if isinstance(value, list) and value else value for value in values]
        if all(type(first) in (int, float) for first in firsts):
            return {"word": list(data), "value": values}
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
            return data
        if all(isinstance(value, dict) for value in values):  # as pandas writes by default
            rows = list(values[0])
            index = {} if all(map(str.isdigit, rows)) else {"index": rows}
            return index | {name: [cells.get(row) for row in rows] for name, cells in data.items()}
    records = _records(path, data if isinstance(data, list) else [data])
    names = dict.fromkeys(name for record in records for name in record)
    if len(names) * len(records) > MAX_CELLS:
        raise ShadowsError(f"{path}: has more than {MAX_CELLS:,} cells. Save it as JSON Lines.")
    return {name: [record.get(name) for record in records] for name in names}


def _records(path: Path, values: Iterable[Any]) -> list[dict[str, Any]]:
    records = list(values)
    for record in records:
        if not isinstance(record, dict) or {"columns", "data"} <= record.keys():
            raise ShadowsError(f"{path}: {record!r:.40} has no named fields. {RECORDS}")
    return records


def _array(values: list[Any]) -> Any:
    import pyarrow

    try:
        return pyarrow.array(values)
    except (pyarrow.ArrowException, OverflowError, UnicodeError):  # values of several types
        return pyarrow.array(map(_text, values), pyarrow.string())
