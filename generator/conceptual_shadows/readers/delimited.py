"""CSV and its kin: finding the separator and the header, and reading the rows into Arrow.

Arrow reads each regular block. The `csv` module takes the others, and names their faulty lines.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import (
    MAX_LINE_CHARACTERS,
    Lines,
    check_shape,
    in_parallel,
    open_lines,
)
from conceptual_shadows.readers.numerals import counts_up, is_missing, is_number, mostly_numbers
from conceptual_shadows.readers.roles import is_usual_name, is_written_vector

SEPARATORS = "\t;|,"  # the less likely a character is inside a cell, the earlier
NO_SEPARATOR = "\x1f"  # for a table of one column
BLOCK_CHARACTERS = 1 << 22
SAMPLE_CHARACTERS = 1 << 19
MAX_TITLE_ROWS = 10
REMARKS = ("#", "// ", "```")
SEPARATOR_LINE = re.compile(r'\A"?sep=.?"?[\t;,]*(?=\n)')  # Excel's
UNIT = re.compile(r"[$¢£¥₠-₿%]|[(\[]\D*[)\]]|[A-Z]{3}")
DECIMAL_COMMA = re.compile(r"[\t;|] ?-?\d+,\d+ ?($|[\t;|])|^-?\d+,\d+[\t;|]")
INSIDE_QUOTES = r'(?:[^"]++|"")*+'

Row = tuple[int, list[str]]  # the line that it starts on, and its cells


@dataclass(frozen=True)
class Dialect:
    path: Path
    separator: str
    width: int
    quoted: bool = True
    padded: bool = False  # a space may stand between a separator and a quotation mark
    escaped: bool = False  # R writes \" for ""
    even: bool = True  # the first rows all have `width` cells
    header: list[str] | None = None
    first_line: int = 1  # of the data
    height = None

    @property
    def names(self) -> list[str]:
        return self.header or [""] * self.width

    def batches(self, columns: Sequence[int], floats: Collection[int] = ()) -> Iterator[list[Any]]:
        """Arrays of text. Those of `floats` may already be float32."""
        import pyarrow

        blank = rf'[\s"{self.separator}]*?\n'
        types = dict.fromkeys(columns, "string") | dict.fromkeys(floats, "float32")

        def parse(numbered: tuple[int, str]) -> list[Any]:
            block = numbered[1]
            regular = not (self.padded or re.match(blank, block) or re.search(f"\n{blank}", block))
            form = self.separator, self.width, types, self.quoted
            if regular and (batch := parse_block(block.encode(), *form)):
                arrays = dict(zip(types, batch.columns, strict=True))
                return [arrays[at] for at in columns]
            rows = [cells for _, cells in self._rows(*numbered)]
            return [pyarrow.array([row[at] for row in rows], pyarrow.string()) for at in columns]

        return in_parallel(parse, self._blocks())

    def line_of(self, row: int) -> int:
        lines = (line for block in self._blocks() for line, _ in self._rows(*block))
        return next(islice(lines, row, None))

    def _rows(self, first_line: int, block: str) -> Iterator[Row]:
        for line, cells in _split(block, self.separator, self.quoted, self.padded):
            line += first_line - 1
            if _is_comment(cells, self.width):
                continue
            if any(map(str.strip, cells[self.width :])):
                raise ShadowsError(
                    f"{self.path}: line {line} has {len(cells)} cells, not {self.width}. Put "
                    "quotation marks around a cell that holds the separator, and double any "
                    "quotation mark inside it."
                )
            yield line, cells + [""] * (self.width - len(cells))

    def _blocks(self) -> Iterator[tuple[int, str]]:
        """Whole rows, with the number of their first line."""
        size = max(BLOCK_CHARACTERS, 2048 * self.width)  # Arrow pays for each column of a block
        first = SAMPLE_CHARACTERS if self.width > 100 else size  # it may be read only as a sample
        with open_lines(self.path, self.first_line) as lines:
            for line, block in chain(islice(lines.blocks(first), 1), lines.blocks(size)):
                if self.escaped:
                    block = block.replace('\\"', '""')
                if self.quoted and '"' in block:
                    block = self._closed(block, lines, line)
                yield line, block

    def _closed(self, block: str, lines: Lines, line: int) -> str:
        """The block, with the rest of a quoted cell that goes on over its end."""
        edge, gap = f"[^{self.separator}\n]", f"(?<={re.escape(self.separator)} )"
        opens = f"(?:(?<!{edge})|{gap})" if self.padded else f"(?<!{edge})"
        cell = f'"{INSIDE_QUOTES}"(?= *(?!{edge}))|"(?:[^"\n]++|"")*+"'
        closed = re.compile(f'(?:[^"]++|{opens}(?:{cell})|(?!{opens})")*+')
        inside = re.compile(INSIDE_QUOTES)
        end = 0
        while (end := closed.match(block, end).end()) < len(block):  # type: ignore[union-attr]
            more, size = [block[end + 1 :]], 0
            while more[-1] and inside.fullmatch(more[-1]) and size < MAX_LINE_CHARACTERS:
                more.append(lines.read())
                size += len(more[-1])
            if not size:
                line += block.count("\n", 0, end)
                raise ShadowsError(
                    f"{self.path}: line {line} opens a quotation that never closes. Close it, and "
                    "double any quotation mark inside a quoted cell."
                )
            block += "".join(more[1:]) if size < MAX_LINE_CHARACTERS else '"x'
        return block


def parse_block(
    block: bytes, separator: str, width: int, types: dict[int, str], quoted: bool = False
) -> Any:
    """An Arrow batch of the columns in `types`; None unless every line fits them."""
    import pyarrow
    from pyarrow import csv

    named = {str(at): pyarrow.type_for_alias(kind) for at, kind in types.items()}
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pyarrow.py_buffer(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(
                delimiter=separator, quote_char=quoted and '"', newlines_in_values=quoted
            ),
            csv.ConvertOptions(column_types=named, include_columns=list(named), null_values=[]),
        )
    except pyarrow.ArrowInvalid:
        return None
    return next(iter(table.combine_chunks().to_batches()), None)


def find_dialect(path: Path, header: bool | None = None) -> Dialect:
    """`header` says whether there is one, where the caller knows."""
    with open_lines(path) as lines:
        text = SEPARATOR_LINE.sub("", lines.read(SAMPLE_CHARACTERS))
    dialect, rows = _find_separator(path, text)
    if not rows:
        raise ShadowsError(f"{path}: is empty. Check the path, or save the file again.")
    check_shape(path, columns=(width := dialect.width))
    at, start = _find_header([cells for _, cells in rows], width, header)
    if start == len(rows):
        raise ShadowsError(f"{path}: has a header but no rows. Add the data below it.")
    dialect = replace(dialect, first_line=rows[start][0])
    if at is not None:
        line, names = rows[at]
        short = len(names) == width - 1 and any("".join(r[width - 1 :]) for _, r in rows[start:])
        names = [name.strip() for name in ([""] * short + names + [""] * width)[:width]]
        dialect = replace(dialect, header=names)
        if short and text.split("\n")[line - 1].startswith('"'):
            return replace(dialect, quoted=True, escaped=True)
    if dialect.separator in ("\t", NO_SEPARATOR):
        return replace(dialect, quoted=not _quotes_are_text(dialect))
    return dialect


def is_badly_quoted(cell: str) -> bool:
    return cell.lstrip().startswith('"') and not re.fullmatch(f'"{INSIDE_QUOTES}"', cell.strip())


def _split(text: str, separator: str, quoted: bool, padded: bool) -> Iterator[Row]:
    """The rows that are not empty."""
    csv.field_size_limit(4 * MAX_LINE_CHARACTERS)
    lines: Iterable[str] = (line + "\n" for line in text.split("\n"))
    quote = '"' if quoted else None
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=padded)
    line = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            yield line, cells
        line = reader.line_num + 1


def _find_separator(path: Path, text: str) -> tuple[Dialect, list[Row]]:
    """The separator that cuts the most rows alike, and then leaves the least text in a row."""
    readings: list[tuple[tuple[float, ...], Dialect, list[Row]]] = []
    for separator, quoted in [*((s, True) for s in SEPARATORS), ("\t", False), (" ", True)]:
        edge = f"[^{separator}\n]"
        outside = re.sub(f'"(?<!{edge}"){INSIDE_QUOTES}"(?!{edge})', "", text)
        padded = separator == " " or (separator != "\t" and f'{separator} "' in outside)
        rows = list(islice(_split(text, separator, quoted, padded), 100))
        table = [cells for _, cells in rows if not cells[0].startswith(REMARKS)]
        table = table or [cells for _, cells in rows]
        widths = list(map(len, table))
        width = _commonest(widths)
        if width == 1:
            continue
        top = widths.index(width)
        fitting = widths.count(width) + (width > 2 and top > 0 and widths[top - 1] == width - 1)
        last = [cells for cells in table if len(cells) == width][-3:]
        columns = islice(zip(*last, strict=True), 50)
        texts = sum(not _holds_values(cells) for cells in columns)
        if separator == " " and (readings or (texts == width and not text.startswith('"'))):
            continue
        if top <= MAX_TITLE_ROWS:
            dialect = Dialect(path, separator, width, quoted, padded, even=fitting == len(widths))
            torn = sum(cell.count('"') % 2 for row in last for cell in row[:50]) if quoted else 0
            misfits = len(widths) - top - widths.count(width)
            in_prose = f"{separator} " in outside
            odd = (len(widths) - fitting + misfits) / len(widths)
            cuts_a_number = separator == "," and bool(DECIMAL_COMMA.search(",".join(last[-1])))
            rank = (odd, torn, cuts_a_number, texts, in_prose)
            readings.append((rank, dialect, rows))
    if readings:
        _, dialect, rows = min(readings, key=lambda reading: reading[0])
        return dialect, [row for row in rows if not _is_comment(row[1], dialect.width)]
    rows = list(islice(_split(text, NO_SEPARATOR, False, False), 100))
    return Dialect(path, NO_SEPARATOR, 1), rows


def _is_comment(cells: list[str], width: int) -> bool:
    """A row that fits the table is data, and so is a longer one that starts with a hashtag."""
    is_hashtag = len(cells) > width and re.match(r"#\w", cells[0])
    return len(cells) != width and cells[0].startswith(REMARKS) and not is_hashtag


def _holds_values(cells: Sequence[str]) -> bool:
    return mostly_numbers(cells) or is_written_vector(cells[-1])


def _commonest(widths: list[int]) -> int:
    """Of the rows further down, since titles stand at the top."""
    lower = widths[len(widths) // 2 :]
    return max(widths, key=lambda w: (lower.count(w), w > 1, widths.count(w), w), default=1)


def _quotes_are_text(dialect: Dialect) -> bool:
    """Many programs write TSV without quoting, so that a quotation mark may be a lone word."""

    def rows(holding: str) -> Iterator[list[str]]:
        with open_lines(dialect.path, dialect.first_line) as lines:
            for _, block in lines.blocks(BLOCK_CHARACTERS):
                for line in block.split("\n") if holding in block else ():
                    if holding in line and line.strip() and not line.startswith(REMARKS):
                        yield line.split(dialect.separator)

    fitting = (row for row in rows('"') if not "".join(row[dialect.width :]).strip())
    stray = any(is_badly_quoted(cell) for row in fitting for cell in row if '"' in cell)
    return stray and all(len(row) >= dialect.width for row in rows(""))


def _find_header(rows: list[list[str]], width: int, wanted: bool | None) -> tuple[int | None, int]:
    """The position of the header, if there is one, and that of the first row of data."""
    shown = sorted({*range(min(width, 12)), *range(max(width - 4, 0), width)})
    table = [[row[at].strip() if at < len(row) else "" for at in shown] for row in rows]
    lower = list(zip(*table[len(table) // 2 :], strict=True))
    filled = [at for at, cells in enumerate(lower) if any(cells)]
    numeric = [at for at in filled if _holds_values(lower[at])]

    def is_title(at: int) -> bool:
        used = [column for column in filled if table[at][column]]
        return len(filled) > 1 and (used == filled[:1] or len(rows[at]) < min(width - 1, 3))

    def has_values(at: int) -> bool:
        cells = [table[at][column] for column in numeric]
        hits = sum(is_number(cell) or is_written_vector(cell) for cell in cells)
        return hits > 0 and 2 * (hits + sum(map(is_missing, cells))) > len(cells)

    top = next((at for at in range(len(rows)) if not is_title(at)), 0)
    if wanted is not None:
        return (top, top + 1) if wanted else (None, top)
    opening = range(top, min(top + MAX_TITLE_ROWS, len(rows)))
    if not numeric:
        heads = any(map(is_usual_name, table[top])) or _stands_out(table[top:], filled)
        return (top, top + 1) if heads or numbers_columns(rows[top:]) else (None, top)
    data = next((at for at in opening if has_values(at)), top + 1)
    above = [at for at in range(top, data) if not all(is_missing(table[at][n]) for n in numeric)]
    named = [at for at in opening if any(map(is_usual_name, table[at])) and not has_values(at)]
    known = [at for at in named if not any(is_missing(table[at][n]) for n in numeric)]
    known = known or [at for at in named if at < data and len(rows[at]) >= width - 1]
    above = known[:1] or above
    if not known and (not above or width > 4) and data < len(rows) and numbers_columns(rows[data:]):
        return data, data + 1
    if not above:
        return None, top
    header = max(above, key=lambda at: (sum(map(bool, table[at])), at))
    units = header + 1 < data and all(UNIT.fullmatch(table[header + 1][n]) for n in numeric)
    units = units or (header + 1 < data and set(table[header + 1]) <= {"", "-"})
    return header, header + 1 + units


def numbers_columns(rows: list[list[str]]) -> bool:
    """Whether the first row names columns as pandas does those of a matrix: 0, 1, 2 and so on."""
    first = [cell.strip() for cell in rows[0]]
    digits = [cell for cell in first if is_number(cell)]
    others = [cell for cell in first if not is_number(cell)]
    if digits[:2] == ["0", "0"] and not is_number(rows[-1][0]):  # words joined to a matrix
        del digits[0]
    if not digits or not counts_up(digits):  # or those of two matrices, side by side
        joined = digits[:2] == ["0", "1"] and (not others or any(map(is_usual_name, others)))
        return (
            joined
            and len(digits) > 3
            and counts_up([cell.removesuffix(".1") for cell in digits[len(digits) // 2 :]])
        )
    if len(digits) == 1:
        return first == ["", "0"]
    named = not others or not first[0] or any(map(is_usual_name, others))
    decimals = sum(bool(re.search(r"\d[.,e]", cell)) for cell in rows[-1]) >= len(digits)
    return named or len(digits) >= 8 or (decimals and (digits[0] == "0" or len(digits) >= 3))


def _stands_out(table: list[list[str]], columns: list[int]) -> bool:
    """Whether the first row heads a column of a few repeated labels, without being one."""
    below = [Counter(row[at] for row in table[1:]) for at in columns]
    return any(
        labels and 4 * len(labels) <= labels.total() and table[0][at] not in labels
        for at, labels in zip(columns, below, strict=True)
    )
