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
)
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.pipeline.stages import use
from conceptual_shadows.render.site import Site


def write(site: Site, result: AxesStudy | TextAxes, raw: Basis = use(raw_basis)) -> None:
    names = result.naming.names
    label_of = {axis: region.label for region in result.regions for axis in region.axes}
    columns: dict[str, Any] = {
        "axis": range(len(names)),
        "name": names,
        "region": [label_of.get(axis) for axis in range(len(names))],
        "row": result.layout.cells[:, 0],
        "column": result.layout.cells[:, 1],
    }
    if isinstance(result, TextAxes):
        prefix, evidence = "text_", _text_evidence(result)
    else:
        prefix, evidence = "", _word_evidence(result)
    others = [axis for axis in range(len(names)) if axis not in label_of]
    named, unnamed = [a for a in others if names[a]], [a for a in others if not names[a]]
    site.layout("axes", result.layout)
    site.csv("axes.csv", columns | evidence)
    site.page("axes", f"{prefix}axes", raw=raw)
    site.page("axes/list", f"{prefix}axis_list", named=named, unnamed=unnamed)


def _word_evidence(study: AxesStudy) -> dict[str, Any]:
    naming = study.naming
    return {
        "cosine": naming.coherence,
        "top_words": [" ".join(words) for words in study.top_words],
        "wordnet_class": [found and found.wordnet for found in naming.evidence],
        "in_class": [found and found.hits for found in naming.evidence],
        "by_chance": [found and found.expected for found in naming.evidence],
    }


def _text_evidence(study: TextAxes) -> dict[str, Any]:
    checks, texts = study.naming.evidence, [" | ".join(top) for top in study.top_texts]
    return {
        "held_out": [check and check.of for check in checks],
        "matching": [check and check.hits for check in checks],
        "by_chance": [check and check.chance * check.of for check in checks],
        "keywords": [" ".join(words) for words in study.top_words],
        **({"top_texts": texts} if any(texts) else {}),
    }


PUBLIC = {
    "embedding": findings_only,
    "texts": without_top_texts,
    "text_vectors": without_single_shadows,
}
FIGURES = draw, borders, tags
