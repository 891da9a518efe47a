"""The items that several embeddings all have, row for row."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, row_hashes
from conceptual_shadows.core.items import Items


@dataclass(frozen=True)
class Side:
    """One embedding: its analysed items, and all that it has."""

    items: Items
    table: Callable[[], Embeddings]
    fetch: Callable[[Sequence[str], str], np.ndarray] | None = None  # texts beyond that table

    @property
    def labels(self) -> Collection[str]:
        """All that it has; of texts, only the analysed sample is at hand."""
        return self.items.positions if self.items.are_texts else self.table().positions

    def look_up(self, labels: Sequence[str], role: str | None = None) -> np.ndarray:
        """Zero where there is no vector. What a user typed has a `role`, and any spelling."""
        vectors = np.zeros((len(labels), self.items.dimensions), np.float32)
        rows = np.array([self.items.positions.get(label, -1) for label in labels], np.intp)
        vectors[rows >= 0] = self.items.vectors[rows[rows >= 0]]
        others = np.flatnonzero(rows < 0).tolist()
        if others and role and self.fetch:
            vectors[others] = self.fetch([labels[n] for n in others], role)
        elif others:
            table = self.table()
            find = table.find if role else table.positions.get
            found = {n: at for n in others if (at := find(labels[n])) is not None}
            vectors[list(found)] = table.take(list(found.values()))
        return vectors


def in_common(sides: Sequence[Side], limit: int) -> list[Items]:
    """What any of them analyses and all have, each vector once. Columns are the first one's."""
    first = sides[0].items
    if len(sides) == 1 and len(first) <= limit:
        return [first]
    labels = list(dict.fromkeys(label for side in sides for label in side.items.labels))
    for side in sides:
        if not all(label in side.items.positions for label in labels):
            labels = list(filter(side.labels.__contains__, labels))
    if len(labels) > limit and not first.lexicon:  # only words come with the common ones first
        labels = [
            labels[n] for n in np.sort(np.random.default_rng(0).permutation(len(labels))[:limit])
        ]
    labels = labels[:limit]
    matrices = [side.look_up(labels) for side in sides]
    keep = np.ones(len(labels), bool)
    for codes in map(row_hashes, matrices):
        earliest = np.unique(codes, return_index=True)[1]
        keep &= (codes != 0) & np.isin(np.arange(len(codes)), earliest)
    labels = [label for label, kept in zip(labels, keep, strict=True) if kept]
    return [
        relabelled(side.items, labels, matrix[keep])
        for side, matrix in zip(sides, matrices, strict=True)
    ]


def with_typed(
    pools: list[Items], sides: Sequence[Side], typed: Iterable[str], role: str = "answer"
) -> list[Items]:
    """With further rows for those labels that all have. Another spelling becomes an alias."""
    new = [label for label in dict.fromkeys(typed) if label not in pools[0].positions]
    if not new:
        return pools
    matrices = [side.look_up(new, role) for side in sides]
    known = zip(*(row_hashes(pool.vectors).tolist() for pool in pools), strict=True)
    row_of = {codes: row for row, codes in enumerate(known)}
    aliases, added = dict(pools[0].aliases), list[int]()
    for n, codes in enumerate(zip(*(row_hashes(m).tolist() for m in matrices), strict=True)):
        if codes in row_of:
            aliases[new[n]] = row_of[codes]
        elif all(codes):
            row_of[codes] = len(pools[0]) + len(added)
            added.append(n)
    labels = pools[0].labels + [new[n] for n in added]
    return [
        replace(relabelled(pool, labels, np.r_[pool.vectors, matrix[added]]), aliases=aliases)
        for pool, matrix in zip(pools, matrices, strict=True)
    ]


def relabelled(items: Items, labels: list[str], vectors: np.ndarray) -> Items:
    rows = list(map(items.positions.get, labels))
    columns = {
        name: [None if row is None else values[row] for row in rows]
        for name, values in items.columns.items()
    }
    return replace(items, labels=labels, vectors=vectors, columns=columns, aliases={})
