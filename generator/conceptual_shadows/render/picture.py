"""Shadows outside the site: in a notebook, a terminal or a file."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render import colours
from conceptual_shadows.render.display import Picture, Records
from conceptual_shadows.render.markup import visible

SPARE_COLOUR = (200, 200, 200)
TITLES = {"raw": "raw dimensions", "axes": "readable axes"}
SHADES = "#=-.+*@"  # from very negative to very positive, where there is no colour


class Topic(NamedTuple):
    label: str
    axis: int
    name: str
    value: float  # in standard deviations


@dataclass(frozen=True, eq=False)
class Shadow(Picture):
    """One vector on a layout."""

    values: np.ndarray = field(repr=False)
    layout: Layout
    label: str
    scale: float
    ramp: str = "signed"  # or "amount", from zero up

    @property
    def pixels(self) -> np.ndarray:
        """The values as a grid, with NaN at spare pixels."""
        return self.layout.picture(self.values)

    def rgb(self) -> np.ndarray:
        indices = colours.levels(self.pixels, self.scale, self.ramp)
        spare = (indices == colours.SPARE)[..., None]
        return np.where(spare, SPARE_COLOUR, colours.palette(self.ramp)[indices]).astype(np.uint8)

    def terminal_lines(self, colour: bool) -> list[str]:
        """Two pixels to a character in colour; one pixel to a character without."""
        if not colour:
            steps = np.round((np.clip(self.pixels / self.scale, -1, 1) + 1) * 3)
            return ["".join("/" if np.isnan(s) else SHADES[int(s)] for s in row) for row in steps]
        codes = [[";".join(map(str, pixel)) for pixel in row] for row in self.rgb().tolist()]
        below = [[f"48;2;{code}" for code in row] for row in codes[1::2]] + [["49"] * len(codes[0])]
        return [
            "".join(f"\x1b[38;2;{a};{b}m▀" for a, b in zip(upper, lower, strict=True)) + "\x1b[0m"
            for upper, lower in zip(codes[::2], below, strict=False)
        ]

    def describe(self) -> str:
        return f"The shadow of {self.label or 'a vector'}"

    def draw(self, figure: Any) -> None:
        draw_rows(figure, {"": [self]})


@dataclass(frozen=True)
class Shadows(Picture):
    """One word or concept in every basis."""

    by_basis: dict[str, Shadow] = field(repr=False)
    topics: list[tuple[int, str]]  # the strongest named axes
    words: list[str] = field(default_factory=list, repr=False)  # a concept's members
    shares_with: str | None = None  # the earlier word whose vector this word has

    @property
    def raw(self) -> Shadow:
        return self.by_basis["raw"]

    @property
    def axes(self) -> Shadow:
        return self.by_basis["axes"]

    def describe(self) -> str:
        return self.raw.describe()

    def draw(self, figure: Any) -> None:
        Sheet([self]).draw(figure)


@dataclass(frozen=True)
class Sheet(Picture):
    """Several items side by side, with a row for each basis."""

    entries: list[Shadows]

    @property
    def table(self) -> Records[Topic]:
        """The named axes on which each item is highest."""
        return Records(
            Topic(entry.raw.label, axis, name, float(entry.axes.values[axis]))
            for entry in self.entries
            for axis, name in entry.topics
        )

    def describe(self) -> str:
        return "The shadows of " + ", ".join(entry.raw.label for entry in self.entries)

    def draw(self, figure: Any) -> None:
        rows = {title: [e.by_basis[name] for e in self.entries] for name, title in TITLES.items()}
        notes = ["\n".join(_short(name) for _, name in e.topics) for e in self.entries]
        draw_rows(figure, rows, notes)


def shadows_in(
    bases: Mapping[str, Basis],
    values: Mapping[str, np.ndarray],
    label: str,
    unit: float = 1,
    members: Sequence[str] = (),
) -> Shadows:
    """`values` are by the basis's name. The raw ones are in `unit`, and are shown without it."""
    pictures = {name: Shadow(values[name], b.layout, label, b.scale) for name, b in bases.items()}
    raw = pictures["raw"]
    pictures["raw"] = replace(raw, values=times(raw.values, unit), scale=raw.scale * unit)
    topics = [
        (pixel, str(basis.names[pixel]))
        for name, basis in bases.items()
        for pixel in basis.strongest(values[name], members=len(members) or 1)
    ]
    return Shadows(pictures, topics, list(members))


def side_by_side(shadows: Sequence[Shadow]) -> tuple[list[str], str]:
    """Lines for the terminal, and their key."""
    out = sys.stdout
    colour = out.isatty() and "NO_COLOR" not in os.environ and "utf" in out.encoding.lower()
    blanks = [" " * shadow.layout.shape[1] for shadow in shadows]
    rows = zip_longest(*(shadow.terminal_lines(colour) for shadow in shadows))
    lines = ["    ".join(a or b for a, b in zip(row, blanks, strict=True)).rstrip() for row in rows]
    key = "red is below zero, blue above" if colour else "#=- are below zero, +*@ above"
    return lines, f"Key: {key}"


def draw_rows(figure: Any, rows: Mapping[str, Sequence[Shadow]], notes: Sequence[str] = ()) -> None:
    """Rows of shadows by their titles, with `notes` under the last. A key serves one scale."""
    from matplotlib.colors import ListedColormap

    columns = max(map(len, rows.values()))
    lines = max((len(note.splitlines()) for note in notes), default=0)
    keys = max(len({shadow.scale for shadow in row}) for row in rows.values())
    longest = max(len(_short(shadow.label)) for row in rows.values() for shadow in row)
    figure.set_size_inches(2.2 * columns + 0.7 * keys, 1.95 * len(rows) + 0.15 * lines)
    grid = figure.subplots(len(rows), columns, squeeze=False)
    for (title, row), panels in zip(rows.items(), grid, strict=True):
        panels[0].set_ylabel(title)
        for shadow, axes in zip(row, panels, strict=True):
            palette = ListedColormap(colours.palette(shadow.ramp)[: colours.LEVELS] / 255)
            ramp = palette.with_extremes(bad=np.array(SPARE_COLOUR) / 255)
            limits = {"vmin": -shadow.scale * (shadow.ramp == "signed"), "vmax": shadow.scale}
            axes.imshow(shadow.pixels, cmap=ramp, interpolation="none", **limits)
            axes.set(xticks=[], yticks=[])
            axes.set_title(_short(shadow.label), fontsize=12 if longest < 22 else 9)
        for _, run in groupby(panels, lambda axes: axes.images[0].get_clim()):
            sharing = list(run)
            figure.colorbar(sharing[0].images[0], ax=sharing, shrink=0.8)
    for note, axes in zip(notes, grid[-1], strict=False):
        axes.set_xlabel(note, fontsize=8)


def _short(label: str) -> str:
    return visible(excerpt(label, 28))


def shadow(
    vector: np.ndarray, layout: Layout, label: str | None = None, scale: float | None = None
) -> Shadow:
    """Colours saturate at `scale`; by default, at the vector's largest value."""
    values = np.asarray(vector, dtype=np.float64)
    layout.picture(values)  # refuses a vector of another width now, not when it is displayed
    if not np.isfinite(values).all() or (scale is not None and not scale > 0):
        raise ShadowsError("A shadow needs finite values and a scale above zero.")
    return Shadow(values, layout, label or "", scale or colour_scale(values))
