"""Texts to analyse: a table with its other columns, a text on each line, or a built-in corpus."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import nltk_corpora, roles
from conceptual_shadows.readers.files import check_shape, parsing, read_text, reading, suffix_of
from conceptual_shadows.readers.provenance import Own, Provenance
from conceptual_shadows.readers.records import as_text
from conceptual_shadows.readers.roles import Choice, Column, Role, candidates
from conceptual_shadows.readers.tables import Table, as_texts, as_typed, open_table, table_of
from conceptual_shadows.readers.vectors.rows import check_limits, first_not_finite
from conceptual_shadows.readers.vectors.tabular import optional_values
from conceptual_shadows.readers.vectors.vector_file import read_rows
from conceptual_shadows.readers.word_lists import as_table
from conceptual_shadows.storage import content_hash, digest

TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
TEXTS = Role(
    "texts",
    "text_column = {} under [texts]",
    ["texts?", f"{roles.TEXT_NAMES}|(page|doc)(content|text)|passages?|chunks?|utterances?"],
    lambda column: column.is_text,
    lambda column: column.is_varied and _is_prose(column),
    alone=True,
)
OWN: tuple[Own, ...] = ("texts", "text_vectors")
VECTOR_SETTING = "vector_column = {} under [texts]"


@dataclass(frozen=True, eq=False)
class TextTable:
    """Read a batch at a time, so that memory depends on the rows that are asked for."""

    name: str  # for pages, so never a local path
    table: Table
    text: Column
    vectors: list[Column]  # none, one with whole vectors, or one for each dimension

    def texts(self) -> Iterator[str]:
        """Of every row. An empty cell gives an empty text."""
        for (array,) in self.table.batches([self.text]):
            yield from map(as_typed, as_texts(array))

    def columns(self, rows: np.ndarray) -> dict[str, list[Any]]:
        """The other columns at these rows. A date is text in ISO's form."""
        values: dict[str, list[Any]] = {}
        for column in self.table.columns:
            if not (column is self.text or column.is_vector or column in self.vectors):
                name = column.name or str(column)
                name += f" ({column.at + 1})" * (name in values)
                with parsing(self.table.path):  # such as a date past the year 9999
                    cells = self.table.typed(column).take(rows)
                    if str(cells.type).startswith("timestamp[ns"):  # too fine for Python
                        cells = cells.cast("timestamp[us]", safe=False)
                    values[name] = list(map(_plain, cells.to_pylist()))
        return values

    def other_columns(self) -> dict[str, Any]:
        """All but its own vectors, whole, as Arrow arrays to be written again."""
        import pyarrow

        found: dict[str, Any] = {}
        for column in (column for column in self.table.columns if column not in self.vectors):
            if self.table.dialect and (
                column is self.text or (column.is_numeric and column.is_whole)
            ):
                cells = pyarrow.array([cell or None for cell in self.table.texts(column)], "string")
                with suppress(pyarrow.ArrowInvalid):  # an id such as 007 stays as it is written
                    cells = (
                        whole if (whole := cells.cast("int64")).cast("string") == cells else cells
                    )
            else:
                cells = self.table.typed(column)
            name = column.name or ("text" if column is self.text else str(column))
            found[name + f" ({column.at + 1})" * (name in found)] = cells
        return found

    def matrix(self, rows: np.ndarray) -> np.ndarray:
        """The vectors of these rows, which ascend. A row without one gets zeros."""
        found, start = None, 0
        for batch in self.table.batches(self.vectors):
            first, last = np.searchsorted(rows, [start, start + len(batch[0])])
            filled = np.flatnonzero(_is_filled(batch[0]))
            wanted = np.flatnonzero(np.isin(rows[first:last] - start, filled)) + first
            if len(wanted):
                places = rows[wanted]
                arrays = [array.take(places - start) for array in batch]
                width = None if found is None else found.shape[1]
                block = self.table.to_matrix(arrays, places, width)
                if found is None:
                    check_limits(self.table.path, len(rows), block.shape[1])
                    found = np.zeros((len(rows), block.shape[1]), np.float32)
                if (bad := first_not_finite(block)) is not None:
                    raise ShadowsError(
                        f"{self.table.place(places[bad])} holds a value that is not finite (NaN, "
                        "infinity or beyond float32). Encode that text again, or empty its vector."
                    )
                found[wanted] = block
            start += len(batch[0])
        if found is None:
            raise ShadowsError(
                f"{self.table.path}: {self.vectors[0]} holds no vector for any text. Fill it, or "
                "name an encoder with --embeddings hf:MODEL."
            )
        return found

    @property
    def width(self) -> int:
        """Of its own vectors, as far as the first rows tell."""
        if len(self.vectors) > 1:
            return len(self.vectors)
        (first,) = next(self.table.batches(self.vectors))
        filled = np.flatnonzero(_is_filled(first))[:5]
        return self.table.to_matrix([first.take(filled)], filled).shape[1] if len(filled) else 1

    def beside(self, path: Path, rows: np.ndarray, texts: list[str]) -> np.ndarray:
        """Like `matrix`, from another file: by its own texts if it has them, else by position."""
        file = read_rows(path)
        own = {as_typed(text): row for row, text in reversed(list(enumerate(file.words)))}
        if own and any(text in own for text in self.texts() if text):  # not only those asked for
            places = np.array([own.get(text, -1) for text in texts])
            found = file.table[places]
            found[places < 0] = 0
            return found
        filled = np.fromiter(map(bool, self.texts()), bool)
        if file.count not in (len(filled), filled.sum()):
            raise ShadowsError(
                f"{path}: has {file.count:,} rows, and {self.name} has {len(filled):,} texts. Save "
                "one row for each text, in the same order, or use --embeddings hf:MODEL."
            )
        return file.table[rows if file.count == len(filled) else filled.cumsum()[rows] - 1]


