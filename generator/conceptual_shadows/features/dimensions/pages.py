"""The Dimensions page, and a page for each outlier and tie."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.rankings import Ends, RankedWord
from conceptual_shadows.core.statistics import OUTLIER_RATIO
from conceptual_shadows.features.dimensions.study import DimensionStudy, Profile
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.overview.stages import items
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.features.texts.keywords import Keywords
from conceptual_shadows.features.texts.stages import keywords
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


def keywords_for_texts(
    result: DimensionStudy, items: Items = use(items), keywords: Keywords = use(keywords)
) -> DimensionStudy:
    """Each end shows the keywords of its texts, with the mean value of those that hold them."""

    def end(scores: np.ndarray, sign: int) -> list[RankedWord]:
        rows = top_indices(sign * scores, min(60, len(scores) // 2))
        held = ((f[0], keywords.holding([f])[rows]) for f in keywords.of(rows, 10))
        return [RankedWord(keywords.words[w], float(scores[rows][at].mean())) for w, at in held]

    def cut(profile: Profile) -> Profile:
        scores = items.vectors[:, profile.dimensions] @ profile.signs
        return replace(profile, ends=Ends(end(scores, 1), end(scores, -1)), ranking=None)

    groups = result.outliers, result.ties, result.controls
    outliers, ties, controls = (list(map(cut, profiles)) for profiles in groups)
    return replace(result, outliers=outliers, ties=ties, controls=controls)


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
    with chart(alt, size=(4.4, 2.6), margins=(0.7, 0.52, 0.15, 0.35)) as drawing:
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


PUBLIC = {
    "embedding": without_rankings,
    "texts": keywords_for_texts,
    "text_vectors": without_rankings,
}
FIGURES = histogram, strengths
