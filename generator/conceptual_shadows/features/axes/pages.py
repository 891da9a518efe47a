"""The Readable axes page, and the list of every axis."""

from typing import Any

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.features.axes.atlas import borders, draw, tags
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.texts.axes import (
    TextAxes,
    without_single_shadows,
    without_top_texts,
    write_text_axes,
)
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.pipeline.stages import use
from conceptual_shadows.render.site import Site


def write(site: Site, result: AxesStudy | TextAxes, raw: Basis = use(raw_basis)) -> None:
    if isinstance(result, TextAxes):
        return write_text_axes(site, result, raw)
    placed = {axis for region in result.regions for axis in region.axes}
    others = [(axis, name) for axis, name in enumerate(result.naming.names) if axis not in placed]
    site.layout("axes", result.layout)
    site.csv("axes.csv", _columns(result))
    site.page("axes", "axes", raw=raw)
    site.page(
        "axes/list",
        "axis_list",
        named=[axis for axis, name in others if name is not None],
        unnamed=[axis for axis, name in others if name is None],
    )


def _columns(study: AxesStudy) -> dict[str, Any]:
    naming = study.naming
    axes = range(len(naming.names))
    label_of = {axis: region.label for region in study.regions for axis in region.axes}
    return {
        "axis": axes,
        "name": naming.names,
        "region": [label_of.get(axis) for axis in axes],
        "row": study.layout.cells[:, 0],
        "column": study.layout.cells[:, 1],
        "cosine": naming.coherence,
        "top_words": [" ".join(words) for words in study.top_words],
        "wordnet_class": [found and found.wordnet for found in naming.evidence],
        "in_class": [found and found.hits for found in naming.evidence],
        "by_chance": [found and found.expected for found in naming.evidence],
    }


PUBLIC = {
    "embedding": findings_only,
    "texts": without_top_texts,
    "text_vectors": without_single_shadows,
}
FIGURES = draw, borders, tags
