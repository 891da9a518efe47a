"""What the `shadow` macro needs: a tiny image, and the values behind it."""

import base64

import numpy as np

from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.report import colours


def image(
    values: np.ndarray, layout: Layout, scale: float, ramp: str, low: float, show: np.ndarray | None
) -> str:
    """A data URL. Pixels where `show` is false are greyed out."""
    indices = colours.levels(layout.picture(np.asarray(values, float)), scale, ramp, low)
    if show is not None:
        indices[layout.picture(np.asarray(show, float)) == 0] = colours.HIDDEN
    return "data:image/png;base64," + base64.b64encode(colours.to_png(indices, ramp)).decode()


def packed(values: np.ndarray) -> tuple[str, str]:
    """The values in dimension order as base64 of little-endian int16, and the size of one step."""
    values = np.asarray(values, float)
    step = float(np.abs(values).max()) / 32767 or 1.0
    return base64.b64encode(np.round(values / step).astype("<i2").tobytes()).decode(), f"{step:.7g}"


def palette() -> bytes:
    """The signed ramp as RGB bytes, for the shadows that scripts draw."""
    return colours.palette("signed")[: colours.LEVELS].tobytes()


def gradient(ramp: str) -> str:
    return f"linear-gradient(to right, {', '.join(colours.RAMPS[ramp])})"


def describe(values: np.ndarray) -> list[tuple[int, float]]:
    """The three strongest pixels, for alt text."""
    values = np.asarray(values, float)
    return [
        (int(d), values[d]) for d in np.argsort(-np.abs(values), kind="stable")[:3] if values[d]
    ]
