"""The unit in which values are analysed and shown.

Analyses square and cube float32 values, and pages give them two decimals. So vectors of an unusual
size are divided by a power of ten as they come in, and multiplied by it where they go back out.
"""

from collections.abc import Sequence

import numpy as np

from conceptual_shadows.errors import ShadowsError

ORDINARY_SIZES = (0.01, 100.0)  # root mean squares that are left as they are
USUAL_SIZE = 0.5
SAMPLED_ROWS = 512
LARGEST = 1e12  # its cube still fits in a float32


def unit_of(matrix: np.ndarray) -> float:
    """The power of ten that brings the median row to an ordinary size; 1 if it has one."""
    sample = matrix[:: max(1, len(matrix) // SAMPLED_ROWS)]
    if not sample.any():
        sample = matrix[matrix.any(axis=1)]
    sizes = np.sqrt(np.square(sample, dtype=np.float64).mean(axis=1))
    size = np.median(sizes[sizes > 0]) if sizes.any() else USUAL_SIZE
    if ORDINARY_SIZES[0] <= size < ORDINARY_SIZES[1]:
        return 1.0
    return float(f"1e{round(np.log10(size / USUAL_SIZE))}")


def times(values: np.ndarray, factor: float) -> np.ndarray:
    """Float32, though the factor may lie outside its range. With a factor of 1, no copy."""
    if factor == 1:
        return values
    return np.multiply(values, factor, out=np.empty(np.shape(values), np.float32), dtype=np.float64)


def rescaled(matrix: np.ndarray, labels: Sequence[str] = ()) -> tuple[np.ndarray, float]:
    """The values in their unit, and that unit."""
    unit = unit_of(matrix)
    return in_range(times(matrix, 1 / unit), labels), unit


def in_range(values: np.ndarray, labels: Sequence[str] = ()) -> np.ndarray:
    """Refuses a row so much larger than the usual one that no unit suits both."""
    if max(values.max(), -values.min()) > LARGEST:
        row = int(np.abs(values).max(axis=1).argmax())
        raise ShadowsError(
            f"The vector {f'of {labels[row]!r:.60}' if labels else f'in row {row + 1:,}'} has a "
            "value over ten billion times the usual size, so it is probably damaged. Correct or "
            "remove it."
        )
    return values
