"""Lists of single tokens. A corpus can have millions of mistakes, so those are kept packed."""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np


@dataclass
class Rows:
    """Tokens, column by column."""

    sentence: list[int] = field(default_factory=list)  # from 1, like `position`
    position: list[int] = field(default_factory=list)
    length: list[int] = field(default_factory=list)  # of the sentence
    word: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)  # the gold tag, or else the runner-up
    predicted: list[str] = field(default_factory=list)
    probability: list[float] = field(default_factory=list)
    inversions: list[str] = field(default_factory=list)  # such as "16 21"; empty if none was found
    context: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.word)

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(*(column + getattr(other, name) for name, column in vars(self).items()))

    def take(self, rows: Iterable[int]) -> "Rows":
        chosen = list(rows)
        return Rows(*([column[row] for row in chosen] for column in vars(self).values()))

    def without_context(self) -> "Rows":
        return replace(self, context=[""] * len(self))


@dataclass(frozen=True, eq=False)
class Ledger:
    """Batches of `Rows`, each compressed."""

    packed: np.ndarray
    ends: list[int]

    def __iter__(self) -> Iterator[Rows]:
        for batch in np.split(self.packed, self.ends)[:-1]:
            yield Rows(**json.loads(zlib.decompress(batch.data)))


def pack(batches: Iterable[Rows]) -> Ledger:
    packed, ends = bytearray(), []
    for rows in batches:
        packed += zlib.compress(json.dumps(vars(rows)).encode(), 1)
        ends.append(len(packed))
    return Ledger(np.frombuffer(packed, np.uint8), ends)
