"""The value at which a colour scale saturates."""

import numpy as np


def colour_scale(values: object, quantile: float = 1.0) -> float:
    """A size of two significant digits that covers this quantile of the absolute values."""
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    size = (float(np.quantile(sizes, quantile)) or float(sizes.max())) if sizes.size else 0.0
    return float(f"{size:.2g}") or 1.0
