"""Layouts and files for the Layout page."""

import numpy as np

from conceptual_shadows.core.layout import Layout, from_places


def barcode(dimensions: int) -> Layout:
    return from_places((1, dimensions), np.arange(dimensions))
