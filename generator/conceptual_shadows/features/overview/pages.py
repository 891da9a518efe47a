"""The home page, and the page on the embedding itself."""

from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.core.statistics import find_outliers, median_rms
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.layout.study import LayoutStudy
from conceptual_shadows.features.overview.health import Overview
from conceptual_shadows.features.overview.leads import choose_leads
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.pipeline.stages import shown
from conceptual_shadows.render.site import Outcome, Site

FOLLOWED = 6


def write(
    site: Site,
    result: Overview,
    layout: LayoutStudy | None = shown("layout"),
    axes: AxesStudy | None = shown("axes"),
    sections: list[Outcome] = shown(),
) -> None:
    if result.layer_rms is not None:
        layers = {f"layer {number}": rms for number, rms in enumerate(result.layer_rms)}
        site.csv("layers.csv", {"dimension": range(result.dimensions), **layers})
    site.page(".", "embeddings")
    site.page("..", "home", layout=layout, axes=axes, leads=choose_leads(sections))


def without_listed_words(result: Overview) -> Overview:
    return replace(result, missing_words=[], missing_hints=[]) if result.missing else result


@dataclass(frozen=True)
class Strip:
    """Sizes are root mean squares over their layer's median."""

    sizes: np.ndarray  # layers x all dimensions
    dimensions: list[int]
    others: np.ndarray  # the largest size outside `dimensions`, in each layer
    outlier_counts: list[int]


def strip(layer_rms: np.ndarray, layer: int) -> Strip:
    """Follows this layer's strongest outliers, and then those of any layer."""
    sizes = layer_rms / np.array([[median_rms(rms) or 1.0] for rms in layer_rms])
    outliers = [find_outliers(rms) for rms in layer_rms]
    anywhere = sorted(set().union(*outliers), key=lambda dimension: -sizes[:, dimension].max())
    followed = list(dict.fromkeys(outliers[layer][: FOLLOWED - 2] + anywhere))[:FOLLOWED]
    others = np.delete(sizes, followed, axis=1).max(axis=1, initial=0)
    return Strip(sizes, followed, others, [len(found) for found in outliers])


def shade(size: float, top: float) -> float:
    """From 0 at the median to 1 at `top`, on a logarithmic scale."""
    return float(np.log(max(size, 1)) / np.log(max(top, 2)))


PUBLIC = {"embedding": without_listed_words, "texts": findings_only, "text_vectors": findings_only}
FIGURES = strip, shade
