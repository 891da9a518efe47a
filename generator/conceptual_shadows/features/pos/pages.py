"""Charts and tables for the Parts of speech page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from conceptual_shadows.features.pos.prototypes import TagShadow
from conceptual_shadows.features.pos.study import Curve
from conceptual_shadows.render.charts import BLUE, ORANGE, RED, chart

MAX_BARS = 40


def confidence(curve: Curve, alt: str, labels: list[str]) -> Markup:
    """In log odds, as a probability hides all that happens near 1. Labels: stops, x and y."""
    log_odds = curve.removals.log_odds
    with chart(alt, size=(4.4, 2.9), margins=(0.6, 0.52, 0.1, 0.35)) as drawing:
        axes = drawing.axes
        axes.plot(log_odds, color=BLUE)
        for stop, colour, marker, label in zip(
            curve.stops, (ORANGE, RED), "os", labels, strict=False
        ):
            level = np.log(stop.threshold / (1 - stop.threshold))
            axes.axhline(level, color=colour, linestyle=":", linewidth=1)
            axes.plot(stop.removed, log_odds[stop.removed], marker, color=colour, label=label)
        axes.set(xlabel=labels[-2], ylabel=labels[-1])
        axes.xaxis.get_major_locator().set_params(integer=True)
        drawing.legend_above(2)
    return drawing.html


def survivors(counts: np.ndarray, alt: str, labels: list[str]) -> Markup:
    """Labels: the x axis and the y axis."""
    shares = 100 * counts / counts.sum()
    with chart(alt, size=(4.4, 2.4), margins=(0.6, 0.52, 0.1, 0.1)) as drawing:
        axes = drawing.axes
        if len(counts) <= MAX_BARS:
            axes.bar(np.flatnonzero(counts), shares[counts > 0], color=BLUE)
        else:
            axes.stairs(shares, np.arange(len(counts) + 1) - 0.5, fill=True, color=BLUE)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    return drawing.html


def tag_columns(tags: Sequence[TagShadow]) -> dict[str, list[Any]]:
    names = "tag tokens distinct_words concentration mean_survivors top_dimension top_share"
    return {name: [getattr(tag, name) for tag in tags] for name in names.split()}


def pixel_columns(tags: Sequence[TagShadow]) -> dict[str, Any]:
    """One row for each dimension that a tag ever keeps."""
    kept = [(tag, int(dimension)) for tag in tags for dimension in np.flatnonzero(tag.mask)]
    return {
        "tag": [tag.tag for tag, _ in kept],
        "dimension": [dimension for _, dimension in kept],
        "prototype": [tag.prototype[dimension] for tag, dimension in kept],
        "survival": [tag.mask[dimension] for tag, dimension in kept],
    }
