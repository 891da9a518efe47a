"""What each column of a table holds: categories, numbers, dates, or nothing that can be tested."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from conceptual_shadows.core.privacy import FEWEST_TEXTS, without_addresses
from conceptual_shadows.core.texts import folded

Kind = Literal["category", "number", "date", "length"]
Reason = Literal[
    "id", "free text", "constant", "rare", "ambiguous date", "unclear number", "too many"
]

LENGTH = "Length of the text"
MOST_STEPS, PARTS = 12, 5  # a number with more values than steps is shown in equal parts
ID_NAMES = re.compile(r"(.* )?(u?u?id|guid|key|index|idx|no|nr|number|phone|zip)|row|unnamed.*")
CLASS_NAMES = re.compile(
    r"(.* )?(label|class|category|cluster|topic|intent|code|type|pred|prediction|predicted)"
)
PREDICTED = r"pred(icted|ictions?|s)?"
PREDICTION_NAMES = re.compile(rf"(.* )?{PREDICTED}( .*)?|y ?(pred|hat)|model (output|label)")
DATE_FORMS = (
    *("%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%b-%y", "%Y-%m"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
UNKNOWN = frozenset({"na", "n/a", "#n/a", "nat", "nan", "null", "none", "unknown", "-", "?"})


@dataclass(frozen=True, eq=False)
class Variable:
    """A column that can be tested, by row. Numbers and dates have values too: steps or parts."""

    name: str
    kind: Kind
    values: list[str] = field(repr=False)  # categories by frequency, the others in order
    codes: np.ndarray = field(repr=False)  # places in `values`; -1 for an empty cell
    numbers: np.ndarray | None = field(default=None, repr=False)
    in_parts: bool = False


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: Reason


def recognise_all(
    columns: Mapping[str, Sequence[Any]], texts: Sequence[str]
) -> list[Variable | LeftOut]:
    """Cells are numbers, text or None."""
    lengths = _measured(LENGTH, "length", np.array(list(map(len, texts)), float), _as_number)
    return [*(recognise(name, cells) for name, cells in columns.items()), lengths]


def recognise(name: str, cells: Sequence[Any]) -> Variable | LeftOut:
    distinct = set(cells) - {None}
    if len(distinct) < 2:
        return LeftOut(name, "constant")
    if all(type(cell) in (int, float) for cell in distinct):
        return _numeric(name, cells, np.array(cells, float))
    written = {str(cell) for cell in distinct if str(cell).lower() not in UNKNOWN}
    if len(written) > MOST_STEPS and (numbers := _read_most(written, _read_number)):
        return _numeric(name, cells, np.array(list(map(numbers.get, cells)), float))
    readings = [_read_most(written, partial(_read_day, form)) for form in DATE_FORMS]
    readings.insert(0, _read_most(written, _read_iso))
    if dates := max(readings, key=len):
        if any(len(other) == len(dates) and other != dates for other in readings):
            return LeftOut(name, "ambiguous date")
        return _measured(name, "date", np.array(list(map(dates.get, cells)), float), _as_day)
    if len(written) > MOST_STEPS and 2 * sum(map(_is_amount, written)) > len(written):
        return LeftOut(name, "unclear number")
    return _categories(name, cells)


def spaced_name(name: str) -> str:
    """`ticketID` and `ticket_id` are both `ticket id`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def as_value(cell: Any) -> str:
    return _as_number(cell) if isinstance(cell, float) else str(cell)


def may_publish(variable: Variable, value: str, texts: Iterable[str]) -> bool:
    """Whether enough different texts have this value, and it is no address, id or sentence."""
    if variable.kind == "length":
        return True
    digits, words = sum(map(str.isnumeric, value)), len(value.split())
    is_step = digits <= 2 and words <= 2 and len(variable.values) <= MOST_STEPS  # 5, or "tier 2"
    if variable.in_parts or words > 4 or len(value) > 40 or without_addresses(value) != value:
        return False
    if digits and (not is_step or ID_NAMES.fullmatch(spaced_name(variable.name))):
        return False
    different = set()
    for text in texts:
        different.add(frozenset(re.findall(r"[^\W\d_]+", folded(without_addresses(text)))))
        if len(different) >= FEWEST_TEXTS:
            return True
    return False


