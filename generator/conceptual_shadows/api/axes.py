"""Readable axes from Python."""

import numpy as np

from conceptual_shadows.analysis.axes.basis import Axes
from conceptual_shadows.analysis.axes.fit import fit, lay_out
from conceptual_shadows.analysis.moments import as_matrix


def fit_axes(vectors: np.ndarray, seed: int = 0) -> Axes:
    """Independent axes of these vectors (one row each), with `.transform` and `.layout`."""
    return lay_out(fit(as_matrix(vectors), seed), seed)
