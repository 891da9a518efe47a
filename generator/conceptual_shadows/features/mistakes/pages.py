"""Tables for the Case studies and Mistakes pages."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from conceptual_shadows.core.head import part_of_speech
from conceptual_shadows.features.mistakes.inversions import EXACT_UP_TO
from conceptual_shadows.features.mistakes.tally import TokenRows
from conceptual_shadows.render.data_files import to_csv

MATRIX_TAGS = 14

Cell = tuple[str, str, int]


@dataclass(frozen=True)
class Matrix:
    tags: list[str]
    others: bool  # the last row and column pool the remaining tags' mistakes
    rows: list[list[int]]
    most: int  # mistakes in one cell


def short(label: str) -> str:
    """A composite label does not fit in a heading or a cell."""
    return part_of_speech(label)


def in_quotes(words: Iterable[str]) -> list[str]:
    return [f"“{word}”" for word in words]


def matrix(cells: Sequence[Cell]) -> Matrix:
    """The tags that are most often part of a mistake, in alphabetical order."""
    involved: Counter[str] = Counter()
    for gold, predicted, count in cells:
        involved.update(dict.fromkeys((gold, predicted), count * (gold != predicted)))
    tags = sorted(tag for tag, _ in involved.most_common(MATRIX_TAGS))
    place = {tag: number for number, tag in enumerate(tags)}
    size = len(tags) + (len(involved) > len(tags))
    rows = [[0] * size for _ in range(size)]
    for gold, predicted, count in cells:
        if gold != predicted or gold in place:
            rows[place.get(gold, -1)][place.get(predicted, -1)] += count
    wrong = [n for r, row in enumerate(rows) for c, n in enumerate(row) if r != c or r == len(tags)]
    return Matrix(tags, size > len(tags), rows, max(wrong))


def matrix_columns(cells: Sequence[Cell]) -> dict[str, Sequence[Any]]:
    return dict(zip(("gold", "predicted", "tokens"), zip(*cells, strict=True), strict=True))


def tokens_csv(batches: Iterable[TokenRows], expected: str, quoted: bool) -> bytes:
    """`expected` heads the column of the tag that the inversions lead to."""
    file = io.BytesIO()
    for rows in batches:
        table = to_csv(_columns(rows, expected, quoted))
        file.write(table.partition(b"\n")[2] if file.tell() else table)  # one header in all
    return file.getvalue()


def _columns(rows: TokenRows, expected: str, quoted: bool) -> dict[str, Sequence[Any]]:
    sizes = (len(chosen.split()) for chosen in rows.inversions)
    return {
        "sentence": rows.sentence,
        "position": rows.position,
        "word": rows.word,
        expected: rows.expected,
        "predicted": rows.predicted,
        "probability": rows.probability,
        "inversions": rows.inversions,
        "search": [
            "upper bound" if size > EXACT_UP_TO else "smallest" if size else "none found"
            for size in sizes
        ],
        **({"context": rows.context} if quoted else {}),
    }
