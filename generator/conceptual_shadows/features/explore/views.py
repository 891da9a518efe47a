"""A view of each dimension or axis: its histogram, both ends of its ranking and its partners."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.neighbours import top_indices, unit_rows
from conceptual_shadows.core.rankings import Ends, RankedWord, both_ends
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import Moments

BINS = 40
PARTNERS = 6
RANKED_TAGS = 10


@dataclass(frozen=True)
class View:
    name: str | None
    mean: float
    std: float
    span: list[float]  # of the histogram
    counts: list[int]
    high: list[RankedWord]
    low: list[RankedWord]
    partners: list[int]
    ties: list[float]  # the partners' similarities, with their signs
    usual_tie: float  # the median size of the similarity to all the others


@dataclass(frozen=True)
class BasisViews:
    layout: Layout = field(metadata=BULK)
    scale: float
    sizes: np.ndarray = field(metadata=BULK)  # per pixel, for the map that readers choose from
    views: list[View] = field(metadata=BULK)  # too many for results.json; they have their own files


def columns(matrix: np.ndarray) -> Iterator[np.ndarray]:
    """Each column, contiguous. Copying a few at a time is far quicker than one by one."""
    for start in range(0, matrix.shape[1], 16):
        yield from np.ascontiguousarray(matrix[:, start : start + 16].copy().T)


def make_views(
    values: Iterable[np.ndarray],
    rank: Callable[[np.ndarray], Ends],
    similarity: np.ndarray,
    names: Sequence[str | None] | None = None,
) -> list[View]:
    """`values` gives, for each pixel in turn, its value in every word."""
    views = []
    for pixel, column in enumerate(values):
        ends = rank(column)
        low, high = float(column.min()), float(column.max())
        bins = ((column - low) * (BINS / ((high - low) or 1))).astype(np.intp)
        sizes = np.abs(similarity[pixel])
        partners = [int(p) for p in top_indices(sizes, PARTNERS + 1) if p != pixel and sizes[p]]
        views.append(
            View(
                name=names[pixel] if names else None,
                mean=float(column.mean()),
                std=float(column.std()),
                span=[low, high],
                counts=np.bincount(np.minimum(bins, BINS - 1), minlength=BINS).tolist(),
                high=ends.high if high > low else [],
                low=ends.low if high > low else [],
                partners=partners[:PARTNERS],
                ties=similarity[pixel, partners[:PARTNERS]].tolist(),
                usual_tie=float(np.median(np.delete(sizes, pixel))) if len(sizes) > 1 else 0.0,
            )
        )
    return views


def view_bases(
    items: Items, bases: Mapping[str, Basis], ties: Mapping[str, np.ndarray], summary: Moments
) -> dict[str, BasisViews]:
    """`ties` says how alike each two pixels are, for a basis in which correlation says little."""
    viewed = {}
    for name, basis in bases.items():
        similarity = ties[name] if name in ties else summary.correlation()
        values = columns(basis.encode(items.vectors))
        if basis.rotation is None:  # what is left in a dead dimension ranks no words
            live = zip(values, np.isfinite(summary.divisor), summary.mean, strict=True)
            values = (v if varies else np.full_like(v, mean) for v, varies, mean in live)
        views = make_views(values, partial(both_ends, items), similarity, basis.names)
        # Standardised pixels are all of one size, so their highest values stand for them.
        sizes = summary.rms if basis.rotation is None else np.array([v.span[1] for v in views])
        viewed[name] = BasisViews(basis.layout, basis.scale, sizes, views)
    return viewed


def tagger_views(head: LinearHead) -> list[View]:
    """A tagger's dimensions rank tags, by weight. What all tags share has no effect, so it goes."""
    weights = (head.weights - head.weights.mean(axis=0)).T
    count = min(RANKED_TAGS, len(head.labels) // 2)

    def rank(column: np.ndarray) -> Ends:
        ends = (top_indices(sign * column, count) for sign in (1, -1))
        return Ends(*([RankedWord(head.labels[k], float(column[k])) for k in end] for end in ends))

    units = unit_rows(weights)
    return make_views(weights, rank, units @ units.T)
