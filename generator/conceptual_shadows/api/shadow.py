"""A vector as a picture."""

import numpy as np

from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.analysis.scales import colour_scale
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.report.picture import Shadow


def shadow(
    vector: np.ndarray, layout: Layout, label: str | None = None, scale: float | None = None
) -> Shadow:
    """Colours saturate at `scale`; by default, at the vector's largest value."""
    values = np.asarray(vector, dtype=np.float64)
    layout.picture(values)  # refuses a vector of another width now, not when it is displayed
    if not np.isfinite(values).all() or (scale is not None and not scale > 0):
        raise ShadowsError("A shadow needs finite values and a scale above zero.")
    return Shadow(values, layout, label or "", scale or colour_scale(values))
