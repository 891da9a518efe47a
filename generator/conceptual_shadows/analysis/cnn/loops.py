"""The two loops of the convolution that NumPy cannot express without large temporaries."""

import numpy as np

from conceptual_shadows.analysis.jit import kernel


@kernel(fastmath=True)
def pool(
    responses: np.ndarray,
    slots: np.ndarray,
    starts: np.ndarray,
    peaks: np.ndarray,
    ends: np.ndarray,
    window: np.ndarray,
) -> None:
    """Raise each text's `peaks` to the kernels' best windows, and note where those end.

    `responses` is distinct words x columns x kernels, and `slots` has each token's row in it.
    Windows may hang over either edge of a text, so every word meets every column.
    """
    _, width, kernels = responses.shape
    for text in range(len(starts) - 1):
        first, length = starts[text], starts[text + 1] - starts[text]
        peak, best = peaks[text], ends[text]
        for end in range(length + width - 1):
            for k in range(kernels):
                window[k] = 0
            for column in range(width):
                at = end - width + 1 + column
                if 0 <= at < length:
                    response = responses[slots[first + at], column]
                    for k in range(kernels):
                        window[k] += response[k]
            here = np.int32(end)
            for k in range(kernels):
                value, old, where = window[k], peak[k], best[k]
                best[k] = here if value > old else where
                peak[k] = value if value > old else old


@kernel(fastmath=True)
def add_winners(
    vectors: np.ndarray,
    slots: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    slopes: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """Add to each kernel's gradient the words of its winning windows, times `slopes`."""
    width, kernels, dimensions = gradient.shape
    for k in range(kernels):
        for text in range(len(starts) - 1):
            slope = slopes[text, k]
            if slope != 0:
                for column in range(width):
                    at = starts[text] + ends[text, k] - width + 1 + column
                    if starts[text] <= at < starts[text + 1]:
                        vector, total = vectors[slots[at]], gradient[column, k]
                        for d in range(dimensions):
                            total[d] += slope * vector[d]
