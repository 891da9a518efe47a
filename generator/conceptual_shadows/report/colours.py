"""The colour scales of shadows, and grids of values as PNG files."""

import io
from functools import cache

import numpy as np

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
