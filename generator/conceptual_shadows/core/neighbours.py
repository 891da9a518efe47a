"""Cosine geometry: unit vectors, nearest words and the coherence of a set of words."""

import numpy as np

BLOCK_CELLS = 1 << 24  # bounds the memory of one block of similarities


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length one. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def top_indices(scores: np.ndarray, count: int) -> np.ndarray:
    """Indices of the largest scores along the last axis, largest first."""
    count = min(count, scores.shape[-1])
    if count == 0:
        return np.zeros((*scores.shape[:-1], 0), np.intp)
    best = np.sort(np.argpartition(scores, -count, axis=-1)[..., -count:], axis=-1)
    order = np.argsort(-np.take_along_axis(scores, best, -1), axis=-1, kind="stable")
    return np.take_along_axis(best, order, -1)


def top_of_columns(matrix: np.ndarray, count: int, sign: int = 1) -> np.ndarray:
    """For each column, the rows with the largest values (smallest, if `sign` is -1)."""
    width = max(1, min(64, BLOCK_CELLS // len(matrix)))
    blocks = (matrix[:, start : start + width].T for start in range(0, matrix.shape[1], width))
    return np.concatenate([top_indices(np.multiply(b, sign, order="C"), count) for b in blocks])


def nearest(queries: np.ndarray, units: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the indices and cosines of the nearest rows of `units` (unit vectors)."""
    queries = unit_rows(np.atleast_2d(queries)).astype(units.dtype)
    indices, cosines = [], []
    height = max(1, BLOCK_CELLS // len(units))
    for start in range(0, max(len(queries), 1), height):
        similarity = queries[start : start + height] @ units.T
        indices.append(top_indices(similarity, count))
        cosines.append(np.take_along_axis(similarity, indices[-1], -1))
    return np.concatenate(indices), np.concatenate(cosines)


def coherence(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row of indices in `groups`, the mean cosine among those rows of `vectors`."""
    size = groups.shape[1]
    result = np.zeros(len(groups))
    for number, group in enumerate(groups):
        units = unit_rows(vectors[group])
        total = units.sum(axis=0)
        result[number] = (total @ total - np.vdot(units, units)) / max(size * (size - 1), 1)
    return result


def random_coherence(
    vectors: np.ndarray, size: int, groups: int, rng: np.random.Generator
) -> np.ndarray:
    """The control for `coherence`: that of groups of `size` rows drawn at random."""
    drawn = [rng.choice(len(vectors), size, replace=False) for _ in range(groups)]
    return coherence(vectors, np.array(drawn))
