"""The atlas's shapes, colours and labels. Lengths are in pixels of the map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.axes.readings import Light
from conceptual_shadows.analysis.axes.regions import Region
from conceptual_shadows.analysis.axes.study import AxesStudy
from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.report.atlas_labels import LINE_HEIGHT, Label, place_labels, text_width

HUES = (65, 145, 15, 300, 240, 190, 340, 100, 270, 40, 215, 165)  # OKLCH, in order of first use
WIDE_SIZES = (0.036, 0.031, 0.027, 0.023, 0.020, 0.0175, 0.0155)  # of the map's width
NARROW_SIZES = (0.042, 0.035, 0.029)
TAG_SIZE = 0.038
CORNER = 0.28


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
