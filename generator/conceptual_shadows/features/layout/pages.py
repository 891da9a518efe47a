"""The Layout page."""

from dataclasses import replace

import numpy as np

from conceptual_shadows.core.examples import Examples
from conceptual_shadows.core.layout import from_places
from conceptual_shadows.features.layout.study import LayoutStudy
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.readers.layout_file import LAYOUT_FORMAT
from conceptual_shadows.render.site import Site


def write(site: Site, result: LayoutStudy) -> None:
    count = len(result.cells)
    barcode = from_places((1, count), np.arange(count))
    site.layout("raw", result.map.layout)
    site.layout("som", result.map.som)
    site.layout("barcode", barcode)
    site.json(
        "layout.json", {"format": LAYOUT_FORMAT, "shape": result.shape, "cells": result.cells}
    )
    site.page("layout", "layout", barcode=barcode)


def without_gallery(result: LayoutStudy) -> LayoutStudy:
    return replace(result, gallery=Examples([], []))


# The gallery holds the only texts, and it is never there without consent to both.
PUBLIC = {"embedding": findings_only, "texts": findings_only, "text_vectors": without_gallery}