def _numeric(name: str, cells: Sequence[Any], numbers: np.ndarray) -> Variable | LeftOut:
    filled = numbers[~np.isnan(numbers)]
    distinct, words = np.unique(filled), spaced_name(name)
    if (distinct == distinct.round()).all():
        if ID_NAMES.fullmatch(words) or CLASS_NAMES.fullmatch(words):
            return _categories(name, cells)
        if len(filled) == len(distinct) > MOST_STEPS and np.ptp(distinct) < 1.1 * len(distinct):
            return LeftOut(name, "id")  # it counts the rows
    if len(distinct) == 2:
        return _categories(name, cells)
    return _measured(name, "number", numbers, _as_number)


def _categories(name: str, cells: Sequence[Any]) -> Variable | LeftOut:
    """Values that differ only in letter case are one, under the commonest spelling."""
    spellings = Counter(as_value(cell) for cell in cells if cell is not None)
    counts, shown = Counter[str](), dict[str, str]()
    for spelling, count in spellings.most_common():
        counts[shown.setdefault(folded(spelling), spelling)] += count
    common = [count for count in counts.values() if count >= FEWEST_TEXTS]
    is_prose = 2 * sum(_is_prose(value) for value in counts) > len(counts)
    if len(counts) < 2:
        return LeftOut(name, "constant")
    if 2 * len(counts) > counts.total() and 4 * sum(common) < counts.total():
        return LeftOut(name, "free text" if is_prose else "id")
    if not common:
        return LeftOut(name, "rare")
    place = {value: at for at, (value, _) in enumerate(counts.most_common())}
    codes = [-1 if cell is None else place[shown[folded(as_value(cell))]] for cell in cells]
    return Variable(name, "category", list(place), np.array(codes, np.int32))


def _is_prose(value: str) -> bool:
    return value.count(" ") > 1 or (len(value) > 6 and not value.isascii())


def _measured(
    name: str, kind: Kind, numbers: np.ndarray, write: Callable[[float], str]
) -> Variable | LeftOut:
    filled = np.sort(numbers[~np.isnan(numbers)])
    starts = np.unique(filled)
    if len(starts) < 2:
        return LeftOut(name, "constant")
    if in_parts := len(starts) > MOST_STEPS:
        # Where most values are equal, such as zero, the others still get a part of their own.
        cuts = filled[np.arange(PARTS) * len(filled) // PARTS]
        tied = np.searchsorted(starts, cuts[1:][cuts[1:] == cuts[:-1]], "right")
        starts = np.union1d(cuts, starts[tied[tied < len(starts)]])
    bounds = [*np.searchsorted(filled, starts), len(filled)]
    spans = ([write(filled[first]), write(filled[end - 1])] for first, end in pairwise(bounds))
    values = [" to ".join(dict.fromkeys(span)) for span in spans]
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(starts, numbers, "right") - 1)
    return Variable(name, kind, values, codes.astype(np.int32), numbers, in_parts)


def _as_number(number: float) -> str:
    return f"{number:.0f}" if number == round(number) and abs(number) < 1e18 else f"{number:.6g}"


def _as_day(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s").astype("datetime64[D]"))


def _is_amount(cell: str) -> bool:
    return bool(re.fullmatch(r"[^\w.,]{0,2}\d[\d' ]*([.,]\d+){1,2} ?\D{0,3}", cell))


def _read_most(cells: set[str], read: Callable[[str], float]) -> dict[str, float]:
    """Nothing, unless nearly every cell can be read. The few others then count as empty."""
    found, spare = {}, min(len(cells) // 20, 200)
    for cell in cells:
        try:
            found[cell] = read(cell)
        except ValueError:
            if (spare := spare - 1) < 0:
                return {}
    return found


def _read_number(cell: str) -> float:
    """With three decimals, the point might separate thousands."""
    return float(cell if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.(?!\d{3}$)\d+)?", cell) else "")


def _read_iso(cell: str) -> float:
    moment = datetime.fromisoformat(cell.removesuffix(" UTC") if cell[4:5] == "-" else "")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _read_day(form: str, cell: str) -> float:
    day = re.sub(r",? \d\d?:\d\d.{0,16}$", "", cell[:60])
    return datetime.strptime(day, form).replace(tzinfo=UTC).timestamp()
