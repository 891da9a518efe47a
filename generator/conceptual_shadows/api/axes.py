"""Readable axes from Python."""

import numpy as np

from conceptual_shadows.analysis.axes.basis import Axes
from conceptual_shadows.analysis.axes.fit import fit, lay_out
from conceptual_shadows.analysis.embeddings import MAX_DIMENSIONS
from conceptual_shadows.analysis.moments import as_matrix
from conceptual_shadows.errors import ShadowsError


def fit_axes(vectors: np.ndarray, seed: int = 0) -> Axes:
    """Independent axes of these vectors (one row each), with `.transform` and `.layout`."""
    matrix = as_matrix(vectors)
    if matrix.shape[1] > MAX_DIMENSIONS:
        raise ShadowsError(
            f"Vectors of {matrix.shape[1]:,} dimensions are past the limit of {MAX_DIMENSIONS:,}. "
            "Give one row per word."
        )
    return lay_out(fit(matrix, seed), seed)
