"""Cosine geometry: unit vectors, nearest words and the coherence of a set of words."""

from collections.abc import Callable
from functools import cache
from threading import Lock

import numpy as np

from conceptual_shadows.core.threads import in_parallel

BLOCK_CELLS = 1 << 24  # bounds the memory of one block of similarities
TILE, RUN = 1024, 64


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
    return _search(unit_rows(np.atleast_2d(queries)).astype(units.dtype, copy=False), units, count)


def nearest_others(
    units: np.ndarray, count: int, rows: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """`nearest` for every row of `units` (or for these `rows`), with the row itself left out."""
    indices, cosines = _search(units if rows is None else units[rows], units, count + 1)
    others = indices != (np.arange(len(units)) if rows is None else rows)[:, None]
    others[others.all(axis=1), -1] = False  # copies of a row can crowd it out of its own list
    shape = len(indices), indices.shape[1] - 1
    return indices[others].reshape(shape), cosines[others].reshape(shape)


def _search(queries: np.ndarray, units: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Exact, in tiles that stay in the cache. Among the rows themselves, a tile serves twice."""
    if len(queries) * len(units) <= BLOCK_CELLS:  # not worth loading the compiler
        similarity = queries @ units.T
        found = top_indices(similarity, count)
        return found, np.take_along_axis(similarity, found, -1)
    indices = np.zeros((len(queries), min(count, len(units))), np.intp)
    cosines = np.full(indices.shape, -np.inf, units.dtype)
    floors = np.full(len(queries), -np.inf, units.dtype)
    symmetric, offer, lock = queries is units, _compiled_offer(), Lock()

    def visit(left: int) -> None:
        for top in range(left if symmetric else 0, len(queries), TILE):
            tile = queries[top : top + TILE] @ units[left : left + TILE].T
            with lock:
                offer(tile, top, left, symmetric and top != left, indices, cosines, floors)

    in_parallel(visit, range(0, len(units), TILE))
    return indices, cosines


def _offer(
    tile: np.ndarray,
    top: int,
    left: int,
    mirrored: bool,
    indices: np.ndarray,
    cosines: np.ndarray,
    floors: np.ndarray,
) -> None:
    """Insert a tile into the sorted lists, whose last cosines are `floors`.

    Of equal cosines the earlier row wins, so that the order of the tiles does not matter.
    """

    def insert(query: int, row: int, cosine: float) -> None:
        last = at = indices.shape[1] - 1
        while at >= 0 and (cosine, -row) > (cosines[query, at], -indices[query, at]):
            if at < last:
                cosines[query, at + 1] = cosines[query, at]
                indices[query, at + 1] = indices[query, at]
            at -= 1
        if at < last:
            cosines[query, at + 1], indices[query, at + 1] = cosine, row
            floors[query] = cosines[query, last]

    height, width = tile.shape
    for i in range(height):
        for start in range(0, width, RUN):
            # Most runs hold nothing, and loops without branches find that out eight at a time.
            run, hits, floor = tile[i, start : start + RUN], False, floors[top + i]
            for j in range(len(run)):
                hits |= run[j] >= floor
            if mirrored:
                theirs = floors[left + start :]
                for j in range(len(run)):
                    hits |= run[j] >= theirs[j]
            for j in range(len(run) if hits else 0):
                if run[j] >= floors[top + i]:
                    insert(top + i, left + start + j, run[j])
                if mirrored and run[j] >= floors[left + start + j]:
                    insert(left + start + j, top + i, run[j])


@cache
def _compiled_offer() -> Callable[..., None]:
    from conceptual_shadows.core.jit import kernel

    return kernel()(_offer)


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
    vectors: np.ndarray, size: int, groups: int, rng: "np.random.Generator"
) -> np.ndarray:
    """The control for `coherence`: that of groups of `size` rows drawn at random."""
    drawn = [rng.choice(len(vectors), size, replace=False) for _ in range(groups)]
    return coherence(vectors, np.array(drawn))
