"""A table of word vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from conceptual_shadows.core.lexicon import Lexicon
from conceptual_shadows.core.units import times, unit_of
from conceptual_shadows.errors import ShadowsError, did_you_mean

MIN_DIMENSIONS = 2
MAX_DIMENSIONS = 8192


class UnknownWordError(ShadowsError, KeyError):
    """A word that the user asked for has no vector."""

    __str__ = ShadowsError.__str__


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Every word of a model, each once and in the model's order, with float32 vectors."""

    name: str
    words: list[str] = field(repr=False)
    table: np.ndarray = field(repr=False)
    rows: np.ndarray | None = field(default=None, repr=False)  # per word, where words share rows
    language: str | None = None
    repeated_words: int = 0  # later entries of a word, which the reader dropped
    contexts: list[str] | None = field(default=None, repr=False)  # hidden states: text per word
    layer_rms: np.ndarray | None = field(default=None, repr=False)  # hidden states: layers x dims
    layer: int | None = None
    unit: float = field(default=1.0, repr=False)  # what 1 stands for; readers leave it at 1

    @property
    def dimensions(self) -> int:
        return self.table.shape[1]

    @cached_property
    def vectors(self) -> np.ndarray:
        """One row per word. For a table with shared rows this is a copy: prefer `take`."""
        return self.table if self.rows is None else self.table[self.rows]

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def for_analysis(self) -> "Embeddings":
        """With values of an ordinary size."""
        if (unit := unit_of(self.table)) == 1:
            return self
        sizes = None if self.layer_rms is None else times(self.layer_rms, 1 / unit)
        table = times(self.table, 1 / unit)
        return replace(self, table=table, layer_rms=sizes, unit=self.unit * unit)

    def take(self, positions: Sequence[int] | np.ndarray) -> np.ndarray:
        """The vectors of the words at these positions."""
        at = np.asarray(positions, dtype=np.intp)
        return np.asarray(self.table[at if self.rows is None else self.rows[at]])

    def find(self, word: str) -> int | None:
        """The position of a word as typed, or else in another letter case."""
        if (at := self.positions.get(word)) is not None:
            return at
        forms = Lexicon.spellings(word)
        return next((self.positions[form] for form in forms if form in self.positions), None)

    def shares_with(self, word: str) -> str | None:
        """The first word with the same vector. Pruned models give rare words a neighbour's."""
        vector = self[word]
        rows = np.flatnonzero(self.table[:, abs(vector).argmax()] == vector[abs(vector).argmax()])
        rows = rows[(self.table[rows] == vector).all(axis=1)]
        first = self.words[rows[0] if self.rows is None else np.isin(self.rows, rows).argmax()]
        return first if vector.any() and first.casefold() != word.casefold() else None

    def __getitem__(self, word: str) -> np.ndarray:
        if word not in self.positions:
            raise unknown_word(word, self.words, self.name)
        return self.take([self.positions[word]])[0]

    def __contains__(self, word: object) -> bool:
        return word in self.positions

    def __len__(self) -> int:
        return len(self.words)


def near_spellings(word: str, words: Iterable[str]) -> str:
    """A `did_you_mean` sentence. Only plausible words are compared, as there may be millions."""
    start, end = word[:1].lower(), word[-2:].lower()
    plausible = (
        w
        for w in words
        if abs(len(w) - len(word)) <= 2 and (w[:1].lower() == start or w.endswith(end))
    )
    return did_you_mean(word, reversed(list(plausible)))  # of two cases, the earlier is shown


def unknown_word(word: str, words: Iterable[str], model: str) -> UnknownWordError:
    return UnknownWordError(f"{model} has no vector for {word!r}.{near_spellings(word, words)}")


def row_hashes(block: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each float32 row, which is 0 for a zero row."""
    bits = (block + np.float32(0)).view(np.uint32)  # adding zero turns -0.0 into 0.0
    bits ^= bits >> 16  # round numbers differ only in their high bits
    weights = np.random.default_rng(0).integers(1 << 63, size=block.shape[1], dtype=np.uint64)
    return np.einsum("ij,j->i", bits, weights * np.uint64(2) + np.uint64(1))
