"""The model: one convolution, each kernel's maximum, a weighted sum and a sigmoid."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.convolution.tokens import UNKNOWN, Texts

SILENT = -1  # in place of a window, for a kernel that nothing in the text excites
BATCH_CELLS = 1 << 24  # bounds the memory of scoring


@dataclass(frozen=True, eq=False)
class Batch:
    """Texts whose distinct words are each there once, as the vectors are frozen."""

    vectors: np.ndarray  # measured from the centre
    slots: np.ndarray  # each token's row of `vectors`
    starts: np.ndarray

    @classmethod
    def of_text(cls, vectors: np.ndarray) -> "Batch":
        return cls(vectors, np.arange(len(vectors)), np.array([0, len(vectors)]))


@dataclass(frozen=True, eq=False)
class Network:
    """Words are measured from `centre`, the average word. Padding and unknown words sit there."""

    kernels: np.ndarray  # columns x kernels x dimensions
    weights: np.ndarray
    bias: float
    centre: np.ndarray

    @property
    def width(self) -> int:
        return len(self.kernels)

    def responses(self, vectors: np.ndarray) -> np.ndarray:
        """Words x columns x kernels."""
        width, count, dimensions = self.kernels.shape
        return (vectors @ self.kernels.reshape(-1, dimensions).T).reshape(-1, width, count)

    def peaks(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Texts x kernels: the maxima, and the token under the last column of each winner."""
        from conceptual_shadows.features.convolution.loops import pool

        peaks = np.zeros((len(batch.starts) - 1, len(self.weights)), self.kernels.dtype)
        ends = np.full(peaks.shape, SILENT, np.int32)
        window = np.empty_like(self.weights)
        pool(self.responses(batch.vectors), batch.slots, batch.starts, peaks, ends, window)
        return peaks, ends

    def logits(self, peaks: np.ndarray) -> np.ndarray:
        return peaks @ self.weights.astype(np.float64) + self.bias

    def window(self, end: int, length: int) -> tuple[int, int]:
        """The tokens of a text that a window covers, as the bounds of a slice."""
        return max(0, end - self.width + 1), min(end + 1, length)

    def input_gradient(self, ends: np.ndarray, length: int) -> np.ndarray:
        """How one text's logit changes with each of its tokens' vectors."""
        fired = np.flatnonzero(ends != SILENT)
        margin = self.width - 1
        padded = np.zeros((length + 2 * margin, len(self.centre)), self.kernels.dtype)
        for column, kernels in enumerate(self.kernels):
            routes = np.zeros((len(padded), len(ends)), self.kernels.dtype)
            routes[ends[fired] + column, fired] = self.weights[fired]
            padded += routes @ kernels
        return padded[margin : margin + length]


def sigmoid(logits: np.ndarray | float) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def centred(embeddings: Embeddings, positions: np.ndarray, centre: np.ndarray) -> np.ndarray:
    vectors = embeddings.take(np.maximum(positions, 0))
    vectors -= centre
    vectors[positions == UNKNOWN] = 0
    return vectors


def gather(
    embeddings: Embeddings, positions: np.ndarray, starts: np.ndarray, centre: np.ndarray
) -> Batch:
    distinct, slots = np.unique(positions, return_inverse=True)
    return Batch(centred(embeddings, distinct, centre), slots, starts)


def read(
    network: Network, texts: Texts, embeddings: Embeddings
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """`Network.peaks` of all the texts, some at a time."""
    per_token = network.width * len(network.weights) + len(network.centre)
    # A text counts as one token more, so that a run of empty texts is bounded too.
    blocks = (texts.starts[:-1] + np.arange(len(texts))) // max(1, BATCH_CELLS // per_token)
    for rows in np.split(np.arange(len(texts)), np.flatnonzero(np.diff(blocks)) + 1):
        part = texts.select(rows)
        positions = part.positions[part.tokens]
        yield network.peaks(gather(embeddings, positions, part.starts, network.centre))


def predict(network: Network, texts: Texts, embeddings: Embeddings) -> np.ndarray:
    """The logit of each text."""
    return np.concatenate([network.logits(peaks) for peaks, _ in read(network, texts, embeddings)])
