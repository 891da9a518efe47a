"""One word a line with its tags beside it, and an empty line after each sentence (CoNLL-2003)."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from conceptual_shadows.sources.corpora.gold import Annotated, spellings, tag_like
from conceptual_shadows.sources.corpora.lines import Line, blocks, broken

SEPARATORS = ("\t", " ", ",", ";")
WORD_HEADINGS = {"word", "words", "token", "tokens", "form", "text"}
MAX_COLUMNS = 30


@dataclass(frozen=True)
class Shape:
    separator: str
    width: int
    word: int  # the words' column
    has_heading: bool


def find_shape(sample: list[str], labels: Sequence[str]) -> Shape | None:
    """How the lines divide, if most have the same columns and one of those holds tags."""
    known = spellings(labels)
    for separator in SEPARATORS if sample else ():
        rows = [_fields(text[:2000], separator) for text in sample]
        [(width, count)] = Counter(map(len, rows)).most_common(1)
        if not 2 <= width <= MAX_COLUMNS or 2 * count <= len(rows):
            continue
        table = list(zip(*(row for row in rows if len(row) == width), strict=True))
        names = [column[0].lower() for column in table]
        heading = next((n for n, name in enumerate(names) if name in WORD_HEADINGS), None)
        if any(name in known for name in names):
            heading = None
        word = int(all(map(str.isdigit, table[0]))) if heading is None else heading
        cells = [column[heading is not None :] for column in table[word + 1 :]]
        if any(_holds_tags(column, known, width == 2 or count > 3) for column in cells):
            return Shape(separator, width, word, heading is not None)
    return None


def _holds_tags(column: Sequence[str], known: dict[str, str], enough_lines: bool) -> bool:
    """A few lines of prose with one capital word or full stop in the same place are no table."""
    tags = [cell for cell in column if tag_like(cell, known)]
    return (
        enough_lines and 5 * len(tags) >= 4 * len(column) and any(map(str.isalpha, "".join(tags)))
    )


def read(lines: Iterable[Line], file: Path, shape: Shape) -> Iterator[Annotated]:
    heading_due = shape.has_heading
    for block in blocks(lines, file, " \t" + shape.separator):
        rows = []
        for number, text in block:
            row = _fields(text, shape.separator)
            if heading_due:  # what stands above it is a title
                heading_due = (
                    len(row) != shape.width or row[shape.word].lower() not in WORD_HEADINGS
                )
            elif len(row) == shape.width and row[shape.word]:
                rows.append(row)
            elif not text.startswith(("#", "-DOCSTART-")):
                problem = f"needs a word and its tags in {shape.width} columns, as the others have."
                raise broken(file, number, f"{problem} Correct it, or start a comment with #.")
        if rows := [row for row in rows if row[shape.word] != "-DOCSTART-"]:
            table = list(zip(*rows, strict=True))
            tags = {str(n + 1): table[n] for n in range(shape.word + 1, shape.width)}
            yield Annotated(list(table[shape.word]), [True] * len(rows), dict(tags))


def _fields(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.split()
    cells = text.rstrip(" \t").split(separator)
    # A spreadsheet quotes cells, but other programs write the token " as it is.
    if any(len(cell) > 1 and '"' in cell for cell in cells) and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]
