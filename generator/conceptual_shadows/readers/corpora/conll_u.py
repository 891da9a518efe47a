"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from conceptual_shadows.readers.corpora.gold import Annotated
from conceptual_shadows.readers.corpora.lines import Line, blocks, broken

COLUMNS = 10
_ID = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?")


def looks_like(sample: list[str]) -> bool:
    rows = [_fields(text) for text in sample if not text.startswith("#")]
    fitting = sum(
        len(row) == COLUMNS and bool(_ID.fullmatch(row[0])) and (row[6] == "_" or row[6].isdigit())
        for row in rows
    )
    return 2 * fitting > len(rows)


def read(lines: Iterable[Line], file: Path) -> Iterator[Annotated]:
    for block in blocks(lines, file):
        yield from _sentences(block, file)


def _sentences(block: list[Line], file: Path) -> Iterator[Annotated]:
    """One sentence, or several where the empty lines between them were lost."""
    rows: list[list[str]] = []
    spaces: list[bool] = []
    multiword_end, multiword_space = 0, True
    for number, text in block:
        if text.lstrip(' "').startswith("#"):
            continue
        row = _fields(text)
        first, mark, last = _check(row, file, number)
        if mark == ".":  # an empty node is not in the text
            continue
        if first == 1 and rows:
            yield _annotated(rows, spaces)
            rows, spaces, multiword_end = [], [], 0
        if first != len(rows) + 1:
            problem = f"has word {first} where word {len(rows) + 1} should be."
            raise broken(file, number, f"{problem} Number each sentence's words from 1, in order.")
        space = "spaceafter=no" not in row[9].lower()
        if mark:
            multiword_end, multiword_space = last, space
        else:
            rows.append(row)
            spaces.append(
                space if first > multiword_end else first == multiword_end and multiword_space
            )
    if rows:
        yield _annotated(rows, spaces)


def _fields(text: str) -> list[str]:
    if "\t" not in text:  # an editor turned the tabs into spaces
        return text.split()
    row = text.rstrip(" \t").split("\t")
    return [field.strip() or field for field in row] if " " in text else row


def _check(row: list[str], file: Path, number: int) -> tuple[int, str | None, int]:
    """The parts of a row's ID: 3, 3-4 or 3.1."""
    if len(row) != COLUMNS:
        problem = f"CoNLL-U has {COLUMNS} columns between tabs, and this line has {len(row)}."
        raise broken(file, number, f"{problem} Write _ in an empty column; start a comment with #.")
    if not (match := _ID.fullmatch(row[0])):
        raise broken(
            file, number, f"{row[0]!r:.30} is not an ID such as 3, 3-4 or 3.1. Correct it."
        )
    if not row[1]:
        raise broken(file, number, "the word, in column 2, is empty. Fill it in.")
    return int(match[1]), match[2], int(match[3] or 0)


def _annotated(rows: list[list[str]], spaces: list[bool]) -> Annotated:
    _, words, _, upos, xpos, *_ = zip(*rows, strict=True)
    return Annotated(list(words), spaces, {"XPOS": xpos, "UPOS": upos})
