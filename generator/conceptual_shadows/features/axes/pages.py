"""The table of axes, for download."""

from typing import Any

from conceptual_shadows.features.axes.study import AxesStudy


def columns(study: AxesStudy) -> dict[str, Any]:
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
