"""The formats of word2vec, GloVe and fastText's .vec: a word, then its values as text or float32.

Arrow parses each block of text that is perfectly regular. Any other block is read line by line,
which takes the odd lines or says what is wrong with them.
"""

import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.delimited import numbers_columns, parse_block
from conceptual_shadows.readers.files import check_shape, damaged, in_parallel, open_bytes
from conceptual_shadows.readers.numerals import counts_up
from conceptual_shadows.readers.vectors.rows import (
    BLOCK_BYTES,
    MAX_LINE_BYTES,
    Rows,
    broken_promise,
    decode_words,
    first_not_finite,
    not_finite,
    promised_rows,
)

HEADER = re.compile(rb"[ \t]*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*\n")  # word2vec's: words, width
SEPARATOR = re.compile(rb"\t|[,;|]\S")
KEY_PART = re.compile(rb"[^\0- ]{1,60} ")
KEY_BYTES = 300
SAMPLE_LINES = 50
MAX_TITLE_LINES = 8
ARROW_FROM_BYTES = 1 << 16  # below this, importing Arrow takes longer than it saves
CACHED_BYTES = 1 << 18  # a block is copied three times, so it should fit the processor's cache
TEXT_VALUES = re.compile(
    rb"[^\n]{0,1000}?([ \t]+[-+.,\w]+){2}[ \t\r]*(\n|\Z)|[^\n]{0,1000}?( +[-+.\de]+){20}"
)
NOT_TEXT = re.compile(rb"[^\t\n\r -~]")

Parsed = tuple[list[str], np.ndarray]


def is_binary(start: bytes) -> bool:
    """By content, since .bin, .vec and .txt are all used for both kinds."""
    if not (header := HEADER.match(start)):
        return False
    body = start[header.end() :].lstrip(b"\r\n")
    values = body.partition(b" ")[2][: 4 * int(header[2]) + 1]
    if len(values) > 64:
        return len(NOT_TEXT.findall(values)) > len(values) // 8 and not TEXT_VALUES.match(body)
    return bool(NOT_TEXT.search(body.partition(b" ")[2][:200])) and not TEXT_VALUES.match(body)


def read_binary(path: Path) -> Rows:
    with open_bytes(path) as file:
        count, dimensions = map(int, file.readline().split())
        rows = promised_rows(path, count, dimensions, bytes_per_value=4)
        rest = b""
        while rows.count <= count and (block := file.read(CACHED_BYTES)):
            rest = _add_records(rows, rest + block, margin=KEY_BYTES)
            if len(rest) > MAX_LINE_BYTES:
                raise damaged(path, f"word {rows.count + 1:,} never ends")
        rest = _add_records(rows, rest, margin=0)
    if rows.count < count:
        raise broken_promise(path, count, rows.count)
    if rows.count > count or rest.strip():
        raise damaged(path, f"more follows the {count:,} words that its header promises")
    return rows


