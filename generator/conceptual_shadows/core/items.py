"""The things that a report analyses."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from conceptual_shadows.core.embeddings import spellings
from conceptual_shadows.core.records import BULK


@dataclass(frozen=True, eq=False)
class Items:
    """The analysed words. Each vector is there once, and none is zero."""

    name: str
    words: list[str] = field(metadata=BULK, repr=False)
    vectors: np.ndarray = field(metadata=BULK, repr=False)
    source: Literal["wordnet", "model", "list"] = "model"
    candidates: int = 0  # words of that source with a vector, before sharing and the limit
    source_size: int = 0  # words that the source has, with or without a vector
    capped: bool = False
    english: bool = False
    is_paper: bool = False
    aliases: dict[str, int] = field(default_factory=dict, metadata=BULK, repr=False)
    contexts: list[str] | None = field(default=None, metadata=BULK, repr=False)
    missing: list[str] = field(default_factory=list, metadata=BULK)  # from the user's list

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each word's row, with the aliases: words whose vector is that of an earlier word."""
        return {word: row for row, word in enumerate(self.words)} | self.aliases

    def find(self, word: str) -> int | None:
        """The row of a word as typed, or else in another letter case."""
        return next((self.positions[f] for f in spellings(word) if f in self.positions), None)

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """The distinct rows of those words that are here, in the order given."""
        found = dict.fromkeys(row for word in words if (row := self.find(word)) is not None)
        return np.array(list(found), dtype=np.intp)
