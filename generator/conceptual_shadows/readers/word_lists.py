"""Users' lists of words or phrases."""

import ast
import csv
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers.delimited import SEPARATOR_LINE, find_dialect
from conceptual_shadows.readers.files import opening, read_text, suffix_of
from conceptual_shadows.readers.parquet import is_parquet
from conceptual_shadows.readers.records import is_json
from conceptual_shadows.readers.roles import (
    WORD_NAMES,
    Choice,
    check_varied,
    is_usual_name,
    plain_name,
    word_role,
)
from conceptual_shadows.readers.tables import Table, as_typed, open_table

MAX_BYTES = 1 << 28
BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) +(?=\S)")
COMMENT = re.compile(r"^ *(#+ |// |```).*\n?", re.MULTILINE)
HEADER = re.compile(f"({'|'.join(WORD_NAMES)})(counts?|freq|frequency)?")
WITH_COUNT = (re.compile(r"(.*\S)[ \t]+-?\d[\d.e+-]*\s*"), re.compile(r" *\d+[ \t](\S+)"))
INNER_MARK = r"(?<!\d){0}(?=.)|{0}(?=\D)"  # not the comma of 1,000


def read_words(
    path: str | Path, column: Choice = None, setting: str = "word_column = {}"
) -> list[str]:
    """Each word once, in order. `setting` tells the user how to choose a table's `column`."""
    path = Path(path)
    entries: Sequence[str] | None = None if column is not None else json_words(path)
    if entries is None and (
        table := as_table(path) if column is None else open_table(path, column)
    ):
        table, role = table.whole(), word_role(setting)
        chosen = table.choose(role, column)
        if column is None and len(set(chosen.cells)) == 1:
            check_varied(path, chosen.cells, chosen, setting)
        table.report(len(chosen.cells), f"words from {chosen}", used=[chosen])
        entries = chosen.cells
    elif entries is None:
        entries = _typed_entries(path)
    words = list(dict.fromkeys(filter(None, map(as_typed, entries))))
    if not words:
        raise ShadowsError(f"{path}: holds no words. Write one word or phrase on each line.")
    return words


def read_list_text(path: Path) -> str:
    return read_text(path, "Is it a word list?", MAX_BYTES)


def as_table(path: Path) -> Table | None:
    """None for a plain list. Commas alone make no table, since phrases hold them too."""
    start = opening(path)
    if is_parquet(start) or is_json(start):
        return open_table(path)
    try:
        dialect = find_dialect(path)
    except ShadowsError:  # such as one line with "token" in it, which is no header without rows
        return None
    if dialect.width == 1 or not (dialect.even or dialect.header):
        return None
    if dialect.separator == " ":
        return open_table(path) if dialect.escaped else None
    try:
        table = open_table(path)
    except ShadowsError:
        if suffix_of(path) in (".csv", ".tsv") and dialect.header:
            raise
        return None
    numeric = [column.is_numeric for column in table.columns]
    typed = suffix_of(path) != ".csv" and all(c.cells[0][:1] == " " for c in table.columns[1:])
    marked = (dialect.header and not typed) or dialect.separator == "\t"
    marked = marked or (any(numeric) and not all(numeric))
    return table if marked and (dialect.header or len(table.columns[0].cells) > 1) else None


def json_words(path: Path) -> list[str] | None:
    """A JSON list of words, or a mapping between words and numbers in either direction."""
    if not re.match(rb"(\xef\xbb\xbf)?\s*[\[{]", opening(path)):
        return None
    with suppress(
        ValueError, TypeError, SyntaxError, RecursionError
    ):  # the list may just start with [CLS]
        text = read_list_text(path).strip()
        data = ast.literal_eval(text) if text.startswith("['") else json.loads(text)
        if isinstance(data, list) and all(isinstance(e, list) and len(e) == 2 for e in data):
            data = dict(data)  # words with their counts
        if isinstance(data, dict) and all(type(n) in (int, float) for n in data.values()):
            data = list(data)
        elif isinstance(data, dict) and all(map(str.isdigit, data)):
            data = list(data.values())
        if isinstance(data, list) and all(isinstance(word, str | int) for word in data):
            return [str(word).encode(errors="backslashreplace").decode() for word in data]
    return None


def is_heading(line: str) -> bool:
    return bool(HEADER.fullmatch(plain_name(line)))


def uncounted(lines: list[str]) -> list[str]:
    """Without the counts that word2vec, GloVe and `uniq -c` add."""
    for form in WITH_COUNT:
        if len(lines) > 1 and all(map(form.fullmatch, lines)):
            bare = [match[1] for match in map(form.fullmatch, lines) if match]
            return bare if 2 * len(set(bare)) > len(lines) else lines  # not "item 1", "item 2"
    return lines


def _typed_entries(path: Path) -> list[str]:
    text = COMMENT.sub("", SEPARATOR_LINE.sub("", read_list_text(path)))
    text = re.sub(r'(?m)^""$', "", text).strip()  # a spreadsheet's empty row
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    gaps = [part.count("\n") + 1 for part in re.split(r"\n\s*\n", text, maxsplit=2)]
    titles = gaps[0] if len(gaps) > 1 else 0  # the lines above the first empty one
    header = int(any(map(is_usual_name if suffix_of(path) == ".csv" else is_heading, lines[:1])))
    for at, line in enumerate(lines[1:4], 1):
        set_apart = line.endswith(":") or (at == titles == 1 and len(gaps) == 2)
        if not header and set_apart and is_heading(line) and " " in lines[0]:
            header = at + 1
    findings = [f"under the header {lines[header - 1]!r}"] if header else []
    lines = [BULLET.sub("", line) for line in lines[header:]]
    if separator := _find_separator(path, lines):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        entries = [cell for row in rows for cell in row if cell.strip()]
        findings.insert(0, f"separated by {separator!r}")
    else:
        lines = [_unquoted(line.rstrip(",;") or line) for line in lines]
        entries = uncounted(lines)
        findings.insert(0, "one on each line" + ", without its count" * (entries != lines))
    say(f"{path.name}: {len(entries):,} words or phrases, {', '.join(findings)}")
    return entries


def _find_separator(path: Path, lines: list[str]) -> str | None:
    """What separates the entries within a line, if a line is not one phrase."""
    bare = [re.sub(r'"[^"]+"', "x", line) for line in lines]
    for mark in "\t;,":
        inner = re.compile(INNER_MARK.format(mark))
        counts = [len(inner.findall(line)) for line in bare]
        holding = [line for line, count in zip(bare, counts, strict=True) if count]
        if 4 * len(holding) <= len(lines):
            continue
        wrapped = any(line.endswith(mark) for line in holding)
        unspaced = not any(f"{mark} " in line for line in holding) and all(counts[:-1])
        long = 2 * sum(count > 1 for count in counts) > len(counts[:-1]) and all(counts[:-1])
        if len(lines) == 1 or mark == "\t" or wrapped or unspaced or long:
            return mark
        if all(counts) or 2 * sum(counts) > 3 * len(lines):
            raise ShadowsError(
                f"{path}: {holding[0][:60]!r} could be one phrase or several entries. Put each "
                f"phrase in quotation marks, or end each line of entries with {mark!r}."
            )
    return None


def _unquoted(entry: str) -> str:
    is_quoted = len(entry) > 2 and entry[0] == entry[-1] == '"'
    return entry[1:-1].replace('""', '"') if is_quoted else entry
