"""Users' lists of words or phrases."""

import json
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.delimited import WORD_COLUMNS, plain_name, rows_of
from conceptual_shadows.readers.files import not_utf8, open_bytes, open_text
from conceptual_shadows.readers.tables import Table, as_typed, is_json, read_table

MAX_CHARACTERS = 1 << 28
BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) +(?=\S)")
COMMENT = re.compile(r"^ *(#+ |```).*", re.MULTILINE)


def read_words(path: str | Path) -> list[str]:
    """Each word once, in order: one on each line, separated by commas, or a table's column."""
    path = Path(path)
    with open_bytes(path) as file:
        start = file.read(4096)
    if start.startswith(b"PAR1") or is_json(start):
        table = read_table(path)
        entries = table.texts(word_column(table) or 0)
    else:
        entries = _typed_entries(path)
    words = list(dict.fromkeys(filter(None, map(as_typed, entries))))
    if not words:
        raise ShadowsError(f"{path}: holds no words. Write one word or phrase on each line.")
    return words


def word_column(table: Table) -> int | None:
    """The column that is named like one of words, or else the first that is not numbers."""
    named = table.find(*WORD_COLUMNS, "label", "name", "text")
    if named is not None and not table.is_numeric(named):
        return named
    return next((at for at in range(len(table.columns)) if not table.is_numeric(at)), named)


def read_list_text(path: Path) -> str:
    with open_text(path) as file:
        text = "".join(islice(iter(lambda: file.read(1 << 20), ""), (MAX_CHARACTERS >> 20) + 1))
    if len(text) > MAX_CHARACTERS:
        raise ShadowsError(f"{path}: has over {MAX_CHARACTERS:,} characters. Is it a word list?")
    if "\0" in text[:4]:
        raise not_utf8(path)
    return text


def _typed_entries(path: Path) -> list[str]:
    text = read_list_text(path)
    if text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):  # the list may just start with [CLS]
            return [str(word) for word in json.loads(text)]
    lines = [line for line in COMMENT.sub("", text).split("\n") if line.strip()]
    counts = {mark: sum(mark in line.strip().rstrip(mark) for line in lines) for mark in "\t;,"}
    separator = max(counts, key=lambda mark: counts[mark])
    if 4 * counts[separator] > len(lines):
        with suppress(ShadowsError):  # rows of any length are a plain list
            table = read_table(path)
            is_table = table.names or any(map(table.is_numeric, range(len(table.columns[:20]))))
            if len(table) > 1 and is_table and (column := word_column(table)) is not None:
                return table.texts(column)
        entries = [cell for _, cells in rows_of(lines, separator) for cell in cells]
    else:
        entries = [_unquoted(_without_separator(line.strip())) for line in lines]
    entries = [BULLET.sub("", entry) for entry in entries]
    header = next((at for at, e in enumerate(entries[:4]) if _is_header(e, entries[:at])), -1)
    return entries[header + 1 :]


def _is_header(entry: str, above: list[str]) -> bool:
    """Such as "Word", on the first line or under a title."""
    return plain_name(entry) in WORD_COLUMNS and all(" " in title for title in above)


def _without_separator(line: str) -> str:
    return line.rstrip(",;") or line


def _unquoted(entry: str) -> str:
    is_quoted = len(entry) > 2 and entry[0] == entry[-1] == '"'
    return entry[1:-1].replace('""', '"') if is_quoted else entry