def identify_texts(spec: str) -> Provenance:
    if spec in nltk_corpora.REVIEW_FOLDERS:
        return replace(nltk_corpora.identify_reviews(spec), role="texts")
    path = Path(spec)
    if spec.isidentifier() and not path.exists():
        known = " and ".join(nltk_corpora.REVIEW_FOLDERS)
        raise ShadowsError(f"{spec}: no such file or folder. The built-in corpora are {known}.")
    with reading(path):
        path.stat()
    return Provenance("texts", path.name, None, content_hash(path), OWN)


def open_texts(spec: str, text: Choice = None, vector: Choice = None) -> TextTable:
    """`spec` is a path, or the name of a built-in corpus."""
    if spec in nltk_corpora.REVIEW_FOLDERS:
        corpus = nltk_corpora.read_reviews(spec)
        names, scores = corpus.labels, corpus.scores.tolist()
        column = [names[int(score)] for score in scores] if names else scores
        return texts_in_memory(spec, {"text": corpus.texts, corpus.score_name: column})
    path = Path(spec)
    if path.is_dir() or suffix_of(path) in TABLE_SUFFIXES or (text, vector) != (None, None):
        table = open_table(path)
    else:
        table = as_table(path) or _lines(path)
    return _with_roles(path.name, table, text, vector)


def texts_in_memory(
    name: str, columns: Any, text: Choice = None, vector: Choice = None, role: Role = TEXTS
) -> TextTable:
    """`columns` may be a data frame."""
    titles = getattr(columns, "columns", columns)
    table = table_of(Path(name), {str(title): _cells(columns[title]) for title in titles})
    if not table.columns:
        raise ShadowsError(f"{name}: there are no texts. Give at least three.")
    return _with_roles(name, table, text, vector, role)


def identify_table(texts: TextTable) -> Provenance:
    """For one in memory."""
    table = texts.table
    parts = [repr([(column.name, column.stored) for column in table.columns])]
    for column in table.columns:
        for (array,) in table.batches([column]):
            if column.stored == "vector":
                values = np.ascontiguousarray(array.flatten().to_numpy(zero_copy_only=False))
                parts += [digest(values.data), digest(_is_filled(array).data)]
            else:
                parts.append(digest(repr(array.to_pylist())))
    return Provenance("texts", texts.name, None, digest(*parts), OWN)


def _cells(column: Any) -> Any:
    if hasattr(column, "isna"):  # pandas has several marks for a gap
        column = column.astype(object).where(column.notna(), None)
    return [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in column]


def _with_roles(
    name: str, table: Table, text: Choice, vector: Choice, role: Role = TEXTS
) -> TextTable:
    vectors = optional_values(table, vector, VECTOR_SETTING)
    # Texts may lack spaces, as Chinese does.
    role = role if candidates(table.columns, role, vectors) else replace(role, fits=_is_wordy)
    return TextTable(name, table, table.choose(role, text, vectors), vectors)


def _lines(path: Path) -> Table:
    text = read_text(path, "Save the texts as a column of a Parquet file.").rstrip()
    check_shape(path, text.count("\n") + 1)
    if not text:
        raise ShadowsError(f"{path}: holds no texts. Write one text on each line.")
    return table_of(path, {"text": text.split("\n")})


def _is_prose(column: Column) -> bool:
    return 2 * sum(cell.count(" ") > 1 for cell in column.examples) > len(column.examples)


def _is_wordy(column: Column) -> bool:
    return column.is_varied and not all(
        cell.isascii() and " " not in cell for cell in column.examples
    )


def _is_filled(array: Any) -> np.ndarray:
    from pyarrow import compute

    if "list" in str(array.type).partition("<")[0]:
        filled = compute.greater(compute.list_value_length(array), 0)
    elif "string" in str(array.type):
        filled = compute.not_equal(compute.ascii_trim(array, "[] "), "")
    else:
        filled = array.is_valid()
    return filled.fill_null(False).to_numpy(zero_copy_only=False)


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else as_typed(as_text(value)) or None
