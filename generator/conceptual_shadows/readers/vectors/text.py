"""GloVe, word2vec and fastText text: on each line a word, then its numbers."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import on_disk
from conceptual_shadows.readers.vectors.blocks import Line, Parsed, parse_with_arrow, read_blocks
from conceptual_shadows.readers.vectors.promises import HEADER, promised_rows
from conceptual_shadows.readers.vectors.rows import Rows, broken_promise, decode_words

KERNEL_FROM_BYTES = 400_000_000  # from here on the kernel repays even its first compilation
SAMPLE_LINES = 50
MAX_TITLE_LINES = 8


@dataclass(frozen=True)
class TextShape:
    dimensions: int
    skipped_lines: int
    promised: int | None = None
    has_words: bool = True


def find_text_shape(start: bytes) -> TextShape | None:
    """How the first lines are laid out, if they are numbers that blanks separate."""
    lines = start.removeprefix(BOM_UTF8).split(b"\n", 1000)[:1000]
    filled = [(at, line.split()) for at, line in enumerate(lines) if line.strip()][:SAMPLE_LINES]
    for rank, (at, fields) in enumerate(filled[:MAX_TITLE_LINES]):
        below = [fields for _, fields in filled[rank + 1 :]]
        header = HEADER.fullmatch(lines[at] + b"\n")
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
            return TextShape(width, at, has_words=not bare) if width else None
    return None


def read_text(path: Path, shape: TextShape) -> Rows:
    if shape.promised is None:
        rows = Rows(path, shape.dimensions)
    else:
        rows = promised_rows(path, shape.promised, shape.dimensions, bytes_per_value=2)
    large = on_disk(path)[0].stat().st_size >= KERNEL_FROM_BYTES
    quick, careful = partial(_quick, shape, large), partial(_careful, path, shape)
    read_blocks(rows, shape.skipped_lines + 1, quick, careful)
    if shape.promised not in (None, rows.count):
        raise broken_promise(path, shape.promised or 0, rows.count)
    return rows


def _quick(shape: TextShape, large: bool, block: bytes) -> Parsed | None:
    first = block[: block.index(b"\n")].removesuffix(b"\r")
    if b"\t" in first:
        block, first = block.replace(b"\t", b" "), first.replace(b"\t", b" ")
    if large and shape.has_words:
        from conceptual_shadows.readers.vectors.text_kernel import parse_with_kernel

        return parse_with_kernel(block, shape.dimensions)
    width = shape.has_words + shape.dimensions
    values = range(shape.has_words, width)
    word = 0 if shape.has_words else None
    padded = first.endswith(b" ")
    if padded and block.count(b" \n") + block.count(b" \r\n") != block.count(b"\n"):
        return None
    return parse_with_arrow(block, " ", width + padded, word, values)


def _careful(path: Path, shape: TextShape, block: bytes, first_line: int) -> Iterator[Line]:
    """The values are counted from the right, since a word may hold spaces."""
    width = shape.dimensions
    for number, line in enumerate(block.split(b"\n"), first_line):
        if not (fields := line.rsplit(None, width)):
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
