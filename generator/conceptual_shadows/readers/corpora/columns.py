"""One word a line with its tags beside it, as in CoNLL-2003 or a spreadsheet.

Empty lines and runs of spaces have a meaning here, so the lines are split as they come. The
columns get their roles as in any other table.
"""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, islice, pairwise
from pathlib import Path

from conceptual_shadows.progress import say
from conceptual_shadows.readers.corpora.gold import (
    Annotated,
    Line,
    blocks,
    broken,
    spellings,
    tag_like,
)
from conceptual_shadows.readers.delimited import is_badly_quoted
from conceptual_shadows.readers.numerals import is_missing
from conceptual_shadows.readers.roles import Choice, Column, Role, candidates, check_varied, choose

SEPARATORS = ("\t", ",", ";", "|", " ")
WORDS = Role("words", "word_column = {} beside `corpus`", ["words?|tokens?|form", "text"], bool)
SENTENCES = Role(
    "sentence numbers",
    "sentence_column = {} beside `corpus`",
    ["sent(ence)?(id|idx|index|no|nr|num|number)?"],
    bool,
    lambda column: False,
)
TITLE_LINES = 5
MAX_COLUMNS = 30
CONLL_2012_COLUMNS = 11  # and a further one for each verb of the sentence
COMMENTS = ("#", "```")
NEW_DOCUMENT = "-DOCSTART-"


@dataclass(frozen=True)
class Grid:
    separator: str
    heading: list[str] | None
    columns: list[Column]
    known: dict[str, str]  # the tagger's tags


def find_grid(sample: list[str], labels: Sequence[str]) -> Grid | None:
    """How the lines divide, if most have the same columns and one of those holds tags."""
    known = spellings(labels)
    for separator in SEPARATORS:
        rows = [row for text in sample if any(row := _fields(text[:2000], separator))]
        width, count = max(Counter(map(len, rows)).items(), key=lambda n: n[::-1], default=(0, 0))
        if width > CONLL_2012_COLUMNS and sample[0].startswith("#begin document"):
            rows = [row[:CONLL_2012_COLUMNS] for row in rows]
            width, count = CONLL_2012_COLUMNS, len(rows)
        if not 2 <= width <= MAX_COLUMNS or 2 * count <= len(rows):
            continue
        rows = [row for row in rows if len(row) == width and row[0] != NEW_DOCUMENT]
        heading = next((row for row in rows[:TITLE_LINES] if _is_heading(row, known)), None)
        if not heading and len(rows) > 3 and _heads_tags(rows, known):
            heading = rows[0]
        table = zip(*rows[rows.index(heading) + 1 if heading else 0 :], strict=True)
        columns = [Column(at, heading[at] if heading else "", c) for at, c in enumerate(table)]
        # A few lines of prose can have a capital word in the same place.
        if (heading or width == 2 or count > 3) and any(_holds_tags(c, known) for c in columns):
            return Grid(separator, heading, columns, known)
    return None


def _is_heading(row: list[str], known: dict[str, str]) -> bool:
    names = {name.lower() for name in row if name}
    named = candidates([Column(0, name, ()) for name in names], replace(WORDS, fits=SENTENCES.fits))
    return bool(named) and not (names - {"pos"}) & known.keys() and len(names) > 1


def _heads_tags(rows: list[list[str]], known: dict[str, str]) -> bool:
    """Whether the first row has a name above a column that holds only the tagger's tags."""
    return any(
        name.isalpha() and not tag_like(name, known) and all(tag in known for tag in tags)
        for name, *tags in zip(*rows, strict=True)
    )


def _holds_tags(column: Column, known: dict[str, str]) -> bool:
    tags = [cell for cell in column.cells if tag_like(cell, known)]
    return 4 * len(tags) >= 3 * len(column.cells) and any(map(str.isalpha, "".join(tags)))


