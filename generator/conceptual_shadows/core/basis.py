"""A fitted set of axes."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.layout import Layout
from conceptual_shadows.errors import ShadowsError


@dataclass(frozen=True, eq=False)
class Axes:
    """Over the fitted vectors, the axes are uncorrelated, with mean 0 and standard deviation 1."""

    mean: np.ndarray = field(repr=False)
    unmixing: np.ndarray = field(repr=False)  # axes x dimensions
    layout: Layout
    variance_kept: float

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        """One vector, or one per row, as values on the axes."""
        if np.shape(vectors)[-1:] != self.mean.shape:
            raise ShadowsError(
                f"These axes take vectors of {len(self.mean):,} values, not an array of shape "
                f"{np.shape(vectors)}. Use the embedding that they were fitted on."
            )
        return (np.asarray(vectors, np.float32) - self.mean) @ self.unmixing.T


@dataclass(frozen=True)
class ReadableAxes:
    """All that is needed to draw a vector in axes and to read the picture."""

    axes: Axes
    names: list[str | None]
    scale: float  # the colour scale that all word shadows share

    def strongest(self, values: np.ndarray, count: int = 3) -> list[int]:
        """The named axes on which a transformed vector is highest, highest first."""
        order = np.argsort(-values, kind="stable").tolist()
        return [axis for axis in order if self.names[axis] and values[axis] > 0][:count]
