"""Finding room for each region's label on the atlas."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

STEPS = 8  # positions tried along a pixel's side
LINE_HEIGHT = 1.15  # in font sizes
GOOD_COVER = 0.96
SIZE_BY_AREA = 0.125  # so that a short word does not make a small region look important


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
