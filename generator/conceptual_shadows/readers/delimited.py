"""How a CSV or TSV file is laid out: its separator, its quotes, its header and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import not_utf8, open_text
from conceptual_shadows.readers.numerals import is_missing, is_number

SEPARATORS = "\t;|,"  # the less likely a character is inside a cell, the earlier
SAMPLE_CHARACTERS = 1 << 19
SAMPLE_ROWS = 100
MAX_CELL_CHARACTERS = 1 << 24
WORD_COLUMNS = ("word", "words", "token", "tokens", "term", "terms", "phrase", "phrases", "lemma")
USUAL_COLUMNS = (*WORD_COLUMNS, "text", "sentence", "review", "label", "name", "score", "id")
REMARKS = ("# ", "// ", "```")
UNIT = re.compile(r"[$¢£¥₠-₿%]|[(\[]\D*[)\]]|[A-Z]{3}")

Row = tuple[int, list[str]]  # the line that it starts on, and its cells


@dataclass(frozen=True)
class Shape:
    separator: str
    width: int
    names: list[str] | None
    first_line: int  # of the data
    sample: list[list[str]]  # the first rows of data


def plain_name(name: str) -> str:
    """A column's name without regard to letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def rows_of(
    lines: Iterable[str], separator: str, quoted: bool = True, padded: bool = True
) -> Iterator[Row]:
    """The rows that are neither empty nor a comment."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    quote = '"' if quoted else None
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=padded)
    line = 1
    for cells in reader:
        if any(map(str.strip, cells)) and not (len(cells) == 1 and cells[0].startswith(REMARKS)):
            yield line, cells
        line = reader.line_num + 1


def quotes_are_text(lines: Iterable[str], shape: Shape) -> bool:
    """Many programs write TSV without quoting, so that a quotation mark may be a lone word."""
    if shape.separator != "\t":
        return False
    stray = False
    for number, line in enumerate(lines, 1):
        if number >= shape.first_line and line.strip():
            if line.count("\t") + 1 < shape.width:
                return False
            if not stray and '"' in line:
                stray = any(map(_badly_quoted, line.rstrip("\n").split("\t")))
    return stray


def _badly_quoted(cell: str) -> bool:
    cell = cell.strip()
    return cell[:1] == '"' and (
        len(cell) < 2 or cell[-1] != '"' or '"' in cell[1:-1].replace('""', "")
    )


def find_shape(path: Path) -> Shape:
    with open_text(path) as file:
        sample = file.read(SAMPLE_CHARACTERS) + file.readline(MAX_CELL_CHARACTERS)
        if "\0" in sample[:4]:
            raise not_utf8(path)
        if re.match(r"\s*<(!doctype|html)", sample, re.IGNORECASE):
            raise ShadowsError(f"{path}: this is a web page, not a table. Download the raw file.")
        sample = re.sub(r'\A"?sep=.?"?[\t;,]*(?=\n)', "", sample)
        separator, width, rows = _split(sample.split("\n"))
    if not rows:
        raise ShadowsError(f"{path}: is empty. Check the path, or save the file again.")
    header, start = _find_header(rows, width)
    if start == len(rows):
        raise ShadowsError(f"{path}: has a header but no rows. Add the data below it.")
    names = header and [name.strip() for name in header]
    return Shape(separator, width, names, rows[start][0], [cells for _, cells in rows[start:]])


def _split(lines: list[str]) -> tuple[str, int, list[Row]]:
    """The separator that cuts most rows into the same number of cells."""
    readings = []
    for separator, quoted in [("\t", True), ("\t", False), *((s, True) for s in SEPARATORS[1:])]:
        rows: list[Row] = []
        with suppress(csv.Error):
            for row in rows_of(lines, separator, quoted):
                rows.append(row)
                if len(rows) == SAMPLE_ROWS:
                    break
        widths = [len(cells) for _, cells in rows]
        width, count = max(
            Counter(w for w in widths if w > 1).items(), key=lambda p: p[::-1], default=(1, 0)
        )
        if count and widths[widths.index(width) :].count(1) <= count >= widths.count(1) / 4:
            readings.append((count, separator, width, rows))
    text = "\n".join(lines)
    bare = [_without_quoted_cells(text, reading[1]) for reading in readings]
    readings = [r for r in readings if all(r[1] in b for b in bare)] or readings
    readings.sort(key=lambda reading: (SEPARATORS.index(reading[1]), -reading[0]))
    for count, separator, width, rows in readings:
        if count >= 0.7 * max(reading[0] for reading in readings):
            return separator, width, rows
    return "\t", 1, list(rows_of(lines[: 10 * SAMPLE_ROWS], "\t", quoted=False))


def _without_quoted_cells(text: str, separator: str) -> str:
    """A character that occurs only inside quoted cells separates nothing."""
    edge = f"[^{separator}\n]"
    return re.sub(f'(?<!{edge})"(?:[^"]++|"")*+"(?!{edge})', "", text)


def _find_header(rows: list[Row], width: int) -> tuple[list[str] | None, int]:
    """The header, if there is one, and the position of the first row of data."""
    table = [(cells + [""] * width)[:width] for _, cells in rows]
    lower = table[len(table) // 2 :]
    shown = sorted({*range(min(width, 12)), *range(max(width - 4, 0), width)})
    filled = [at for at in shown if any(row[at].strip() for row in lower)]
    numeric = [at for at in filled if mostly_numbers(row[at] for row in lower)]

    def is_title(at: int) -> bool:
        used = [column for column in filled if table[at][column].strip()]
        return len(filled) > 1 and (used == filled[:1] or len(rows[at][1]) < min(width - 1, 3))

    def is_data(row: list[str]) -> bool:
        hits = sum(is_number(row[at]) or is_missing(row[at]) for at in numeric)
        return 2 * hits >= len(numeric) and any(is_number(row[at]) for at in numeric)

    top = next((at for at in range(len(rows)) if not is_title(at)), 0)
    known = (
        at
        for at in range(top, min(top + 8, len(rows)))
        if _counts_columns(table[at])
        or (not is_data(table[at]) and any(plain_name(c) in USUAL_COLUMNS for c in table[at][:20]))
    )
    if not numeric:
        named = next(known, None) == top or _stands_out(table[top:], filled)
        return (table[top], top + 1) if named else (None, top)
    data = next((at for at in range(top, len(rows)) if is_data(table[at])), len(rows))
    header = next(known, None)
    if header is None or (header > data and any(is_missing(table[header][n]) for n in numeric)):
        above = [
            at for at in range(top, data) if not all(is_missing(table[at][n]) for n in numeric)
        ]
        header = max(above, key=lambda at: (sum(map(bool, table[at])), at), default=None)
    if header is None:
        return None, top
    short = len(rows[header][1]) == width - 1 and _counts_columns(["", *rows[header][1]])
    units = header + 1 < data and all(UNIT.fullmatch(table[header + 1][n].strip()) for n in numeric)
    return ["", *rows[header][1]] if short else table[header], header + 1 + units


def mostly_numbers(cells: Iterable[str]) -> bool:
    kinds = [is_number(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(kinds) > len(kinds)


def counts_up(cells: list[str]) -> bool:
    """Whether the cells number rows or columns, from 0 or from 1."""
    return cells in ([str(n + start) for n in range(len(cells))] for start in (0, 1))


def _counts_columns(row: list[str]) -> bool:
    """As pandas names the columns of a matrix: 0, 1, 2 and so on."""
    digits = [cell.strip() for cell in row if cell.strip().isdigit()]
    others = [plain_name(cell) or cell.strip() for cell in row if not cell.strip().isdigit()]
    counting = counts_up(digits)
    named = any(name in ("", *USUAL_COLUMNS) for name in others)
    return counting and len(others) <= 3 and len(digits) >= (2 if named or not others else 4)


def _stands_out(table: list[list[str]], columns: list[int]) -> bool:
    """Whether the first row heads a column of a few repeated labels, without being one."""
    below = [Counter(row[at] for row in table[1:]) for at in columns]
    return any(
        labels and 4 * len(labels) <= labels.total() and table[0][at] not in labels
        for at, labels in zip(columns, below, strict=True)
    )


def fitted(row: Row, width: int, path: Path) -> list[str]:
    """A row's cells, padded to the table's width. A row that is too long is refused."""
    line, cells = row
    if len(cells) == width:
        return cells
    if any(map(str.strip, cells[width:])):
        raise ShadowsError(
            f"{path}: line {line} has {len(cells)} cells, not {width}. Put quotation marks around "
            "a cell that holds the separator, and double any quotation mark inside it."
        )
    return (cells + [""] * width)[:width]
