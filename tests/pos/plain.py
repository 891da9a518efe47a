"""Slow, plain references."""

import numpy as np
from scipy.special import logsumexp

from conceptual_shadows import LinearHead


def random_head(rng, labels, width, scale=1.0):
    weights, bias = rng.normal(0, scale, (labels, width)), rng.normal(0, scale, labels)
    return LinearHead(weights, bias, [f"T{n}" for n in range(labels)])


def log_odds(vectors, head, label):
    logits = vectors @ head.weights.T.astype(float) + head.bias
    return logits[..., label] - logsumexp(np.delete(logits, label, axis=-1), axis=-1)


def survivors(vector, head, threshold=0.5):
    """Runs the head in float64 on every candidate of every step."""
    vector, left = vector.astype(float), list(range(len(vector)))
    label = (head.weights @ vector + head.bias).argmax()
    while left:
        candidates = np.tile(vector, (len(left), 1))
        candidates[range(len(left)), left] = 0
        odds = log_odds(candidates, head, label)
        if odds.max() < np.log(threshold / (1 - threshold)):
            break
        vector[left.pop(odds.argmax())] = 0
    return np.isin(range(len(vector)), left)
