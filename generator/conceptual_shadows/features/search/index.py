"""Every row of an embedding, ready to be searched, and what a query means."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, UnknownWordError, unknown_word
from conceptual_shadows.core.lexicon import Lexicon
from conceptual_shadows.core.neighbours import nearest
from conceptual_shadows.errors import ShadowsError

SPACED, JOINED = re.compile(r"(?:^|\s)([-+−–])(?:\s+|$|(?=[^\W\d]))"), re.compile(r"\s*([-+−–])\s*")
CHUNK_CELLS = 1 << 22


class Neighbour(NamedTuple):
    label: str
    cosine: float


@dataclass(frozen=True)
class Query:
    label: str
    vector: np.ndarray  # in the analysed items' unit
    own: list[str]  # its words, or its text
    is_new: bool = False  # a text that the table lacks


@dataclass(frozen=True, eq=False)
class Index:
    """It makes no dictionary of its labels, which would take longer than a search."""

    name: str
    labels: list[str] = field(repr=False)  # one for each row, and then those that share a row
    shared_rows: np.ndarray = field(repr=False)
    units: np.ndarray = field(repr=False)
    lengths: np.ndarray = field(repr=False)

    def row(self, label: str) -> int | None:
        with suppress(ValueError):
            at = self.labels.index(label)
            return at if at < len(self.units) else int(self.shared_rows[at - len(self.units)])
        return None

    def vector(self, row: int) -> np.ndarray:
        return self.units[row] * self.lengths[row]

    def words(self, typed: str) -> Query:
        """A word, or a sum such as `king - man + woman`. A hyphen or plus may be part of a word."""
        # Without spaces, only a plus marks a sum: "well-knwon" is a slip, and no difference.
        terms = self._terms(typed, 1, [SPACED, JOINED] if "+" in typed else [SPACED])
        label = " ".join(f"{'+' if sign > 0 else '-'} {word}" for sign, word, _ in terms)
        vector = np.sum([sign * self.vector(row) for sign, _, row in terms], axis=0)
        return Query(label.removeprefix("+ "), vector, [word for _, word, _ in terms])

    def _terms(
        self, typed: str, sign: int, splitters: list[re.Pattern[str]]
    ) -> list[tuple[int, str, int]]:
        for form in dict.fromkeys(Lexicon.spellings(typed)):
            if (row := self.row(form)) is not None:
                return [(sign, form, row)]
        if not splitters:
            raise unknown_word(typed, self.labels, self.name)
        parts = [part.strip() for part in splitters[0].split(typed)]
        if not all(parts[2::2]):
            raise ShadowsError(f"{typed!r} lacks a word. Write a sum such as king - man + woman.")
        signs = [sign, *(1 if mark == "+" else -1 for mark in parts[1::2])]
        words = ((word, at) for word, at in zip(parts[::2], signs, strict=True) if word)
        return [term for word, at in words for term in self._terms(word, at, splitters[1:])]

    def text(self, typed: str) -> Query:
        """As it is written, or else in any letter case and spacing."""
        if (row := self.row(typed)) is None:
            loose = typed.casefold().split()
            alike = (at for at, text in enumerate(self.labels) if text.casefold().split() == loose)
            if (row := next(alike, None)) is None:
                raise UnknownWordError(
                    f"{self.name} has no vector for {typed[:80]!r}. Give one of the table's texts, "
                    "or name an encoder for new ones with --embeddings hf:MODEL."
                )
        return Query(self.labels[row], self.vector(row), [self.labels[row]])

    def nearest(self, query: Query, top: int, any_case: bool) -> list[Neighbour]:
        """Without the query's own rows and, with `any_case`, its words in another letter case."""
        own_rows, own = set(map(self.row, query.own)), {label.casefold() for label in query.own}
        count = top + 8 * len(query.own) + 1
        while True:
            (rows,), (cosines,) = nearest(query.vector, self.units, count)
            found = [
                Neighbour(self.labels[row], min(cosine, 1.0))
                for row, cosine in zip(rows.tolist(), cosines.tolist(), strict=True)
                if self.lengths[row] and row not in own_rows
                if not (any_case and self.labels[row].casefold() in own)
            ]
            if len(found) >= top or len(rows) < count:
                return found[:top]
            count *= 4


def index_of(name: str, labels: list[str], matrix: np.ndarray, shared: np.ndarray) -> Index:
    """Scales `matrix` in place, as it may take most of the memory."""
    lengths, height = np.empty(len(matrix), np.float32), max(1, CHUNK_CELLS // matrix.shape[1])
    for start in range(0, len(matrix), height):
        block = matrix[start : start + height]
        lengths[start : start + height] = sizes = np.linalg.norm(block, axis=1)
        block /= np.where(sizes > 0, sizes, 1)[:, None]
    return Index(name, labels, shared, matrix, lengths)


def index_words(table: Embeddings) -> Index:
    """A shared row is searched once, under its first word, or that word in lower case."""
    rows = np.arange(len(table)) if table.rows is None else table.rows
    _, firsts, inverse = np.unique(rows, return_index=True, return_inverse=True)
    for row, at in enumerate(firsts.tolist() if table.rows is not None else ()):
        lower = table.positions.get(table.words[at].lower(), at)
        firsts[row] = lower if rows[lower] == rows[at] else at
    kept = np.sort(firsts)
    others = np.setdiff1d(np.arange(len(rows)), kept, assume_unique=True)
    labels = [table.words[at] for at in (*kept.tolist(), *others.tolist())]
    shared = np.searchsorted(kept, firsts[inverse[others]])
    return index_of(table.name, labels, table.take(kept), shared)
