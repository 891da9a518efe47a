"""The plot of the register pair."""

import numpy as np
from markupsafe import Markup

from conceptual_shadows.features.register.study import PairDetails
from conceptual_shadows.render.charts import BLUE, GREY, ORANGE, chart

BINS = 70


def pair_plot(details: PairDetails, alt: str, axis_labels: list[str], legend: list[str]) -> Markup:
    from matplotlib.colors import to_rgb

    counts, xs, ys = np.histogram2d(details.points[:, 0], details.points[:, 1], BINS)
    cloud = np.zeros((BINS, BINS, 4))
    cloud[..., :3] = to_rgb(GREY)
    cloud[..., 3] = 0.85 * np.log1p(counts.T) / np.log1p(counts.max())
    with chart(alt, size=(5.6, 4.4), margins=(0.7, 0.52, 0.15, 0.35)) as drawing:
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
