"""From a table's rows to the texts that a report analyses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xxhash

from conceptual_shadows.core.embeddings import row_hashes
from conceptual_shadows.core.items import Items, Selection
from conceptual_shadows.core.units import rescaled
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.overview.selection import MAX_CELLS, MIN_WORDS
from conceptual_shadows.readers.text_tables import TextTable

ROWS_PER_TEXT = 3  # of the limit on texts; bounds the copies that are kept with their columns


@dataclass(frozen=True)
class TextCounts:
    """Of the whole table, except where a comment says otherwise."""

    rows: int
    empty: int
    repeated: int  # rows with the text of an earlier row
    without_vector: int  # this and the next two are of the sampled texts
    same_vector: int  # another text, but the vector of an earlier one
    cut: int | None  # longer than the encoder reads; None for ready vectors
    vectors_from: str  # "column", "file" or "encoder"
    table: str


@dataclass(frozen=True, eq=False)
class TextSample:
    """The items, and every sampled row behind them, copies included, in the table's order."""

    items: Items
    counts: TextCounts
    numbers: np.ndarray = field(repr=False)  # of each row in the table, from 1, below any header
    item_of_row: np.ndarray = field(repr=False)
    row_of_item: np.ndarray = field(repr=False)  # the first, by its place here
    texts: list[str] = field(repr=False)
    columns: dict[str, list[Any]] = field(repr=False)  # None where a cell is empty


@dataclass(frozen=True)
class Vectors:
    """Where a table's texts get their vectors."""

    name: str
    source: str
    # For ascending rows and their texts: the vectors, and how many texts were cut.
    take: Callable[[np.ndarray, list[str]], tuple[np.ndarray, int | None]]
    dimensions: int = 1  # where that is known beforehand


def lots(texts: Iterable[str], seed: int) -> np.ndarray:
    """A random number for each text, or 0 for an empty one. The lowest are sampled.

    As it follows from the text alone, copies are sampled together, two embeddings get the same
    texts, and a sample hardly changes when the table is edited or sorted.
    """
    draw = xxhash.xxh3_64_intdigest
    return np.fromiter((draw(text.encode(), seed) if text else 0 for text in texts), np.uint64)


def first_rows(drawn: np.ndarray, limit: int | None = None) -> np.ndarray:
    """The first row of each text, or of `limit` of them, ascending."""
    values, rows = np.unique(drawn, return_index=True)
    return np.sort(rows[values > 0][:limit])


def texts_at(table: TextTable, rows: np.ndarray) -> list[str]:
    wanted = set(rows.tolist())
    return [text for row, text in enumerate(table.texts()) if row in wanted]


def draw_sample(
    table: TextTable, drawn: np.ndarray, vectors: Vectors, max_texts: int, seed: int
) -> TextSample:
    distinct, filled = len(first_rows(drawn)), int(np.count_nonzero(drawn))
    firsts = first_rows(drawn, min(max_texts, MAX_CELLS // vectors.dimensions))
    texts = texts_at(table, firsts) if len(firsts) else _too_few(table, 0)
    matrix, cut = vectors.take(firsts, texts)
    if matrix.size > MAX_CELLS:
        fewer = np.sort(np.argsort(drawn[firsts])[: MAX_CELLS // matrix.shape[1]])
        firsts, texts, matrix = firsts[fewer], [texts[at] for at in fewer], matrix[fewer]
    codes = np.concatenate([row_hashes(block) for block in np.array_split(matrix, 64)])
    kept = first_rows(codes)
    if len(kept) < MIN_WORDS:
        _too_few(table, len(kept))
    item_of_text = _places(codes, codes[kept])
    rows = _with_copies(drawn, firsts[codes > 0], ROWS_PER_TEXT * max_texts, seed)
    text_of_row = _places(drawn[rows], drawn[firsts])
    row_of_item = np.searchsorted(rows, firsts[kept])
    columns = table.columns(rows)
    shared = np.setdiff1d(np.flatnonzero(codes), kept)
    labels = [texts[at] for at in kept]
    values, unit = rescaled(matrix if len(kept) == len(matrix) else matrix[kept], labels)
    items = Items(
        name=vectors.name,
        labels=labels,
        vectors=values,
        columns={name: [cells[at] for at in row_of_item] for name, cells in columns.items()},
        aliases={texts[at]: int(item_of_text[at]) for at in shared},
        selection=Selection("texts", distinct, len(drawn), len(firsts) < distinct),
        unit=unit,
    )
    counts = TextCounts(
        rows=len(drawn),
        empty=len(drawn) - filled,
        repeated=filled - distinct,
        without_vector=int((codes == 0).sum()),
        same_vector=len(shared),
        cut=cut,
        vectors_from=vectors.source,
        table=table.name,
    )
    row_texts = [texts[at] for at in text_of_row]
    return TextSample(
        items, counts, rows + 1, item_of_text[text_of_row], row_of_item, row_texts, columns
    )


def _with_copies(drawn: np.ndarray, firsts: np.ndarray, limit: int, seed: int) -> np.ndarray:
    copies = np.setdiff1d(np.flatnonzero(np.isin(drawn, drawn[firsts])), firsts)
    return np.union1d(
        firsts, np.random.default_rng(seed).permutation(copies)[: limit - len(firsts)]
    )


def _places(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    order = np.argsort(among)
    return order[np.searchsorted(among[order], values)]


def _too_few(table: TextTable, count: int) -> Any:
    raise ShadowsError(
        f"{table.table.path}: has {count} different texts with different vectors, and a report "
        f"needs at least {MIN_WORDS}. Check {table.text} and the vectors."
    )
