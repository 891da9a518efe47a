"""Files of word pairs."""

import json
import re
from contextlib import suppress
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers.roles import plain_name
from conceptual_shadows.readers.tables import as_typed, open_table
from conceptual_shadows.readers.word_lists import read_list_text

HEADER = re.compile(
    r"(word|term|token|w)?[12ab],(word|term|token|w)?[12ab]|first(word)?,second(word)?"
)


def read_pairs(path: Path) -> list[list[str]]:
    """Any other header is itself a pair of words, such as "female, male", and is read as one."""
    rows = [row for row in _json_rows(path) or _table_rows(path) if any(row)]
    if rows and HEADER.fullmatch(",".join(map(plain_name, rows[0]))):
        del rows[0]
    for row in rows:
        if len(row) != 2 or not all(row):
            raise ShadowsError(
                f"{path}: {', '.join(row)[:60]!r} is not a pair. Write two words on each line, "
                "with a comma or a tab between them, and keep no other column of text."
            )
    say(
        f"{path.name}: {len(rows):,} pairs"
        + "".join(f", from {a!r} and {b!r}" for a, b in rows[:1])
    )
    return rows


def _json_rows(path: Path) -> list[list[str]] | None:
    with suppress(ShadowsError, ValueError, RecursionError):  # then it is read as a table
        data = json.loads(read_list_text(path))
        if isinstance(data, list) and all(isinstance(row, list) for row in data):
            return [[as_typed(str(word)) for word in row] for row in data]
    return None


def _table_rows(path: Path) -> list[list[str]]:
    """Columns of numbers, such as row numbers, are passed over."""
    columns = [c.cells for c in open_table(path).whole().columns if not c.is_numeric]
    rows = zip(*columns, strict=True)
    return [row[0].split() if len(row) == 1 else list(row) for row in rows]
