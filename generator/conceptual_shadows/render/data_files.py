"""Results as JSON and CSV."""

import csv
import dataclasses
import io
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from conceptual_shadows.core.records import fields_of
from conceptual_shadows.render.markup import visible

_AS_THEY_ARE = {int, str, bool, type(None)}
_FORMULA = re.compile(r"\s*[=+\-@]")


def plain(value: Any) -> Any:
    """A result as JSON's types, with six significant digits and without its bulk fields."""
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, list | tuple):
        return [item if type(item) in _AS_THEY_ARE else plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {key: plain(item) for key, item in _stored_fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return value


def _stored_fields(record: Any) -> Iterator[tuple[str, Any]]:
    for field in fields_of(type(record)):
        value = getattr(record, field.name)
        if not field.metadata:
            yield field.name, value
        elif key := field.metadata.get("spread"):
            yield from ((key.format(name), item) for name, item in value.items())


def to_json(value: Any) -> str:
    return json.dumps(plain(value), separators=(",", ":"))


def to_csv(columns: Mapping[str, Sequence[Any] | np.ndarray]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets a quote first."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, columns))
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))
    return text.getvalue().encode("utf-8-sig")


def _cells(column: Sequence[Any] | np.ndarray) -> list[Any]:
    if isinstance(column, np.ndarray) and column.dtype.kind in "iub":
        return column.tolist()
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        return [f"{value:.5g}" for value in column.tolist()]
    return [_inert(cell) if isinstance(cell, str) else plain(cell) for cell in column]


def _inert(text: str) -> str:
    if not text.isprintable():
        text = visible(text)
    return f"'{text}" if _FORMULA.match(text) else text
