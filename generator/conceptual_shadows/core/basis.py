"""A way to read vectors as pictures. Raw dimensions and readable axes are two of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError, did_you_mean

DESCRIBES, SMALL_EFFECT = 2.0, 0.2  # standard deviations
SHARE_OF_HIGHEST = 0.2


@dataclass(frozen=True, eq=False)
class Basis:
    """Without a rotation, its pixels are the vectors' own dimensions."""

    name: str  # "raw", "axes" or "tagger": the key of its pictures, data files and results
    layout: Layout
    scale: float  # the colour scale that all its items' shadows share
    names: list[str | None] = field(default_factory=list, repr=False)  # of the pixels
    mean: np.ndarray | float = field(default=0.0, repr=False)
    rotation: np.ndarray | None = field(default=None, repr=False)  # orthonormal, a row a pixel
    spread: np.ndarray | float = field(default=1.0, repr=False)  # of each pixel's turned values
    variance_kept: float = 1.0

    def __post_init__(self) -> None:
        vars(self)["names"] = self.names or [None] * len(self.layout.cells)

    @property
    def dimensions(self) -> int:
        return len(self.layout.cells) if self.rotation is None else self.rotation.shape[1]

    @property
    def unmixing(self) -> np.ndarray | None:
        """Pixels x dimensions: reads the pixels from a vector less the mean."""
        return None if self.rotation is None else (self.rotation.T / self.spread).T

    @property
    def mixing(self) -> np.ndarray | None:
        """Pixels x dimensions: the vector that one step in each pixel adds."""
        return None if self.rotation is None else (self.rotation.T * self.spread).T

    def scaled(self, factor: float) -> "Basis":
        """The same basis for vectors that are `factor` times as large."""
        if self.rotation is None:
            return replace(self, scale=self.scale * factor)
        mean, spread = (times(np.asarray(part), factor) for part in (self.mean, self.spread))
        return replace(self, mean=mean, spread=spread)

    def turned(self, vectors: np.ndarray) -> np.ndarray:
        """The pixels in the vectors' own units: dot products about the mean are unchanged."""
        return self.encode(vectors) * self.spread

    def encode(self, vectors: np.ndarray) -> np.ndarray:
        """One vector, or one per row, as the values of the pixels."""
        if np.shape(vectors)[-1:] != (self.dimensions,):
            raise ShadowsError(
                f"These axes take vectors of {self.dimensions:,} values, not an array of shape "
                f"{np.shape(vectors)}. Use the embedding that they were fitted on."
            )
        values = np.asarray(vectors, np.float32)
        return values if self.rotation is None else self.encode_difference(values - self.mean)

    transform = encode

    def decode(self, values: np.ndarray) -> np.ndarray:
        """The vectors that have these pixels."""
        return values if (mixing := self.mixing) is None else values @ mixing + self.mean

    def encode_difference(self, differences: np.ndarray) -> np.ndarray:
        """For one vector less another, from which the mean has already cancelled."""
        return differences if (unmixing := self.unmixing) is None else differences @ unmixing.T

    def encode_weights(self, weights: np.ndarray) -> np.ndarray:
        """Weights keep their dot product with items, so their shadows can be laid over items'."""
        return weights if (mixing := self.mixing) is None else weights @ mixing.T

    def renamed(self, own: Mapping[str, str]) -> "Basis":
        """With a user's names, each given under a pixel's number or its present name."""
        names = list(self.names)
        pixels = {name.casefold(): at for at, name in enumerate(names) if name}
        pixels |= {str(at): at for at in range(len(names))}
        for old, new in own.items():
            if (pixel := pixels.get(old.strip().casefold())) is None:
                raise ShadowsError(
                    f"[axes.names]: there is no axis {old!r}."
                    f"{did_you_mean(old, filter(None, self.names), 1)} Give an axis's name as the "
                    f"report shows it, or its number from 0 to {len(names) - 1}."
                )
            names[pixel] = new.strip() or None
        return replace(self, names=names)

    def strongest(self, values: np.ndarray, count: int = 3, members: int = 1) -> list[int]:
        """The named pixels high enough to describe an encoded vector, highest first.

        The mean of several `members` strays less by chance, so it needs less.
        """
        least = max(DESCRIBES / members**0.5, SMALL_EFFECT, values.max() * SHARE_OF_HIGHEST)
        order = np.argsort(-values, kind="stable").tolist()
        return [pixel for pixel in order if self.names[pixel] and values[pixel] >= least][:count]
