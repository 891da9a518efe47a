"""Why two items match: their cosine, split among the axes, and the words that hold it up."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.features.search.index import Query
from conceptual_shadows.features.texts.keywords import READ_CHARACTERS, UNSPACED
from conceptual_shadows.render.display import Picture, Records
from conceptual_shadows.render.markup import visible
from conceptual_shadows.render.picture import Shadow, draw_rows

MOST_PIECES = 48  # of one text, each of which takes a run of the encoder
PIECE = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")


class Fall(NamedTuple):
    word: str  # a few words, in a long text
    fall: float  # of the cosine, when it is deleted


class Share(NamedTuple):
    axis: int
    name: str | None
    share: float  # of the cosine


@dataclass(frozen=True, eq=False)
class Why(Picture):
    """`cosine` is `shares.sum() + rest`."""

    labels: list[str]
    cosine: float
    shares: np.ndarray = field(repr=False)  # one for each axis
    rest: float  # from the mean vector, and from any directions that the axes leave out
    names: list[str | None] = field(repr=False)
    words: list[list[Fall]] | None = field(repr=False)  # of each text, most first; needs an encoder
    shadows: list[Shadow] = field(repr=False, metadata=BULK)  # both items, and their product

    @property
    def table(self) -> Records[Share]:
        """Every axis, with the largest share first."""
        order = np.argsort(-self.shares, kind="stable").tolist()
        return Records(Share(axis, self.names[axis], float(self.shares[axis])) for axis in order)

    def describe(self) -> str:
        return f"Why {' and '.join(self.labels)} have a cosine of {self.cosine:.3f}"

    def draw(self, figure: Any) -> None:
        leading = (f"{s.share:+.2f} {s.name or f'axis {s.axis}'}" for s in self.table[:3])
        lines = "\n".join(visible(excerpt(line, 32)) for line in leading)
        notes = ["", f"cosine {self.cosine:.3f}", lines]
        draw_rows(figure, {"": self.shadows}, notes)


def explain_match(
    first: Query, second: Query, axes: Basis, encode: Callable[[list[str], bool], np.ndarray] | None
) -> Why:
    """`encode` takes different texts, and whether they are queries."""
    pair = np.stack([first.vector, second.vector])
    exact = pair.astype(np.float64)
    lengths = np.linalg.norm(exact, axis=1).prod()
    cosine = float(exact[0] @ exact[1] / lengths)
    shares = axes.turned(pair).astype(np.float64).prod(axis=0) / lengths
    shadows = [
        Shadow(axes.encode(query.vector), axes.layout, excerpt(query.label, 22), axes.scale)
        for query in (first, second)
    ]
    shadows.append(Shadow(shares, axes.layout, "their product", colour_scale(shares)))
    words = encode and [_falls(a, b, cosine, encode) for a, b in ((first, second), (second, first))]
    labels = [first.label, second.label]
    return Why(labels, cosine, shares, float(cosine - shares.sum()), axes.names, words, shadows)


def _falls(
    query: Query, other: Query, cosine: float, encode: Callable[[list[str], bool], np.ndarray]
) -> list[Fall]:
    """Delete each word and encode the text again, which works for any encoder."""
    text = query.label
    spans = [match.span() for match in PIECE.finditer(text[:READ_CHARACTERS])]
    if len(spans) < 2:
        return []
    edges = np.linspace(0, len(spans), min(len(spans), MOST_PIECES) + 1).astype(int)
    pieces = {}  # by the text without them
    for first, end in pairwise(edges):
        start, stop = spans[first][0], spans[end - 1][1]
        pieces[(text[:start] + text[stop:].lstrip(" ")).strip()] = text[start:stop]
    cosines = unit_rows(encode(list(pieces), query.is_new)) @ unit_rows(other.vector)
    falls = map(Fall, pieces.values(), (cosine - cosines).tolist())
    return sorted(falls, key=lambda found: -found.fall)
