"""Drawing the atlas: its shapes, colours and labels. Lengths are in pixels of the map."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from conceptual_shadows.core.layout import Layout
from conceptual_shadows.features.axes.regions import Region
from conceptual_shadows.features.axes.study import AxesStudy, Light

STEPS = 8  # positions tried along a pixel's side
LINE_HEIGHT = 1.15  # in font sizes
GOOD_COVER = 0.96
SIZE_BY_AREA = 0.125  # so that a short word does not make a small region look important
HUES = (65, 145, 15, 300, 240, 190, 340, 100, 270, 40, 215, 165)  # OKLCH, in order of first use
WIDE_SIZES = (0.036, 0.031, 0.027, 0.023, 0.020, 0.0175, 0.0155)  # of the map's width
NARROW_SIZES = (0.042, 0.035, 0.029)
TAG_SIZE = 0.038
CORNER = 0.28


@dataclass(frozen=True)
class Label:
    """Lengths are in pixels of the map, and the position is the text's centre."""

    text: str
    x: float
    y: float
    size: float
    upright: bool = False


def text_width(text: str) -> float:
    """An estimate in font sizes: only the browser knows the font."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) == "W":
        return 1.0
    return 0.34 if letter in "fijlrt ,.'" else 0.82 if letter in "mw" or letter.isupper() else 0.59


def place_labels(
    areas: Sequence[tuple[str, np.ndarray]], sizes: Sequence[float], least_cover: float
) -> list[Label | None]:
    """Each text at the largest of `sizes` that fits inside its mask, clear of earlier labels.

    At the smallest size a label may stick out, as long as `least_cover` of it is inside.
    """
    taken = np.zeros(np.multiply(areas[0][1].shape, STEPS), bool) if areas else np.zeros((0, 0))
    labels: list[Label | None] = []
    for text, mask in areas:
        inside = np.kron(mask, np.ones((STEPS, STEPS), bool))
        room = _Room(inside, taken)
        largest = max(sizes[-1], SIZE_BY_AREA * mask.sum() ** 0.3 * mask.shape[1] ** 0.4)
        attempts = [(size, False, GOOD_COVER) for size in sizes if size <= largest]
        attempts += [(sizes[-1], False, 0.88), (sizes[-1], True, GOOD_COVER)]
        attempts += [(sizes[-1], False, least_cover)]
        labels.append(None)
        for size, upright, cover in attempts:
            box = np.ceil(
                np.array([LINE_HEIGHT, text_width(text) + (0.6 if cover == GOOD_COVER else 0.2)])
                * size
                * STEPS
            )
            height, width = map(int, box[::-1] if upright else box)
            if corner := room.best(height, width, cover):
                top, left = corner
                taken[top : top + height, left : left + width] = True
                x, y = (left + width / 2) / STEPS, (top + height / 2) / STEPS
                labels[-1] = Label(text, round(x, 2), round(y, 2), round(size, 2), upright)
                break
    return labels


class _Room:
    def __init__(self, inside: np.ndarray, taken: np.ndarray) -> None:
        self.inside, self.taken = (np.pad(m.cumsum(0).cumsum(1), (1, 0)) for m in (inside, taken))
        self.centre = np.argwhere(inside).mean(axis=0)

    def best(self, height: int, width: int, cover: float) -> tuple[int, int] | None:
        """The top left of the free box that is most inside; of equals, the most central."""
        if height >= self.inside.shape[0] or width >= self.inside.shape[1]:
            return None
        shares = _box_sums(self.inside, height, width) / (height * width)
        tops, lefts = np.nonzero((shares >= cover) & (_box_sums(self.taken, height, width) == 0))
        if not len(tops):
            return None
        away = np.hypot(tops + height / 2 - self.centre[0], lefts + width / 2 - self.centre[1])
        best = np.argmax(shares[tops, lefts] - 0.001 * away)
        return int(tops[best]), int(lefts[best])


def _box_sums(sums: np.ndarray, height: int, width: int) -> np.ndarray:
    rows = sums[height:] - sums[:-height]
    return rows[:, width:] - rows[:, :-width]


@dataclass(frozen=True)
class Area:
    region: Region
    path: str
    hue: int
    wide: Label | None
    narrow: Label | None


@dataclass(frozen=True)
class Drawing:
    areas: list[Area]
    others: list[list[int]]  # cells of named axes outside the regions
    unnamed: list[list[int]]
    blank_wide: Label | None  # for the unnamed axes
    blank_narrow: Label | None


@lru_cache(1)  # several pages show the same atlas
def draw(study: AxesStudy, blank_text: str) -> Drawing:
    """A patch that has no room for its label is drawn like the axes outside the regions."""
    layout, names = study.layout, study.naming.names
    patches = _patches(study)
    unnamed = [axis for axis, name in enumerate(names) if name is None]
    texts = [(region.label, _mask(layout, patch)) for region, patch in patches]
    texts += [(blank_text, _mask(layout, unnamed))] * bool(unnamed)
    wide, narrow = (
        [*place_labels(texts, np.multiply(sizes, layout.shape[1]).tolist(), cover), None]
        for sizes, cover in ((WIDE_SIZES, 0.82), (NARROW_SIZES, 0.62))
    )
    shown = [at for at in range(len(patches)) if wide[at]]
    areas = [
        Area(patches[at][0], outline(texts[at][1]), hue, wide[at], narrow[at])
        for at, hue in zip(shown, _hues([texts[at] for at in shown]), strict=True)
    ]
    placed = {axis for at in shown for axis in patches[at][1]}
    others = [axis for axis, name in enumerate(names) if name is not None and axis not in placed]
    cells = layout.cells[others].tolist(), layout.cells[unnamed].tolist()
    return Drawing(areas, *cells, wide[len(patches)], narrow[len(patches)])


def borders(study: AxesStudy, lights: Sequence[Light] | None = None) -> str:
    """One path around the atlas's patches, or around the lit ones."""
    patches = [p for _, p in _patches(study)] if lights is None else [li.patch for li in lights]
    return "".join(outline(_mask(study.layout, patch)) for patch in patches)


