"""Tables of Python values, from JSON, JSON Lines or a program, as batches of Arrow arrays."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import (
    MAX_CELLS,
    MAX_LINE_CHARACTERS,
    open_lines,
    open_text,
    read_text,
)

BLOCK_CHARACTERS = 1 << 22
BATCH_CELLS = 1 << 20
RECORDS = 'Write one record on each line, such as {"text": "Fine.", "score": 4}.'
REMARK = r"(?m)^[ \t]*(#|//|```).*"


class InMemory:
    height = None

    def __init__(self, columns: dict[str, list[Any]]) -> None:
        self.names, self._arrays = list(columns), list(map(_array, columns.values()))

    def batches(self, columns: Sequence[int], floats: Collection[int] = ()) -> Iterator[list[Any]]:
        yield [self._arrays[at] for at in columns]


class JsonLines:
    """Its columns are the fields of the first few megabytes."""

    height = None

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names = _fields(next(filter(None, self._blocks()), []))

    def batches(self, columns: Sequence[int], floats: Collection[int] = ()) -> Iterator[list[Any]]:
        names, height = [self.names[at] for at in columns], BATCH_CELLS // len(columns) + 1
        for records in self._blocks():
            for some in (records[top : top + height] for top in range(0, len(records), height)):
                yield [_array([record.get(name) for record in some]) for name in names]

    def _blocks(self) -> Iterator[list[dict[str, Any]]]:
        with open_lines(self.path) as lines:
            for first, block in lines.blocks(BLOCK_CHARACTERS):
                numbered = enumerate(block.split("\n"), first)
                values = (_parse(self.path, text, line) for line, text in numbered if text)
                yield _records(self.path, (value for value in values if value is not None))


def is_json(start: bytes) -> bool:
    content = re.sub(REMARK.encode(), b"", start.removeprefix(b"\xef\xbb\xbf"))
    return bool(re.match(rb'\s*((\[\s*)?\{\s*"([^"\\\n]|\\.)*"\s*:|\[\s*\[\s*["\d-])', content))


def open_json(path: Path) -> InMemory | JsonLines:
    with open_text(path) as file:
        pieces = iter(partial(file.readline, MAX_LINE_CHARACTERS), "")
        lines = list(islice((t for t in islice(pieces, 1000) if re.sub(REMARK, "", t).strip()), 2))
    if len(lines) == 2 and lines[0].lstrip()[0] == "{" and lines[0].rstrip(" \t")[-2:] == "}\n":
        return JsonLines(path)
    return InMemory(_columns(path, _parse(path, read_text(path, "Save it as JSON Lines."), 1)))


def as_text(value: Any) -> str:
    """Bytes that are not UTF-8 become escapes."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value).encode(errors="backslashreplace").decode()


def _parse(path: Path, text: str, line: int) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        return json.loads(re.sub(REMARK, "", text).rstrip() or "null")
    except (ValueError, RecursionError) as error:
        raise ShadowsError(
            f"{path}: line {line + getattr(error, 'lineno', 1) - 1} is not JSON "
            f"({getattr(error, 'msg', error)}). {RECORDS}"
        ) from error


def _columns(path: Path, data: Any) -> dict[str, list[Any]]:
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
    names = _fields(records)
    if len(names) * len(records) > MAX_CELLS:
        raise ShadowsError(f"{path}: has more than {MAX_CELLS:,} cells. Save it as JSON Lines.")
    return {name: [record.get(name) for record in records] for name in names}


def _records(path: Path, values: Iterable[Any]) -> list[dict[str, Any]]:
    records = list(values)
    for record in records:
        if not isinstance(record, dict) or {"columns", "data"} <= record.keys():
            raise ShadowsError(f"{path}: {record!r:.40} has no named fields. {RECORDS}")
    return records


def _fields(records: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def _array(values: list[Any]) -> Any:
    import pyarrow

    try:
        return pyarrow.array(values)
    except (pyarrow.ArrowException, OverflowError, UnicodeError):  # values of several types
        return pyarrow.array(map(as_text, values), pyarrow.string())
