"""A table's column as scores: labels, numbers, stars or votes."""

import re
from collections.abc import Sequence

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.numerals import is_missing, parse_numbers
from conceptual_shadows.readers.tables import Table

# Labels whose order needs no setting, lowest first.
ORDERS = (
    ("very negative", "negative", "neutral", "positive", "very positive"),
    ("very bad", "bad", "poor", "ok", "okay", "average", "good", "very good", "great", "excellent"),
    ("neg", "neu", "pos"),
    ("low", "medium", "high"),
    ("unhelpful", "not helpful", "helpful"),
    ("useless", "useful"),
    ("rotten", "fresh"),
    ("nein", "ja"),
    ("-", "+"),
)
PAIR = re.compile(r"\[?([\d.,]{1,20}?) ?(?:/|(?:out )?of |, |,(?=\d+\]))\s?([\d.,]{1,20})\]?\D*")
STARS = re.compile("[★⭐*]+☆*")
STRAY_VOTES = 0.01  # published vote counts have a few rows with more helpful votes than votes


def is_scored(table: Table, column: int) -> bool:
    """Whether a column could be the score, going by its cells."""
    cells = table.texts(column)
    distinct = set(map(_plain, cells)) - {""}
    few = len(distinct) <= min(10, max(2, len(cells) // 4))
    pairs = all(PAIR.fullmatch(cell) for cell in distinct)
    return bool(distinct) and (table.is_numeric(column) or few or pairs)


def read_scores(
    table: Table, column: int, order: Sequence[str] | None
) -> tuple[np.ndarray, list[str] | None]:
    """NaN where a row has no score; and the labels' names, if the scores number labels."""
    cells = table.texts(column)
    filled = {cell for cell in set(cells) if not is_missing(cell)}
    if order is None and filled:
        pairs = {cell: match for cell in filled if (match := PAIR.fullmatch(cell))}
        if len(pairs) == len(filled):
            return _read_pairs(table, cells, pairs), None
        if all(STARS.fullmatch(cell.replace("\ufe0f", "")) for cell in filled):
            return np.array([len(re.findall("[★⭐*]", cell)) or np.nan for cell in cells]), None
        if table.is_numeric(column):
            return table.numbers(column), None
    return _read_labels(table, cells, order)


def share_of_votes(table: Table, helpful: np.ndarray, total: np.ndarray) -> np.ndarray:
    impossible = (helpful > total) | (helpful < 0)
    if impossible.mean() > STRAY_VOTES:
        row = int(impossible.argmax())
        raise ShadowsError(
            f"{table.place(row)}: has {helpful[row]:g} helpful votes of {total[row]:g}. Name the "
            "helpful votes as `score` and all votes as `total` under [cnn]."
        )
    usable = (total > 0) & ~impossible
    return np.divide(helpful, total, out=np.full(len(total), np.nan), where=usable)


def _read_pairs(table: Table, cells: list[str], pairs: dict[str, re.Match[str]]) -> np.ndarray:
    """`4 out of 5` throughout is a rating; `[2, 3]` and `0 of 7` are votes."""
    part, whole = (
        parse_numbers([pairs[cell][side] if cell in pairs else "" for cell in cells], table.place)
        for side in (1, 2)
    )
    return part if np.nanmin(whole) == np.nanmax(whole) else share_of_votes(table, part, whole)


def _read_labels(
    table: Table, cells: list[str], order: Sequence[str] | None
) -> tuple[np.ndarray, list[str]]:
    plain = list(map(_plain, cells))
    written = [label for label in dict.fromkeys(plain) if label]
    if order is not None:
        labels = list(dict.fromkeys(map(_plain, order)))
        for label in written:
            if label not in labels and not is_missing(label):
                raise ShadowsError(
                    f"{table.place(plain.index(label))}: {label[:40]!r} is not among the `labels` "
                    f"({', '.join(labels)}). Add it there, or correct the cell."
                )
    else:
        # "-" and "none" stand for a gap only where there are two labels without them.
        certain = [label for label in written if not is_missing(label)]
        if len(certain) == 1:
            certain += [label for label in written if label in ("-", "none")][:1]
        labels = _ordered(certain)
        if not labels and certain:
            rarest = min(certain[:50], key=plain.count)
            raise ShadowsError(
                f"{table.place(plain.index(rarest))}: {rarest[:40]!r} is one of {len(certain):,} "
                f"labels ({', '.join(label[:20] for label in certain[:5])}) whose order is not "
                "known. Correct it, or list them from lowest to highest as `labels` under [cnn]."
            )
    numbers = {label: float(number) for number, label in enumerate(labels)}
    return np.array([numbers.get(label, np.nan) for label in plain]), labels


def _ordered(labels: list[str]) -> list[str]:
    """Either order serves for two labels. More labels in no known order give an empty list."""
    for order in ORDERS:
        if set(labels) <= set(order):
            return [label for label in order if label in labels]
    return sorted(labels) if len(labels) <= 2 else []


def _plain(label: str) -> str:
    return " ".join(label.casefold().split())