def tags(lights: Sequence[Light], layout: Layout, large: bool) -> list[Label]:
    """Each lit region's label beside its brightest pixel, clear of the others' pixels and tags."""
    rows, columns = layout.shape
    size = round((TAG_SIZE if large else 2 * TAG_SIZE) * columns, 2)
    cells = [layout.cells[light.axis] + 0.5 for light in lights]
    boxes = [(x, y, 0.5, 0.5) for y, x in cells]  # centres and half sizes
    labels = []
    for light, (row, column) in zip(lights, cells, strict=True):
        across, down = text_width(light.label) * size / 2 + 0.15, LINE_HEIGHT * size / 2
        for right, below in ((0, -1), (0, 1), (1, 0), (-1, 0)):
            x = np.clip(column + right * (0.6 + across), across, columns - across)
            y = np.clip(row + below * (0.6 + down), down, rows - down)
            if all(abs(x - a) >= across + w or abs(y - b) >= down + h for a, b, w, h in boxes):
                boxes.append((x, y, across, down))
                labels.append(Label(light.label, round(float(x), 2), round(float(y), 2), size))
                break
    return labels


def _patches(study: AxesStudy) -> list[tuple[Region, list[int]]]:
    """Each region's largest patch, and then its other sizeable ones."""
    rest = [(r, patch) for r in study.regions for patch in r.patches[1:] if len(patch) > 1]
    return [(region, region.patches[0]) for region in study.regions] + rest


def _mask(layout: Layout, axes: Sequence[int]) -> np.ndarray:
    return np.isin(layout.occupants(), axes)


def _hues(areas: Sequence[tuple[str, np.ndarray]]) -> list[int]:
    """One hue per label: far from the hues nearby, and otherwise one that is little used."""
    cells = [np.argwhere(mask) for _, mask in areas]
    chosen: list[int] = []
    by_label: dict[str, int] = {}
    for (label, _), own in zip(areas, cells, strict=True):
        gaps = np.array([np.abs(own[:, None] - c).max(axis=2).min() for c in cells[: len(chosen)]])
        apart = np.abs((np.array(HUES)[:, None] - np.array(chosen) + 180) % 360 - 180)
        clash = (np.exp(-apart / 30) * (0.02 + 1 / gaps**2)).sum(axis=1).round(1)
        chosen.append(by_label.setdefault(label, HUES[clash.argmin()]))
    return chosen


def outline(mask: np.ndarray) -> str:
    """An SVG path around the true cells, clockwise, with rounded corners."""
    cells = {complex(column, row) for row, column in np.argwhere(mask).tolist()}
    sides = ((0, 1, -1j), (1, 1j, 1), (1 + 1j, -1, 1j), (1j, -1j, -1))  # start, heading, outside
    ordered = sorted(cells, key=lambda cell: (cell.imag, cell.real))
    edges = {(c + at, to): None for c in ordered for at, to, out in sides if c + out not in cells}
    path = []
    while edges:
        edge, command = next(iter(edges)), "M"
        loop = set()
        while edge not in loop:
            loop.add(edge)
            corner, heading = sum(edge), edge[1]
            turn = next(h for h in (heading * 1j, heading, heading * -1j) if (corner, h) in edges)
            if turn != heading:
                before, after = corner - CORNER * heading, corner + CORNER * turn
                path.append(f"{command}{_point(before)}Q{_point(corner)} {_point(after)}")
                command = "L"
            edge = corner, turn
        path.append("Z")
        edges = {edge: None for edge in edges if edge not in loop}
    return "".join(path)


def _point(point: complex) -> str:
    return f"{point.real:g} {point.imag:g}"
