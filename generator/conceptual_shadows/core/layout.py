"""A layout: which dimension sits at which pixel."""

import math
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.errors import ShadowsError

WIDEST_ASPECT = 1.6


@dataclass(frozen=True, eq=False)
class Layout:
    shape: tuple[int, int]
    cells: np.ndarray = field(repr=False)  # (row, column) of each dimension

    def occupants(self) -> np.ndarray:
        """The dimension at each pixel; -1 at a spare one."""
        grid = np.full(self.shape, -1)
        grid[self.cells[:, 0], self.cells[:, 1]] = np.arange(len(self.cells))
        return grid

    def picture(self, vector: np.ndarray) -> np.ndarray:
        """The vector as a grid, with NaN at spare pixels."""
        if np.shape(vector) != (len(self.cells),):
            raise ShadowsError(
                f"This layout draws one vector of {len(self.cells)} values, not an array of "
                f"shape {np.shape(vector)}."
            )
        grid = np.full(self.shape, np.nan)
        grid[self.cells[:, 0], self.cells[:, 1]] = vector
        return grid

    def edges(self) -> np.ndarray:
        """The pairs of dimensions whose pixels share an edge."""
        grid = self.occupants()
        across = np.stack([grid[:, :-1].ravel(), grid[:, 1:].ravel()], axis=1)
        down = np.stack([grid[:-1].ravel(), grid[1:].ravel()], axis=1)
        pairs = np.concatenate([across, down])
        return pairs[(pairs >= 0).all(axis=1)]

    def touching(self, first: int, second: int) -> bool:
        return bool(np.abs(self.cells[first] - self.cells[second]).sum() == 1)

    def score(self, similarity: np.ndarray) -> float:
        """The mean similarity of pixels that share an edge."""
        first, second = self.edges().T
        return float(similarity[first, second].mean()) if len(first) else 0.0


def grid_shape(count: int) -> tuple[int, int]:
    """A near-square grid: an exact one if there is one, else one with few spare pixels."""
    side = math.isqrt(count)
    for rows in range(side, 0, -1):
        if count % rows == 0 and count // rows <= WIDEST_ASPECT * rows:
            return rows, count // rows
    rows = round(math.sqrt(count))
    return rows, math.ceil(count / rows)


def from_places(shape: tuple[int, int], places: np.ndarray) -> Layout:
    """A layout from each dimension's pixel number, counted row by row."""
    return Layout(shape, np.stack(np.divmod(places, shape[1]), axis=1).astype(np.int64))


def random_layout(count: int, rng: "np.random.Generator") -> Layout:
    return from_places(grid_shape(count), rng.permutation(count))
