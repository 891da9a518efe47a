"""Matplotlib charts as inline SVG, whose ink follows the page's light or dark theme."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from markupsafe import Markup

from conceptual_shadows.render.markup import as_text
from conceptual_shadows.storage import digest

# INK becomes `currentColor`. The others read on both a light and a dark page.
INK, BLUE, RED, GREY, ORANGE = "#010203", "#3f8fd0", "#e0604d", "#8d939b", "#d98a1f"

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "none",
    "figure.facecolor": "none",
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    **dict.fromkeys(
        ["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], INK
    ),
}
# Fixed margins in inches (left, bottom, right, top): an automatic layout draws everything twice.
MARGINS = (0.7, 0.52, 0.15, 0.15)


class Chart:
    axes: Any
    html: Markup

    def legend_above(self, columns: int) -> None:
        self.axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0)


@contextmanager
def chart(
    alt: str,
    size: tuple[float, float] = (4.4, 2.6),  # any wider, and its text is too small on a phone
    margins: tuple[float, float, float, float] = MARGINS,
) -> Iterator[Chart]:
    """Draw on `.axes` inside the block, and return `.html` after it."""
    import matplotlib
    from matplotlib.figure import Figure

    (width, height), (left, bottom, right, top) = size, margins
    drawing = Chart()
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser picks the font
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE | {"svg.hashsalt": digest(alt)})
        figure = Figure(figsize=size)
        box = (
            left / width,
            bottom / height,
            1 - (left + right) / width,
            1 - (bottom + top) / height,
        )
        drawing.axes = figure.add_axes(box)
        yield drawing
        text = io.StringIO()
        figure.savefig(text, format="svg", dpi=144, metadata=dict.fromkeys(_METADATA))
    drawing.html = _inline(text.getvalue(), alt, width)


_METADATA = ("Date", "Creator", "Format", "Type")


def _inline(svg: str, alt: str, inches: float) -> Markup:
    opening = re.search(r'<svg[^>]*(viewBox="[^"]*")[^>]*>', svg)
    assert opening
    body = re.sub(r"<style.*?</style>|<!--.*?-->", "", svg[opening.end() :], flags=re.DOTALL)
    body = re.sub(r'<g id="[^"]*"', "<g", body)  # these would repeat from chart to chart
    body = re.sub(r"font-family: [^;\"]*;?", "", body).replace(INK, "currentColor")
    return Markup(
        f'<div class="chart" style="max-width:{inches * 5.2:.1f}rem" data-search-exclude>'
        f'<svg {opening[1]} role="img" aria-label="{as_text(alt)}">{" ".join(body.split())}</div>'
    )
