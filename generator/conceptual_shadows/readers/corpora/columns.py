"""One word a line with its tags beside it, as in CoNLL-2003 or a spreadsheet."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

from conceptual_shadows.readers.corpora.gold import Annotated, spellings, tag_like
from conceptual_shadows.readers.corpora.lines import Line, blocks, broken

SEPARATORS = ("\t", ",", ";", "|", " ")
WORD_HEADINGS = {"word", "words", "token", "tokens", "form", "text"}
TITLE_LINES = 5
MAX_COLUMNS = 30
NEW_DOCUMENT = "-DOCSTART-"


@dataclass(frozen=True)
class Shape:
    separator: str
    width: int
    word: int  # the words' column
    heading: list[str] | None


def find_shape(sample: list[str], labels: Sequence[str]) -> Shape | None:
    """How the lines divide, if most have the same columns and one of those holds tags."""
    known = spellings(labels)
    for separator in SEPARATORS:
        rows = [row for text in sample if any(row := _fields(text[:2000], separator))]
        width, count = max(Counter(map(len, rows)).items(), key=lambda n: n[::-1], default=(0, 0))
        if not 2 <= width <= MAX_COLUMNS or 2 * count <= len(rows):
            continue
        rows = [row for row in rows if len(row) == width]
        heading = next((row for row in rows[:TITLE_LINES] if _is_heading(row, known)), None)
        table = list(zip(*rows[rows.index(heading) + 1 if heading else 0 :], strict=True))
        if heading:
            word = [name.lower() in WORD_HEADINGS for name in heading].index(True)
        else:
            word = next((n for n, column in enumerate(table) if _holds_words(column, known)), 0)
        # A few lines of prose can have a capital word in the same place.
        if (heading or width == 2 or count > 3) and any(
            _holds_tags(column, known) for column in table[:word] + table[word + 1 :]
        ):
            return Shape(separator, width, word, heading)
    return None


def _is_heading(row: list[str], known: dict[str, str]) -> bool:
    names = {name.lower() for name in row if name}
    return bool(names & WORD_HEADINGS) and not (names - {"pos"}) & known.keys() and len(names) > 1


def _holds_words(column: Sequence[str], known: dict[str, str]) -> bool:
    return not all(cell in ("", known.get(cell)) or cell.isdigit() for cell in column)


def _holds_tags(column: Sequence[str], known: dict[str, str]) -> bool:
    tags = [cell for cell in column if tag_like(cell, known)]
    return 4 * len(tags) >= 3 * len(column) and any(map(str.isalpha, "".join(tags)))


def read(lines: Iterable[Line], file: Path, shape: Shape) -> Iterator[Annotated]:
    names = [name.upper() for name in shape.heading or map(str, range(1, shape.width + 1))]
    if shape.heading:
        body = dropwhile(lambda line: _fields(line[1], shape.separator) != shape.heading, lines)
        lines = islice(body, 1, None)
    ids = next((n for n, name in enumerate(names) if name.startswith("SENT")), None)
    if ids is not None:
        lines = _parted_by_id(lines, shape.separator, ids)
    for block in blocks(lines, file, " \t" + shape.separator):
        if rows := list(_rows(block, file, shape)):
            table = list(zip(*rows, strict=True))
            tags = {name: table[n] for n, name in enumerate(names) if n not in (shape.word, ids)}
            yield Annotated(list(table[shape.word]), [True] * len(rows), dict(tags))


def _parted_by_id(lines: Iterable[Line], separator: str, column: int) -> Iterator[Line]:
    """Put an empty line before each new entry in the column that numbers the sentences."""
    current = ""
    for number, text in lines:
        if (entry := "".join(_fields(text, separator)[column : column + 1])) not in ("", current):
            current = entry
            yield number, ""
        yield number, text


def _rows(block: list[Line], file: Path, shape: Shape) -> Iterator[list[str]]:
    for number, text in block:
        row = _fields(text, shape.separator)
        if text.startswith(NEW_DOCUMENT) or row == shape.heading:
            continue
        if len(row) >= shape.width and row[shape.word] and not any(row[shape.width :]):
            yield row[: shape.width]
        elif not text.startswith("#"):
            problem = f"needs a word and its tags in {shape.width} columns, as the others have."
            raise broken(file, number, f"{problem} Correct it, or start a comment with #.")


def _fields(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.split()
    cells = text.rstrip(" \t").split(separator)
    # A spreadsheet quotes cells, but other programs write the token " as it is.
    quoted = any(cell.strip() != '"' for cell in cells if '"' in cell) or f'"{separator}"' in text
    if quoted and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]
