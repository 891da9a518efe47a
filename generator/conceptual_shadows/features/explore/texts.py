"""What the explorer publishes of texts: their vectors, and the texts themselves to search."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.explicit import split_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import moments
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.features.explore.study import Quantised, nearest_rows, quantise
from conceptual_shadows.features.explore.views import BasisViews, view_bases

MOST_CHARACTERS = 30_000_000  # a search reads them all
QUOTED = 140


@dataclass(frozen=True)
class TextExplorer:
    texts: int  # that are published
    characters: int
    bases: dict[str, BasisViews]
    numbers: np.ndarray = field(metadata=BULK)  # of the texts' rows in the table, ascending
    pieces: list[list[str]] = field(metadata=BULK)  # of each text; every second is explicit
    vectors: Quantised = field(metadata=BULK)
    opening: int = field(metadata=BULK)
    nearest: dict[int, float] = field(metadata=BULK)  # to it, so that the page needs no search


def explore_texts(
    items: Items,
    numbers: np.ndarray,
    bases: Mapping[str, Basis],
    ties: Mapping[str, np.ndarray],
    most: int,
    seed: int,
) -> TextExplorer:
    """Past either limit, a random sample is published."""
    lengths = np.array(list(map(len, items.labels)))
    order = np.random.default_rng(seed).permutation(len(items))[:most]
    fitting = np.count_nonzero(lengths[order].cumsum() <= MOST_CHARACTERS)
    rows = np.sort(order[: max(fitting, 3)])
    summary = moments(items.vectors)
    chosen = items.vectors if len(rows) == len(items) else items.vectors[rows]
    vectors = quantise(chosen, summary.mean, np.nan_to_num(summary.divisor, posinf=0))
    opening = _clearest(chosen, bases["axes"])
    quoted = replace(items, labels=[excerpt(text, QUOTED) for text in items.labels])
    return TextExplorer(
        texts=len(rows),
        characters=int(lengths[rows].sum()),
        bases=view_bases(quoted, bases, ties, summary),
        numbers=numbers[rows],
        pieces=[split_explicit(items.labels[row]) for row in rows],
        vectors=vectors,
        opening=opening,
        nearest=nearest_rows(vectors, opening),
    )


def _clearest(vectors: np.ndarray, axes: Basis) -> int:
    """A text that is high on the first named axis, though not so high as to be an oddity."""
    axis = next((axis for axis, name in enumerate(axes.names) if name), 0)
    direction = axes.decode(np.eye(1, len(axes.names), axis, np.float32))[0] - axes.mean
    return int(np.argsort(-(vectors @ direction), kind="stable")[min(10, len(vectors) // 50)])