def _add_records(rows: Rows, data: bytes, margin: int) -> bytes:
    """Add the whole records that end `margin` bytes before `data` does; return what is left."""
    size = 4 * rows.dimensions
    record = re.compile(rb"(?s)\n*+([^ ]*+) (.{%d})|(.+)" % size)
    end = max(len(data) - margin, 0)
    found = record.findall(data, 0, end)
    end -= len(found.pop()[2]) if found and found[-1][2] else 0
    table = np.frombuffer(b"".join(parts[1] for parts in found), "<f4").reshape(-1, size // 4)
    if not _is_garbled(table):
        if found:
            rows.add(decode_words([b" ".join(parts[0] for parts in found)])[0].split(" "), table)
        return data[end:]
    end = 0
    while (match := record.match(data, end, max(len(data) - margin, 0))) and match[2]:
        key, start = match.start(1), _values_start(data, match.start(2), rows.dimensions)
        values = np.frombuffer(data, "<f4", rows.dimensions, start)
        rows.add(decode_words([data[key : start - 1]]), values[None])
        end = start + size
    return data[end:]


def _values_start(data: bytes, first: int, dimensions: int) -> int:
    """A space ends a key, unless more text follows and the values make sense only after that."""
    start = first
    while start + 4 * dimensions <= len(data) and start - first < KEY_BYTES:
        if not _is_garbled(np.frombuffer(data, "<f4", dimensions, start)):
            return start
        if not (more := KEY_PART.match(data, start)):
            break
        start = more.end()
    return first


def _is_garbled(values: np.ndarray) -> bool:
    """Text, or bytes out of step, make floats of any size."""
    sizes = np.abs(values[..., :16])
    return not ((sizes == 0) | ((sizes > 1e-15) & (sizes < 1e9))).all()


@dataclass(frozen=True)
class TextShape:
    dimensions: int
    skipped_lines: int
    promised: int | None = None
    has_words: bool = True


def find_text_shape(start: bytes) -> TextShape | None:
    """How the first lines are laid out, if each is a word and its numbers between blanks."""
    start = start.replace(b"\r", b"\n") if _ends_lines_with_returns(start) else start
    lines = start.removeprefix(BOM_UTF8).split(b"\n", 1000)[:1000]
    filled = [(at, line.split()) for at, line in enumerate(lines) if line.strip()][:SAMPLE_LINES]
    for rank, (at, fields) in enumerate(filled[:MAX_TITLE_LINES]):
        below = [fields for _, fields in filled[rank + 1 :]]
        header = HEADER.fullmatch(lines[at] + b"\n")
        if header and below and header[1] == b"0":  # pandas' names for two columns
            return None
        if header and (int(header[2]) == 1 or not below or max(map(len, below)) > 2):
            bare = bool(below) and all(
                len(f) == int(header[2]) and _is_decimal(f[0]) for f in below
            )
            return TextShape(int(header[2]), at + 1, int(header[1]), has_words=not bare)
        if _is_value(fields[-1]) and sum(map(_is_value, fields)) >= min(len(fields) - 1, 2):
            sample = [fields, *below]
            bare = all(_is_value(f[0]) for f in sample) and any(_is_decimal(f[0]) for f in sample)
            widths = Counter(len(f) if bare else _trailing_values(f[1:]) for f in sample)
            width = widths.most_common(1)[0][0]
            texts = [line for line in lines[:at] if not line.startswith(b"#")]
            rows = [lines[at] for at, _ in filled[rank:]]
            is_table = not width or _has_header(texts, sample) or _has_columns(rows, width)
            return None if is_table else TextShape(width, at, has_words=not bare)
    return None


def _has_header(above: list[bytes], sample: list[list[bytes]]) -> bool:
    cells = min(map(len, sample))
    named = any(map(SEPARATOR.search, above[-2:]))
    named = named or any(cells - len(line.split()) in (0, 1) for line in above[-1:])
    return named or numbers_columns([decode_words(sample[0]), decode_words(sample[-1])])


def _has_columns(lines: list[bytes], width: int) -> bool:
    """Whether quotes, row numbers or counts go with the words, as they do only in a table."""
    rows = [row for line in lines if len(row := line.strip().rsplit(None, width)) > width]
    if len(rows) < 2:
        return False
    words, *values = zip(*rows, strict=True)
    whole = any(all(map(bytes.isdigit, values[at])) for at in (0, -1))
    return (
        all(re.match(rb'".*"$|\d+\s|.*\s\d+$', word) or SEPARATOR.search(word) for word in words)
        or any(re.fullmatch(rb'"[^"]* .*"', word) for word in words)
        or counts_up(decode_words(words))
        or (whole and width > 2 and all(map(_is_decimal, values[1])))
    )


def read_text(path: Path, shape: TextShape) -> Rows:
    if shape.promised is None:
        rows = Rows(path, shape.dimensions)
    else:
        rows = promised_rows(path, shape.promised, shape.dimensions, bytes_per_value=2)
    for parsed in in_parallel(partial(_parse, path, shape), _blocks(path, shape)):
        rows.add(*parsed)
    if shape.promised not in (None, rows.count):
        raise broken_promise(path, shape.promised or 0, rows.count)
    return rows


def _ends_lines_with_returns(start: bytes) -> bool:
    return b"\r" in start and b"\n" not in start


class _ReturnsAsNewlines(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.file.read(len(buffer)).replace(b"\r", b"\n")
        buffer[: len(data)] = data
        return len(data)


def _blocks(path: Path, shape: TextShape) -> Iterator[tuple[int, bytes]]:
    """Whole lines, with the number of the first."""
    size = max(BLOCK_BYTES, 2048 * shape.dimensions)  # Arrow pays for each column of each block
    line = shape.skipped_lines + 1
    with open_bytes(path) as file:
        start = file.read(MAX_LINE_BYTES)
        file.seek(len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0)
        if _ends_lines_with_returns(start):
            file = io.BufferedReader(_ReturnsAsNewlines(file))
        for _ in range(shape.skipped_lines):
            file.readline(MAX_LINE_BYTES)
        while block := file.read(size):
            if len(end := file.readline(MAX_LINE_BYTES)) == MAX_LINE_BYTES:
                raise ShadowsError(
                    f"{path}: has a line of over {MAX_LINE_BYTES:,} bytes. Put each vector on a "
                    "line of its own."
                )
            block += end if (end or block).endswith(b"\n") else end + b"\n"
            yield line, block
            line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            check_shape(path, line - 1)  # empty lines count too


def _parse(path: Path, shape: TextShape, numbered: tuple[int, bytes]) -> Parsed:
    first_line, block = numbered
    parsed = _with_arrow(shape, block) if len(block) >= ARROW_FROM_BYTES else None
    if parsed and np.isfinite(parsed[1]).all():
        return parsed
    lines = list(_by_line(path, shape, block, first_line))
    with np.errstate(over="ignore"):
        values = np.array([line[2] for line in lines], np.float32).reshape(-1, shape.dimensions)
    if (bad := first_not_finite(values)) is not None:
        raise not_finite(path, f"line {lines[bad][0]}", lines[bad][1])
    return [word for _, word, _ in lines if word is not None], values


def _with_arrow(shape: TextShape, block: bytes) -> Parsed | None:
    first = block[: block.index(b"\n")].removesuffix(b"\r")
    if b"\t" in first:
        block, first = block.replace(b"\t", b" "), first.replace(b"\t", b" ")
    width = shape.has_words + shape.dimensions
    types = dict.fromkeys(range(shape.has_words, width), "float32")
    types |= {0: "string"} if shape.has_words else {}
    padded = first.endswith(b" ")  # as fastText writes it
    types |= {width: "string"} if padded else {}
    batch = parse_block(block, " ", width + padded, types)
    if not batch or (padded and any(batch.column(str(width)).to_pylist())):
        return None
    values = batch.select(range(shape.dimensions)).to_tensor(row_major=False)
    return batch.column("0").to_pylist() if shape.has_words else [], values.to_numpy()


def _by_line(
    path: Path, shape: TextShape, block: bytes, first_line: int
) -> Iterator[tuple[int, str | None, list[float]]]:
    """The values are counted from the right, since a word may hold spaces."""
    width = shape.dimensions
    for number, line in enumerate(block.split(b"\n"), first_line):
        is_comment = line.startswith(b"# ") and _trailing_values(line.split()) < min(width, 2)
        if is_comment or not (fields := line.rsplit(None, width)):
            continue
        if shape.has_words and len(fields) == width and line[:1].isspace():
            fields.insert(0, line[: len(line) - len(line.lstrip()) - 1])  # the word is a blank
        if len(fields) != shape.has_words + width:
            raise _bad_line(path, number, line, shape)
        try:
            values = list(map(float, fields[-width:]))
        except ValueError:
            raise _bad_line(path, number, line, shape) from None
        if not shape.has_words:
            yield number, None, values
        elif _ends_in_value(fields):
            raise _bad_line(path, number, line, shape)
        else:
            yield number, decode_words(fields[:1])[0], values


def _ends_in_value(fields: list[bytes]) -> bool:
    """Tells a row with a value too many from a word such as "Windows 7" or "web 2.0"."""
    *before, last = fields[0].split() or [b""]
    return bool(before) and _is_decimal(last) and len(last) >= min(map(len, fields[1:]))


def _bad_line(path: Path, number: int, line: bytes, shape: TextShape) -> ShadowsError:
    fields = line.split()[shape.has_words :]
    odd = [field for field in fields[-shape.dimensions :] if not _is_value(field)]
    if odd and len(fields) >= shape.dimensions:
        return ShadowsError(
            f"{path}: line {number} holds {decode_words(odd)[0][:40]!r} where a number should be. "
            "Correct or remove the line; numbers are written like -0.25."
        )
    return ShadowsError(
        f"{path}: line {number} has {_trailing_values(fields)} values, not {shape.dimensions}. "
        "Correct or remove the line. If it is the last one, the download may be cut short."
    )


def _is_value(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _is_decimal(field: bytes) -> bool:
    return bool(re.search(rb"\.\d|e-\d", field)) and _is_value(field)


def _trailing_values(fields: list[bytes]) -> int:
    return next(
        (n for n, field in enumerate(reversed(fields)) if not _is_value(field)), len(fields)
    )
