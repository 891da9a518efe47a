"""The Register page."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.register.study import PairDetails, RegisterStudy
from conceptual_shadows.pipeline.stages import use
from conceptual_shadows.render.charts import BLUE, GREY, ORANGE, chart
from conceptual_shadows.render.site import Site

BINS = 70


def write(site: Site, result: RegisterStudy, raw: Basis = use(raw_basis)) -> None:
    if result.details and result.details.ranking:
        site.csv("register.csv", result.details.ranking.columns("r"))
    site.page("register", "register", raw=raw)


def without_ranking(result: RegisterStudy) -> RegisterStudy:
    details = result.details
    return replace(result, details=replace(details, ranking=None)) if details else result


def without_listed_words(result: RegisterStudy) -> RegisterStudy:
    return replace(result, missing=[]) if result.missing else result


def pair_plot(details: PairDetails, alt: str, axis_labels: list[str], legend: list[str]) -> Markup:
    from matplotlib.colors import to_rgb

    counts, xs, ys = np.histogram2d(details.points[:, 0], details.points[:, 1], BINS)
    cloud = np.zeros((BINS, BINS, 4))
    cloud[..., :3] = to_rgb(GREY)
    cloud[..., 3] = 0.85 * np.log1p(counts.T) / np.log1p(counts.max())
    with chart(alt, size=(4.4, 3.8), margins=(0.7, 0.52, 0.15, 0.35)) as drawing:
        axes = drawing.axes
        extent = (xs[0], xs[-1], ys[0], ys[-1])
        axes.imshow(cloud, extent=extent, origin="lower", aspect="auto", interpolation="none")
        axes.plot([], [], "s", color=GREY, label=legend[0])
        axes.plot(*details.formal_points.T, "o", color=BLUE, markersize=3.5, label=legend[1])
        axes.plot(*details.informal_points.T, "^", color=ORANGE, markersize=4, label=legend[2])
        axes.use_sticky_edges = False
        axes.autoscale()
        axes.set(xlabel=axis_labels[0], ylabel=axis_labels[1])
        drawing.legend_above(3)
    return drawing.html


PUBLIC = {"embedding": without_ranking, "lists": without_listed_words}
FIGURES = (pair_plot,)
