"""Exact neighbours, against a full sort of all cosines."""

import tracemalloc

import numpy as np
import pytest

from conceptual_shadows.core import neighbours
from conceptual_shadows.core.neighbours import nearest, nearest_others, unit_rows


@pytest.fixture(params=["whole", "tiled"])
def either_way(request, monkeypatch):
    if request.param == "tiled":
        monkeypatch.setattr(neighbours, "BLOCK_CELLS", 1)
        monkeypatch.setattr(neighbours, "TILE", 70)


@pytest.mark.parametrize("seed", range(8))
def test_neighbours_are_those_of_a_full_sort(either_way, seed):
    rng = np.random.default_rng(seed)
    size, count = rng.integers(2, 300), rng.choice([1, 10, 400])
    units = unit_rows(rng.normal(size=(size, 6)).astype(np.float32))
    units[rng.integers(size, size=size // 3)] = units[0]
    cosines = units @ units.T
    found, values = nearest(3 * units[::2], units, count)
    np.testing.assert_allclose(values, -np.sort(-cosines[::2])[:, :count], atol=1e-6)
    np.testing.assert_allclose(values, np.take_along_axis(cosines[::2], found, 1), atol=1e-6)
    np.fill_diagonal(cosines, -np.inf)
    for rows in (None, rng.permutation(size)[:40]):
        found, values = nearest_others(units, count, rows)
        own = cosines if rows is None else cosines[rows]
        np.testing.assert_allclose(values, -np.sort(-own)[:, : min(count, size - 1)], atol=1e-6)
        np.testing.assert_allclose(values, np.take_along_axis(own, found, 1), atol=1e-6)
        assert all(len(set(row)) == len(row) for row in found.tolist())


def test_memory_does_not_grow_with_the_square():
    units = unit_rows(np.random.default_rng(0).normal(size=(20_000, 4)).astype(np.float32))
    nearest_others(units[:5000], 10)
    tracemalloc.start()
    nearest_others(units, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(units) ** 2 / 20
