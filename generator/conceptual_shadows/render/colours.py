"""The colour scales of shadows, and grids of values as tiny images."""

import base64
import io
from functools import cache

import numpy as np

from conceptual_shadows.core.layout import Layout

# ColorBrewer's RdBu and Oranges (Cynthia Brewer), with pure white at zero.
RAMPS = {
    "signed": ("#67001f", "#b2182b", "#d6604d", "#f4a582", "#fddbc7", "#ffffff",
               "#d1e5f0", "#92c5de", "#4393c3", "#2166ac", "#053061"),
    "amount": ("#ffffff", "#fee6ce", "#fdae6b", "#f16913", "#a63603", "#4d1700"),
}  # fmt: skip
LEVELS = 253  # odd, so that zero has a level of its own
HIDDEN, SPARE = 254, 255
HIDDEN_COLOUR = (158, 158, 158)


@cache
def palette(ramp: str) -> np.ndarray:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMPS[ramp]])
    at = np.linspace(0, len(stops) - 1, LEVELS)
    colours = np.full((256, 3), 255, np.uint8)
    for channel in range(3):
        colours[:LEVELS, channel] = np.interp(at, range(len(stops)), stops[:, channel]).round()
    colours[HIDDEN] = HIDDEN_COLOUR
    return colours


def levels(picture: np.ndarray, scale: float, ramp: str = "signed", low: float = 0) -> np.ndarray:
    """Palette indices. A signed ramp runs from -scale to scale, an amount from `low` to scale."""
    start = -scale if ramp == "signed" else low
    share = np.clip((picture - start) / ((scale - start) or 1), 0, 1)
    return np.where(np.isnan(picture), SPARE, np.round(share * (LEVELS - 1))).astype(np.uint8)


def to_png(indices: np.ndarray, ramp: str = "signed") -> bytes:
    """One pixel per value. Spare pixels are transparent, so the page's hatching shows."""
    from PIL import Image

    rgba = np.dstack([palette(ramp)[indices], np.where(indices == SPARE, 0, 255).astype(np.uint8)])
    file = io.BytesIO()
    Image.fromarray(rgba if (indices == SPARE).any() else rgba[..., :3]).save(file, "PNG")
    return file.getvalue()


def image(
    values: np.ndarray, layout: Layout, scale: float, ramp: str, low: float, show: np.ndarray | None
) -> str:
    """A data URL. Pixels where `show` is false are greyed out."""
    indices = levels(layout.picture(np.asarray(values, float)), scale, ramp, low)
    if show is not None:
        indices[layout.picture(np.asarray(show, float)) == 0] = HIDDEN
    return "data:image/png;base64," + base64.b64encode(to_png(indices, ramp)).decode()


def packed(values: np.ndarray) -> tuple[str, str]:
    """The values in dimension order as base64 of little-endian int16, and the size of one step."""
    values = np.asarray(values, float)
    step = float(np.abs(values).max()) / 32767 or 1.0
    return base64.b64encode(np.round(values / step).astype("<i2").tobytes()).decode(), f"{step:.7g}"


def palette_bytes() -> bytes:
    """The signed ramp as RGB bytes, for the shadows that scripts draw."""
    return palette("signed")[:LEVELS].tobytes()


def gradient(ramp: str) -> str:
    return f"linear-gradient(to right, {', '.join(RAMPS[ramp])})"


def describe(values: np.ndarray) -> list[tuple[int, float]]:
    """The three strongest pixels, for alt text."""
    values = np.asarray(values, float)
    return [
        (int(d), values[d]) for d in np.argsort(-np.abs(values), kind="stable")[:3] if values[d]
    ]


FIGURES = image, packed, gradient, describe
