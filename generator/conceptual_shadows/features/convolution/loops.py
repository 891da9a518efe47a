"""The two loops of the convolution that NumPy cannot express without large temporaries."""

import numpy as np

from conceptual_shadows.core.jit import kernel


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
    `window` is working space.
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
    rows: np.ndarray,
    factors: np.ndarray,
) -> None:
    """Add to each kernel's gradient the words of its winning windows, times `slopes`.

    `rows` and `factors` are working space: one place per text, and three more.
    """
    width, kernels, dimensions = gradient.shape
    for column in range(width):
        for k in range(kernels):
            count = 0
            for text in range(len(starts) - 1):
                at = starts[text] + ends[text, k] - width + 1 + column
                if slopes[text, k] != 0 and starts[text] <= at < starts[text + 1]:
                    rows[count], factors[count] = slots[at], slopes[text, k]
                    count += 1
            for spare in range(count, count + 3):
                rows[spare], factors[spare] = 0, 0
            for n in range(0, count, 4):  # four words at a time, as writing the sum is the cost
                r0, r1, r2, r3 = rows[n], rows[n + 1], rows[n + 2], rows[n + 3]
                f0, f1, f2, f3 = factors[n], factors[n + 1], factors[n + 2], factors[n + 3]
                for d in range(dimensions):
                    first = f0 * vectors[r0, d] + f1 * vectors[r1, d]
                    gradient[column, k, d] += first + f2 * vectors[r2, d] + f3 * vectors[r3, d]
