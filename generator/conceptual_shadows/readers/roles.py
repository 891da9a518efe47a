"""A table's columns, and the one rule that gives them their roles."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from conceptual_shadows.errors import ShadowsError, did_you_mean
from conceptual_shadows.readers.numerals import counts_up, mostly_numbers

# Usual names, as patterns for `plain_name`.
WORD_NAMES = ("words?", "tokens?|terms?|phrases?", "lemmas?")
TEXT_NAMES = "texts?|sentences?|documents?|review(text|body)?|comment(text)?|content|body"
VECTOR_NAMES = "(text|word|sentence)?(embeddings?|vectors?)|embs?|vecs?"
ROW_NUMBERS = r"|(word|token|row)?(id|index|idx)|row|unnamed\d+|(index)?level\d"
HEADINGS = re.compile(
    "|".join([*WORD_NAMES, TEXT_NAMES, VECTOR_NAMES, "labels?|names?|score|rating|id|vocab"])
)
# What Python, NumPy and PyTorch print around numbers.
WRAPPERS = r"[\w.]+\(|(dtype|device|shape|grad_fn)=(\([^)]*\)|[^,)]+)"
NUMBER_LIST = re.compile(r"(\s*([-+]?\.?\d[\d.]*+([eE][-+]?\d+)?|nan|-?inf|\.\.\.)(\s+|$)){2,}+")

Choice = str | int | None  # a user's setting: a column's name, or its number from 1


def plain_name(name: str) -> str:
    """A column's name without regard to letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def is_usual_name(name: str) -> bool:
    return len(name) < 40 and bool(HEADINGS.fullmatch(plain_name(name)))


