"""The atlas outside the site."""

import colorsys
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from conceptual_shadows.render.display import Picture, Records
from conceptual_shadows.render.markup import visible

WIDTH = 7.5  # inches
PLAIN, DOT, INK = "#e6e8ec", "#b4b9c2", "#1c2029"
HUE_OF_RED = 30  # in OKLCH, where the regions' hues are given


class Axis(NamedTuple):
    axis: int
    name: str | None
    region: str | None
    top_words: str


@dataclass(frozen=True, eq=False)
class AtlasPicture(Picture):
    """One pixel for each readable axis, with related axes side by side in labelled regions."""

    shape: tuple[int, int]
    drawing: Any = field(repr=False)  # the same shapes and labels as the report's atlas
    table: Records[Axis] = field(repr=False)

    def describe(self) -> str:
        regions = dict.fromkeys(area.region.label for area in self.drawing.areas)
        return f"A map of {len(self.table)} axes. Its regions: {', '.join(regions) or 'none'}"

    def draw(self, figure: Any) -> None:
        from matplotlib.patches import PathPatch, Rectangle

        (rows, columns), drawing = self.shape, self.drawing
        width = min(WIDTH, 1.0 * columns)
        figure.set_size_inches(width, width * rows / columns)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, columns), ylim=(rows, 0))
        figure.set_layout_engine("none")
        axes.set_axis_off()
        for area in drawing.areas:
            colour = colorsys.hls_to_rgb((area.hue - HUE_OF_RED) / 360 % 1, 0.8, 0.65)
            axes.add_patch(PathPatch(_path(area.path), fc=colour, ec="white", lw=2.5))
        for row, column in drawing.others:
            axes.add_patch(Rectangle((column + 0.06, row + 0.06), 0.88, 0.88, fc=PLAIN))
        down, across = np.reshape(drawing.unnamed, (-1, 2)).T + 0.5
        axes.plot(across, down, ".", color=DOT)
        for label in filter(None, [*(area.wide for area in drawing.areas), drawing.blank_wide]):
            size = 0.9 * label.size * 72 * width / columns  # this font is wider than a browser's
            style = {"size": size, "color": INK, "rotation": 90 * label.upright}
            axes.text(label.x, label.y, visible(label.text), ha="center", va="center", **style)


def _path(outline: str) -> Any:
    """From an SVG path of moves, lines and quadratic curves."""
    from matplotlib.path import Path

    kinds = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3, "Z": Path.CLOSEPOLY}
    points, codes = [], []
    for letter, numbers in re.findall(r"([MLQZ])([^MLQZ]*)", outline):
        pairs = np.array(numbers.split() or [0, 0], float).reshape(-1, 2).tolist()
        points += pairs
        codes += [kinds[letter]] * len(pairs)
    return Path(points, codes)
