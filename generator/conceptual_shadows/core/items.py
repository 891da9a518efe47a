"""The things that a report analyses: words, texts or hidden states."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np

from conceptual_shadows.core.lexicon import Lexicon, is_alphabetical


@dataclass(frozen=True)
class Selection:
    """How the items were chosen from all that the embedding has."""

    source: Literal["wordnet", "model", "list", "texts"] = "model"
    candidates: int = 0  # of that source with a vector, before sharing and the limit
    source_size: int = 0  # with or without a vector
    capped: bool = False
    missing: list[str] = field(default_factory=list, repr=False)  # from the user's list
    sampled: bool = False  # evenly at the limit, because the order is alphabetical


@dataclass(frozen=True, eq=False)
class Items:
    """One label and one row each. A vector is there once, and none is zero."""

    name: str
    labels: list[str] = field(repr=False)
    vectors: np.ndarray = field(repr=False)
    columns: dict[str, list[Any]] = field(default_factory=dict, repr=False)  # a value per item
    aliases: dict[str, int] = field(default_factory=dict, repr=False)  # share an item's vector
    lexicon: Lexicon | None = None  # only words have one
    selection: Selection = field(default_factory=Selection)
    unit: float = 1.0  # `vectors` times this are the model's own values

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    @property
    def are_texts(self) -> bool:
        return self.selection.source == "texts"

    @property
    def english(self) -> bool:
        """Whether these are words that WordNet and our English lists describe."""
        return bool(self.lexicon and self.lexicon.english)

    @cached_property
    def positions(self) -> dict[str, int]:
        """The row of each label and alias."""
        return {label: row for row, label in enumerate(self.labels)} | self.aliases

    def find(self, label: str) -> int | None:
        """The row of a label as typed or, for a word, in another spelling."""
        forms = self.lexicon.spellings(label) if self.lexicon else (label,)
        return next((self.positions[form] for form in forms if form in self.positions), None)

    def rows(self, labels: Iterable[str]) -> np.ndarray:
        """The distinct rows of those labels that are here, in the order given."""
        found = dict.fromkeys(row for label in labels if (row := self.find(label)) is not None)
        return np.array(list(found), dtype=np.intp)

    def variants(self, first: str, second: str) -> bool:
        """Whether a ranking should show two labels as one entry."""
        return self.lexicon.near_duplicates(first, second) if self.lexicon else first == second

    def first(self, count: int) -> "Items":
        """Models list common words first; an alphabetical list is sampled evenly instead.

        As many again may be there as aliases.
        """
        if count >= len(self):
            return replace(self, aliases=dict(islice(self.aliases.items(), count)))
        among = len(self) if is_alphabetical(self.labels) else count
        rows, aliases = pick_evenly(among, count, self.aliases)
        return replace(
            self,
            labels=[self.labels[row] for row in rows],
            vectors=self.vectors[rows],
            columns={name: [values[row] for row in rows] for name, values in self.columns.items()},
            aliases=dict(islice(aliases.items(), count)),
        )


def pick_evenly(
    total: int, count: int, aliases: dict[str, int]
) -> tuple[list[int], dict[str, int]]:
    """`count` of the first `total` rows, and the aliases of those under their new rows."""
    picks = np.linspace(0, total - 1, count).round().astype(int).tolist()
    new_rows = {row: new for new, row in enumerate(picks)}
    return picks, {word: new_rows[row] for word, row in aliases.items() if row in new_rows}
