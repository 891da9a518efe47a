"""Shadows outside the site: in a notebook, a terminal or a PNG file."""

import base64
import html
import io
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest
from pathlib import Path

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render import colours
from conceptual_shadows.render.markup import visible
from conceptual_shadows.storage import staged

SOFTWARE = "Conceptual Shadows"
SPARE_COLOUR = (200, 200, 200)
BASIS_TITLES = {"raw": "raw dimensions", "axes": "readable axes"}
SHADES = "#=-.+*@"  # from very negative to very positive, where there is no colour


@dataclass(frozen=True, eq=False)
class Shadow:
    """One vector on a layout. It displays itself in a notebook."""

    values: np.ndarray = field(repr=False)
    layout: Layout
    label: str
    scale: float

    @property
    def pixels(self) -> np.ndarray:
        """The values as a grid, with NaN at spare pixels."""
        return self.layout.picture(self.values)

    def rgb(self) -> np.ndarray:
        indices = colours.levels(self.pixels, self.scale)
        spare = (indices == colours.SPARE)[..., None]
        return np.where(spare, SPARE_COLOUR, colours.palette("signed")[indices]).astype(np.uint8)

    def save(self, path: str | Path) -> None:
        """Write a PNG with the label and a colour key."""
        save_sheet({"": [self]}, Path(path))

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

    def _repr_png_(self) -> bytes:
        return sheet_png({"": [self]})

    def _repr_html_(self) -> str:
        image = base64.b64encode(self._repr_png_()).decode()
        alt = html.escape(f"The shadow of {self.label or 'a vector'}")
        return f'<img src="data:image/png;base64,{image}" alt="{alt}">'


@dataclass(frozen=True)
class Shadows:
    """One word or concept in every basis. It displays itself in a notebook."""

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

    def save(self, path: str | Path) -> None:
        """Write all the pictures as one PNG."""
        save_sheet(rows_of([self]), Path(path))

    def _repr_png_(self) -> bytes:
        return sheet_png(rows_of([self]))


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


def rows_of(entries: Sequence[Shadows]) -> dict[str, list[Shadow]]:
    return {title: [e.by_basis[name] for e in entries] for name, title in BASIS_TITLES.items()}


def side_by_side(shadows: Sequence[Shadow]) -> tuple[list[str], str]:
    """Lines for the terminal, and their key."""
    out = sys.stdout
    colour = out.isatty() and "NO_COLOR" not in os.environ and "utf" in out.encoding.lower()
    blanks = [" " * shadow.layout.shape[1] for shadow in shadows]
    rows = zip_longest(*(shadow.terminal_lines(colour) for shadow in shadows))
    lines = ["    ".join(a or b for a, b in zip(row, blanks, strict=True)).rstrip() for row in rows]
    key = "red is below zero, blue above" if colour else "#=- are below zero, +*@ above"
    return lines, f"Key: {key}"


def sheet_png(rows: Mapping[str, Sequence[Shadow]]) -> bytes:
    """Rows of shadows by their titles. Neighbours that share a scale share a key."""
    import matplotlib
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure

    signed = ListedColormap(colours.palette("signed")[: colours.LEVELS] / 255)
    ramp = signed.with_extremes(bad=np.array(SPARE_COLOUR) / 255)
    columns = max(map(len, rows.values()))
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 10}):
        figure = Figure(figsize=(2.2 * columns + 0.7, 1.95 * len(rows)), layout="constrained")
        grid = figure.subplots(len(rows), columns, squeeze=False)
        for (title, row), panels in zip(rows.items(), grid, strict=True):
            panels[0].set_ylabel(title)
            for scale, run in groupby(zip(row, panels, strict=True), lambda pair: pair[0].scale):
                for shadow, axes in (pairs := list(run)):
                    image = axes.imshow(shadow.pixels, cmap=ramp, vmin=-scale, vmax=scale)
                    axes.set(title=visible(shadow.label), xticks=[], yticks=[])
                figure.colorbar(image, ax=[axes for _, axes in pairs], shrink=0.8)
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=130, metadata={"Software": SOFTWARE})
    return file.getvalue()


def save_sheet(rows: Mapping[str, Sequence[Shadow]], path: Path) -> None:
    """Replaces an earlier picture of ours, but no other file."""
    if path.exists() and not _is_ours(path):
        raise ShadowsError(f"{path} exists and was not written by this tool. Choose another name.")
    with staged(path) as draft:
        draft.write_bytes(sheet_png(rows))


def _is_ours(path: Path) -> bool:
    from PIL import Image

    try:
        with Image.open(path) as image:
            return image.info.get("Software") == SOFTWARE
    except OSError:
        return path.is_file() and path.stat().st_size == 0


def shadow(
    vector: np.ndarray, layout: Layout, label: str | None = None, scale: float | None = None
) -> Shadow:
    """Colours saturate at `scale`; by default, at the vector's largest value."""
    values = np.asarray(vector, dtype=np.float64)
    layout.picture(values)  # refuses a vector of another width now, not when it is displayed
    if not np.isfinite(values).all() or (scale is not None and not scale > 0):
        raise ShadowsError("A shadow needs finite values and a scale above zero.")
    return Shadow(values, layout, label or "", scale or colour_scale(values))