def is_written_vector(cell: str) -> bool:
    """Such as `[0.5, -1.25]`, `0.5 -1.25` or `[np.float32(0.5), np.float32(-1.25)]`."""
    start = cell if len(cell) < 300 else re.sub(r"[^\s,]*\Z", "", cell[:300])
    return bool(NUMBER_LIST.fullmatch(re.sub(WRAPPERS + r"|[][(){},;]", " ", start)))


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    name: str  # empty where the file gives none
    cells: Sequence[str] = field(repr=False)  # the first ones or all; none of Parquet's floats
    stored: Literal["text", "number", "vector", "other"] | None = None  # if the file has types

    def __str__(self) -> str:
        return f"`{self.name[:40]}`" if self.name else f"column {self.at + 1}"

    def is_called(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self._plain_name))

    @cached_property
    def _plain_name(self) -> str:
        return plain_name(self.name)

    @cached_property
    def examples(self) -> list[str]:
        filled = list(filter(None, map(str.strip, self.cells)))
        return filled[:: len(filled) // 500 + 1]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most filled cells are numbers, even if they are stored as text."""
        return self.stored == "number" or mostly_numbers(self.examples)

    @cached_property
    def is_vector(self) -> bool:
        written = self.examples[:3] if self.stored in (None, "text") and not self.is_numeric else []
        return self.stored == "vector" or 2 * sum(map(is_written_vector, written)) > len(written)

    @property
    def is_text(self) -> bool:
        is_text = self.stored == "text" or not (self.stored or self.is_numeric)
        return is_text and bool(self.examples) and not self.is_vector

    @property
    def is_whole(self) -> bool:
        """Whether its numbers, alone or in lists, are all written without a fraction."""
        fractions = (re.search(r"\d[.eE]|\.\d|^-?\d+,\d+$", c[:300]) for c in self.examples)
        return bool(self.cells) and not any(fractions)

    @property
    def is_varied(self) -> bool:
        """Whether it could name the rows, which a class or a source cannot."""
        return 5 * len(set(self.examples)) >= 4 * len(self.examples)

    @property
    def counts_rows(self) -> bool:
        """Whether it numbers the rows, in any order."""
        cells = [cell.strip() for cell in self.cells]
        return len(cells) > 1 and counts_up(sorted(cells, key=lambda cell: (len(cell), cell)))


@dataclass(frozen=True)
class Role:
    name: str  # as in "which column holds the words"
    setting: str  # how the user chooses, with {} for the column
    usual: Sequence[str]  # patterns of names, the surest first
    able: Callable[[Column], bool]  # what a column needs, whatever its name
    fits: Callable[[Column], bool] = lambda column: True  # and what more, without a usual name
    alone: bool = False  # whether the only able column fits in any case


def candidates(
    columns: Sequence[Column], role: Role, taken: Collection[Column | None] = ()
) -> list[Column]:
    """The columns with the role's surest name, or else all that fit it."""
    able = [column for column in columns if column not in taken and role.able(column)]
    for pattern in role.usual:
        if named := [column for column in able if column.is_called(pattern)]:
            return named
    return able if role.alone and len(able) == 1 else list(filter(role.fits, able))


def choose(
    path: Path,
    columns: Sequence[Column],
    role: Role,
    given: Choice = None,
    taken: Collection[Column | None] = (),
) -> Column:
    """The column that the user set, else the one with a usual name, else the only one that fits.

    Otherwise this stops, lists the candidates and shows the setting that chooses.
    """
    if given is not None:
        column = find_column(path, columns, given)
        if column in taken:
            raise ShadowsError(f"{path}: {column} is named twice. Give each role its own column.")
        return column
    found = candidates(columns, role, taken)
    if len(found) == 1:
        return found[0]
    problem = f"the column of {role.name} is ambiguous: it could be"
    if not found:
        problem = f"has no column of {role.name} that stands out among"
        found = [column for column in columns if column not in taken] or list(columns)
        found = list(filter(role.able, found)) or found
    shown = [
        f"{column} ({column.examples[0][:20]!r}, …)" if column.examples else str(column)
        for column in found[:12]
    ]
    setting = role.setting.replace("{}", _as_setting(found[0]))
    raise ShadowsError(f"{path}: {problem} {' or '.join(shown)}. Choose with {setting}.")


def _as_setting(column: Column) -> str:
    return json.dumps(column.name, ensure_ascii=False) if column.name else str(column.at + 1)


def find_column(path: Path, columns: Sequence[Column], wanted: str | int) -> Column:
    """By its name, in any letter case and spacing, or by its number from 1: 3 or "#3"."""
    found = []
    if isinstance(wanted, str):
        found = [column for column in columns if column.name == wanted]
        found = found or [c for c in columns if c.name and plain_name(c.name) == plain_name(wanted)]
        found = [] if re.fullmatch(r"#\d+", wanted) else found
    found = found or [column for column in columns if str(column.at + 1) == str(wanted).lstrip("#")]
    if len(found) == 1:
        return found[0]
    names = [column.name for column in columns if column.name]
    have = f"Its columns are: {', '.join(names[:30])}" if names else "It has no header"
    raise ShadowsError(
        f"{path}: has {len(found) or 'no'} column{'s' * bool(found)} {wanted!r}."
        f"{'' if found else did_you_mean(str(wanted), names, 1)} {have}. Give a name, or a number "
        f"from 1 to {max((column.at + 1 for column in columns), default=1)}."
    )


def word_role(setting: str) -> Role:
    """The column that names the rows."""
    usual = (*WORD_NAMES, TEXT_NAMES, "names?")

    def able(column: Column) -> bool:
        return column.is_text or (column.is_numeric and column.is_called("word|text"))

    return Role("words", setting, usual, able, lambda column: column.is_varied, alone=True)


def vector_role(setting: str) -> Role:
    """The column with a whole vector in each cell. Lists of whole numbers may be token ids."""
    return Role("vectors", setting, [VECTOR_NAMES], lambda c: c.is_vector, lambda c: not c.is_whole)


def check_varied(path: Path, words: Sequence[str], source: object, setting: str) -> None:
    """Rows are told apart by their words, so a class in their place would lose most of them."""
    distinct = len(set(words))
    if 2 * distinct < len(words) or (distinct == 1 and len(words) > 1):
        raise ShadowsError(
            f"{path}: {source} mostly repeats, with {distinct:,} different values such as "
            f"{words[0][:40]!r} in {len(words):,} rows, so it does not name the rows. Give each "
            f"row its own word, or choose the column with {setting.replace('{}', 'NAME')}."
        )
