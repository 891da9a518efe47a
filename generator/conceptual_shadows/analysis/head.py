"""The last layer of a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class LinearHead:
    """`softmax(weights @ vector + bias)`, with `weights` of shape labels x dimensions."""

    weights: np.ndarray
    bias: np.ndarray
    labels: Sequence[str]

    def logits(self, vectors: np.ndarray) -> np.ndarray:
        return np.asarray(vectors, np.float64) @ self.weights.T.astype(np.float64) + self.bias

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        logits = self.logits(vectors)
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)
