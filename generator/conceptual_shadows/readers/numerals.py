"""Numbers as people type them: 12,50 or $1,299.00 or 1 299 €."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from conceptual_shadows.errors import ShadowsError

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"})
PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")
CURRENCY = r"(?:[A-Z]{0,2}[$¢£¥₠-₿]|[A-Z]{3}(?= ))"
NUMERAL = re.compile(
    rf"(?P<sign>[-+(]?)(?P<currency>{CURRENCY}?) ?(?P<inner>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]{0,400}[0-9])?\.?)(?P<power>[eE][-+]?[0-9]+)?"
    r"(?P<after>-?) ?(?P<unit>[$¢£¥₠-₿%]|[^\W\d]{0,8}|/ ?[0-9]+)(?P<close>\)?)"
)
WRITTEN_WITH = {  # by decimal mark
    ".": re.compile(r"(\d*|[1-9]\d{0,2}((,\d\d)*(,\d{3})+|([ ']\d{3})+))(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"),
}
TYPOGRAPHY = str.maketrans("−–’", "--'")


def is_missing(cell: str) -> bool:
    return len(cell) < 20 and cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell) or ((parts := _parts(cell)) and _marks(parts)))


def mostly_numbers(cells: Sequence[str]) -> bool:
    if all(map(PLAIN.fullmatch, cells)):  # as in each of the thousands of columns of vectors
        return bool(cells)
    kinds = [is_number(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(kinds) > len(kinds)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells number rows or columns, from 0 or from 1."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))


def parse_numbers(
    cells: Sequence[str], place: Callable[[int], str], commas_likely: bool = False
) -> np.ndarray:
    """A column as float64, NaN where empty. The whole column decides what 1,299 means."""
    parsed: dict[str, re.Match[str]] = {}
    witness: dict[str, str] = {}  # for each decimal mark, a cell that allows no other
    unsure = []

    def refuse(cell: str, problem: str) -> ShadowsError:
        return ShadowsError(f"{place(cells.index(cell))}: {cell[:40]!r} {problem}")

    for cell in dict.fromkeys(cells):
        if is_missing(cell):
            continue
        parts = _parts(cell)
        if not parts or not (marks := _marks(parts)):
            raise refuse(cell, "is not a number. Correct it or empty the cell.")
        parsed[cell] = parts
        if len(marks) == 1:
            witness.setdefault(marks[0], cell)
        elif re.search("[.,]", parts["digits"]):
            unsure.append(cell)

    units = {_unit(parts): cell for cell, parts in parsed.items()}
    if len(units) > 1 and (len(units) > 2 or "" not in units or units.keys() & {"k", "m", "%"}):
        first, second = list(units.values())[:2]
        raise refuse(second, f"and {first!r} have different units. Write plain numbers.")
    if unsure and len(witness) != 1:
        grouped = any(p["digits"].isdigit() and len(p["digits"]) == 3 for p in parsed.values())
        money = any(not unit.isascii() or "$" in unit for unit in units)
        if witness or commas_likely or grouped or money or any("," in cell for cell in unsure):
            raise refuse(
                unsure[0],
                "is ambiguous: its mark may separate thousands or decimals. Write the column "
                "with decimal points and without thousands separators, as in 1299.0 or 1.2990.",
            )
    usual = next(iter(witness), ".")
    values = {cell: _value(parts, usual) for cell, parts in parsed.items()}
    for cell, value in values.items():
        if math.isinf(value):
            raise refuse(cell, "is too large. Correct it or empty the cell.")
    return np.array([values.get(cell, math.nan) for cell in cells], dtype=np.float64)


def _parts(cell: str) -> re.Match[str] | None:
    if len(cell) > 400:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(TYPOGRAPHY)
    parts = NUMERAL.fullmatch(cell.strip())
    return parts if parts and (parts["sign"] == "(") == bool(parts["close"]) else None


def _marks(parts: re.Match[str]) -> list[str]:
    """The decimal marks under which these digits make sense."""
    marks = [mark for mark, form in WRITTEN_WITH.items() if form.fullmatch(parts["digits"])]
    if parts["power"] and len(marks) == 2:  # nobody groups thousands before an exponent
        return [mark for mark in marks if mark in parts["digits"]] or marks
    return marks


def _unit(parts: re.Match[str]) -> str:
    return (parts["currency"] + parts["unit"]).lower().removesuffix("s")


def _value(parts: re.Match[str], usual_mark: str) -> float:
    marks = _marks(parts)
    mark = usual_mark if usual_mark in marks else marks[0]
    digits = re.sub(rf"[^0-9{mark}]", "", parts["digits"]).replace(",", ".")
    negative = parts["sign"] in ("-", "(") or parts["inner"] or parts["after"]
    return float(f"{'-' if negative else ''}{digits}{parts['power'] or ''}")