def _holds_words(column: Column, known: dict[str, str]) -> bool:
    """Not tags, numbers, ids or brackets, nor a document or a speaker, which stay the same."""
    cells = column.cells
    words = [cell for cell in cells if cell[:1].isalpha() and cell != known.get(cell)]
    words = [word for word in words if not word[-1].isdigit()]
    changes = sum(first != second for first, second in pairwise(cells))
    return 4 * len(words) >= len(cells) and 2 * changes >= len(cells) - 1


def _find_words(file: Path, grid: Grid, given: Choice) -> Column:
    wordy = [column for column in grid.columns if _holds_words(column, grid.known)]
    wordy = [column for column in wordy if not _holds_tags(column, grid.known)] or wordy
    if wordy and all(column.is_numeric for column in grid.columns[: wordy[0].at]):
        del wordy[1:]  # by CoNLL's convention the word comes first, and its lemma later
    role = replace(WORDS, able=lambda column: not column.is_numeric, fits=wordy.__contains__)
    word = choose(file, grid.columns, role, given)
    if len(set(word.cells)) == 1 and len(word.cells) > 3:
        check_varied(file, word.cells, word, WORDS.setting)
    return word


def read(
    lines: Iterable[Line], file: Path, grid: Grid, word_column: Choice, sentence_column: Choice
) -> Iterator[Annotated]:
    word, ids = _find_words(file, grid, word_column), None
    if grid.heading:
        body = dropwhile(lambda line: _fields(line[1], grid.separator) != grid.heading, lines)
        lines = islice(body, 1, None)
    if sentence_column is not None or candidates(grid.columns, SENTENCES, [word]):
        ids = choose(file, grid.columns, SENTENCES, sentence_column, [word])
        lines = _parted_by_id(lines, grid.separator, ids.at)
    say(f"{file.name}: words from {word}; sentences from {ids or 'empty lines'}")
    others = {c.name.upper() or str(c.at + 1): c.at for c in grid.columns if c not in (word, ids)}
    for block in blocks(lines, file, " \t" + grid.separator):
        if rows := list(_rows(block, file, grid, word.at)):
            table = list(zip(*rows, strict=True))
            tags = {name: table[at] for name, at in others.items()}
            yield Annotated(list(table[word.at]), [True] * len(rows), dict(tags))


def _parted_by_id(lines: Iterable[Line], separator: str, column: int) -> Iterator[Line]:
    """Put an empty line before each new entry in the column that numbers the sentences."""
    current, gap = "", False
    for number, text in lines:
        cells = _fields(text, separator)
        if not any(cells):
            gap = True
            continue
        entry = "" if text.startswith(COMMENTS) else "".join(cells[column : column + 1])
        entry = "" if is_missing(entry) else unicodedata.normalize("NFKC", entry)
        if entry != current if entry else gap:
            yield number, ""
        current, gap = entry or current, False
        yield number, text


def _rows(block: list[Line], file: Path, grid: Grid, word: int) -> Iterator[list[str]]:
    width = len(grid.columns)
    for number, text in block:
        row = _fields(text, grid.separator)
        if text.startswith(NEW_DOCUMENT) or row == grid.heading:
            continue
        if (
            len(row) >= width
            and row[word]
            and (width == CONLL_2012_COLUMNS or not any(row[width:]))
        ):
            yield row[:width]
        elif not text.startswith(COMMENTS):
            problem = f"needs a word and its tags in {width} columns, as the others have."
            raise broken(file, number, f"{problem} Correct it, or start a comment with #.")


def _fields(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.split()
    cells = text.rstrip(" \t").split(separator)
    if '"' in text and len(text) < csv.field_size_limit():
        # A spreadsheet quotes cells, but other programs write a token with " as it is.
        unquoted = next(csv.reader([text + "\n"], delimiter=separator, skipinitialspace=True))
        stray = separator == "\t" and any(map(is_badly_quoted, cells))
        cells = cells if stray or "\n" in unquoted[-1] else unquoted
    return [cell.strip() for cell in cells]
