"""The Dimensions page, and a page for each outlier and tie."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from conceptual_shadows.core.statistics import OUTLIER_RATIO
from conceptual_shadows.features.dimensions.study import DimensionStudy, Profile
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.pipeline.stages import shown, use
from conceptual_shadows.render.charts import BLUE, GREY, INK, ORANGE, chart
from conceptual_shadows.render.site import Site

LABELLED_OUTLIERS = 8


def write(
    site: Site,
    result: DimensionStudy,
    raw: DimensionMap = use(dimension_map),
    register: RegisterStudy | None = shown("register"),
) -> None:
    pair = (register and register.pair) or []
    for profile in result.outliers + result.ties:
        folder = f"dimensions/{profile.slug}"
        if profile.ranking:
            site.csv(f"{folder}.csv", profile.ranking.columns("value"))
        site.page(folder, "dimension", profile=profile, map=raw, register_pair=pair)
    site.page("dimensions", "dimensions")


def without_rankings(result: DimensionStudy) -> DimensionStudy:
    outliers, ties = (
        [replace(profile, ranking=None) for profile in profiles]
        for profiles in (result.outliers, result.ties)
    )
    return replace(result, outliers=outliers, ties=ties) if outliers else result


def histogram(profile: Profile, control: Profile, alt: str, labels: list[str]) -> Markup:
    """Labels: the profile, the control, the x axis and the y axis."""
    with chart(alt, size=(3.7, 2.9), margins=(0.3, 0.52, 0.1, 0.3)) as drawing:
        axes = drawing.axes
        styles: tuple[dict[str, object], ...] = ({"fill": True, "color": BLUE}, {"color": INK})
        for drawn, style, label in zip((profile, control), styles, labels, strict=False):
            density = drawn.counts / drawn.counts.sum() / np.diff(drawn.bin_edges)
            axes.stairs(density, drawn.bin_edges, label=label, **style)
        axes.set(xlabel=labels[2], ylabel=labels[3], yticks=[])
        drawing.legend_above(2)
    return drawing.html


def strengths(
    rms: np.ndarray, median: float, outliers: list[int], alt: str, labels: list[str]
) -> Markup:
    """Labels: ordinary dimensions, outliers, the threshold, the x axis and the y axis."""
    with chart(alt, size=(5.2, 2.7), margins=(0.7, 0.52, 0.15, 0.35)) as drawing:
        axes = drawing.axes
        axes.plot(rms, ".", color=GREY, markersize=4, label=labels[0], rasterized=len(rms) > 1024)
        if outliers:
            axes.plot(outliers, rms[outliers], "o", color=ORANGE, markersize=6, label=labels[1])
        for dimension in outliers[:LABELLED_OUTLIERS]:
            point = (dimension, rms[dimension])
            axes.annotate(str(dimension), point, xytext=(6, -3), textcoords="offset points")
        axes.axhline(OUTLIER_RATIO * median, color=INK, linestyle=":", linewidth=1, label=labels[2])
        axes.set(xlabel=labels[3], ylabel=labels[4], ylim=(0, None))
        axes.xaxis.get_major_locator().set_params(integer=True)
        drawing.legend_above(3)
    return drawing.html


PUBLIC = {"embedding": without_rankings}
FIGURES = histogram, strengths
