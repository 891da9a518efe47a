"""The loops of greedy occlusion.

`against[k]` is the log odds of rival label k against the token's own. Zeroing dimension j adds a
fixed amount to it, so the odds after every possible removal are one matrix-vector product. That
product, in float32, only shortlists: close calls are settled in float64.
"""

import numpy as np

from conceptual_shadows.analysis.jit import kernel


def reduce_rows(vectors, weights, bias, limit):
    return _reduce(vectors, weights, bias, limit)


@kernel()
def _reduce(vectors, weights, bias, limit):
    count, width = vectors.shape
    labels = len(bias)
    kept = np.ones((count, width), np.bool_)
    rises = np.zeros(count, np.bool_)
    for row in range(count):
        v = vectors[row]
        z = bias.copy()
        for j in range(width):
            for k in range(labels):
                z[k] += v[j] * weights[j, k]
        tag = z.argmax()
        for step in range(width):
            best, lowest = 0, np.inf
            for j in range(width):
                if kept[row, j]:
                    own = z[tag] - v[j] * weights[j, tag]
                    top = -np.inf
                    for k in range(labels):
                        if k != tag:
                            top = max(top, z[k] - v[j] * weights[j, k] - own)
                    if top < lowest:
                        total = 0.0
                        for k in range(labels):
                            if k != tag:
                                total += np.exp(z[k] - v[j] * weights[j, k] - own - top)
                        if top + np.log(total) < lowest:
                            best, lowest = j, top + np.log(total)
            if lowest > limit:
                break
            kept[row, best] = False
            for k in range(labels):
                z[k] -= v[best] * weights[best, k]
    return kept, rises
