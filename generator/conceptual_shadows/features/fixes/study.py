"""The faults of one table, with the user's own rows for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from conceptual_shadows.core.records import BULK
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.columns.kinds import LeftOut, Variable, as_value
from conceptual_shadows.features.columns.neighbourhood import Neighbourhood
from conceptual_shadows.features.columns.study import MOST_COLUMNS, TextRows
from conceptual_shadows.features.fixes import faults
from conceptual_shadows.features.fixes.faults import Duplicates, Found, Hubs, Labels, Strays
from conceptual_shadows.features.fixes.slices import WeakSlices, choose_pair, find_slices

QUOTED = 300  # characters of a text; its row has the rest

Download = dict[str, list[Any]]


@dataclass(frozen=True)
class FixesStudy:
    rows: int
    duplicates: Duplicates
    strays: Strays
    hubs: Hubs
    labels: list[Labels]
    mistakes: WeakSlices | None
    no_mistakes: str | None  # why not
    downloads: dict[str, Download] = field(metadata=BULK)  # only those with a row


def study_fixes(
    table: TextRows,
    near: Neighbourhood,
    numbers: np.ndarray,
    columns: Mapping[str, Sequence[Any]],
    variables: Sequence[Variable | LeftOut],
    named: tuple[str | None, str | None],
    seed: int,
) -> FixesStudy:
    """`numbers` are the rows' own. `named` has the label and the prediction, where they are set."""
    if not near.others.size:
        raise NotApplicableError("All the texts are near-duplicates of each other.")
    ids = [v.name for v in variables if isinstance(v, LeftOut) and v.reason == "id"]
    ids = [name for name in ids if not any(map(_is_rounded, columns[name]))][:1]
    downloads: dict[str, Download] = {}

    def keep(name: str, found: Found, shown: Sequence[str] = ()) -> None:
        if len(found.rows):
            cells = {column: columns[column] for column in (*ids, *shown)}
            downloads[name] = _download(found, numbers, table.texts, cells)

    mistakes, reason, prediction = None, None, named[1]
    try:
        label, prediction = choose_pair(columns, *named)
        mistakes, found = find_slices(table, columns, label, prediction, seed)
        keep("weak-slices", found, (label, prediction))
    except NotApplicableError as error:
        reason = str(error)
    categories = [
        v for v in variables if isinstance(v, Variable) and v.kind != "length" and not v.in_parts
    ]
    categories = [column for column in categories if column.name != prediction][:MOST_COLUMNS]
    duplicates, found = faults.find_duplicates(near, table.items, categories)
    keep("duplicates", found, [column.name for column in categories])
    strays, found = faults.find_strays(near, table.items)
    keep("far-texts", found)
    hubs, found = faults.find_hubs(near, table.items)
    keep("hubs", found)
    labels = []
    for number, column in enumerate(categories, 1):
        summary, found = faults.find_contradictions(near, table.items, column, seed)
        keep(f"contradicted-labels-{number}", found)
        labels.append(summary)
    return FixesStudy(len(numbers), duplicates, strays, hubs, labels, mistakes, reason, downloads)


def _is_rounded(cell: Any) -> bool:
    """A long id that was read as a number has lost its last digits, and would name another row."""
    return isinstance(cell, float) and abs(cell) >= 2**53


def _download(
    found: Found, numbers: np.ndarray, texts: Sequence[str], columns: Mapping[str, Sequence[Any]]
) -> Download:
    def quoted(rows: np.ndarray) -> list[str]:
        return [texts[row][:QUOTED] + "…" * (len(texts[row]) > QUOTED) for row in rows]

    table: Download = {"row": numbers[found.rows].tolist(), "text": quoted(found.rows)}
    table |= {name: facts.tolist() for name, facts in found.facts.items()}
    if found.partners is not None:
        table["neighbour's row"] = numbers[found.partners].tolist()
        table["neighbour's text"] = quoted(found.partners)
    for name, cells in columns.items():
        own = [None if cells[row] is None else as_value(cells[row]) for row in found.rows]
        table[f"{name} (your column)" if name in table else name] = own
    return table


def without_rows(study: FixesStudy) -> FixesStudy:
    return replace(study, downloads={}) if study.downloads else study
