import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import conceptual_shadows as cs
from conceptual_shadows.core.arranging import arrange, distance_map
from conceptual_shadows.core.layout import grid_shape, random_layout
from conceptual_shadows.core.statistics import find_outliers, moments, root_mean_square
from conceptual_shadows.features.layout.study import map_dimensions
from made_up import NOISES


@given(st.integers(2, 8192))
def test_any_width_gets_a_near_square_grid(width):
    rows, columns = grid_shape(width)
    assert 0 <= rows * columns - width < columns
    assert max(rows, columns) <= 2 * min(rows, columns)


def test_the_papers_grids():
    assert (grid_shape(300), grid_shape(96)) == ((15, 20), (8, 12))


@pytest.mark.parametrize("width", [2, 3, 5, 13, 24])
def test_every_dimension_has_its_own_pixel_even_a_constant_one(width):
    vectors = np.random.default_rng(width).normal(size=(30, width))
    vectors[:, 0] = 1
    layout = cs.fit_layout(vectors)
    assert len({tuple(cell) for cell in layout.cells}) == width
    assert (layout.cells >= 0).all() and (layout.cells < layout.shape).all()
    assert np.isnan(layout.picture(np.zeros(width))).sum() == np.prod(layout.shape) - width


def test_a_planted_grid_is_mostly_recovered():
    true = random_layout(48, np.random.default_rng(0))
    similarity = np.exp(-np.abs(true.cells[:, None] - true.cells).sum(axis=2) / 2)
    assert arrange(similarity).score(similarity) > 0.85 * true.score(similarity)


@pytest.mark.parametrize("seed", range(3))
def test_the_strongest_tie_touches_whatever_its_sign(seed):
    vectors = np.random.default_rng(seed).normal(size=(400, 60))
    vectors[:, 41] -= vectors[:, 7]
    assert cs.fit_layout(vectors, seed).touching(7, 41)


def test_the_seed_decides_the_layout():
    vectors = np.random.default_rng(0).normal(size=(50, 20))
    first, again, other = (cs.fit_layout(vectors, seed).cells for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize("bad", [[1, 2], [[1, np.nan], [0, 1]], [["a", "b"]], np.ones((2, 8193))])
def test_bad_vectors_get_a_message(bad):
    with pytest.raises(cs.ShadowsError):
        cs.fit_layout(bad)


@given(st.integers(0, 99), st.floats(-1e3, 1e3))
def test_moments_match_numpy(seed, offset):
    vectors = (np.random.default_rng(seed).normal(size=(50, 4)) + offset).astype(np.float32)
    summary = moments(vectors)
    np.testing.assert_allclose(summary.correlation(), np.corrcoef(vectors.T), atol=1e-4)
    np.testing.assert_allclose(summary.rms, root_mean_square(vectors), rtol=1e-5)


def test_the_distance_map_matches_a_plain_loop():
    rng = np.random.default_rng(0)
    vectors, layout = rng.normal(1, 2, (40, 7)).astype(np.float32), random_layout(7, rng)
    for a, found in enumerate(distance_map(layout, moments(vectors))):
        gaps = [vectors[:, a] - vectors[:, b] for b in range(7) if layout.touching(a, b)]
        assert found == pytest.approx(np.mean([np.sqrt(np.mean(g**2)) for g in gaps]), rel=1e-4)


def test_outliers_come_strongest_first_and_padding_makes_none():
    assert find_outliers(np.array([1, 2.0, 1, 5, 1, 1.9, 1])) == [3, 1]
    assert find_outliers(np.array([1, 1.1, 0, 0, 0])) == []


def test_a_setting_selects_the_papers_recipe():
    vectors = np.random.default_rng(0).normal(size=(50, 12)).astype(np.float32)
    scores = map_dimensions(vectors, "paper", None, 0).scores
    assert scores.used == scores.paper < scores.polished


def test_a_setting_selects_the_soms_own_map():
    vectors = np.random.default_rng(0).normal(size=(200, 30)).astype(np.float32)
    found = map_dimensions(vectors, "som", None, 0)
    assert (found.layout.cells == found.som.cells).all()
    assert found.scores.used == found.scores.som < found.scores.random_start
    assert found.scores.random_start == pytest.approx(found.scores.polished, rel=0.1)


@pytest.mark.parametrize("words", [100, 8000])
@pytest.mark.parametrize("kind", NOISES)
def test_neighbours_are_alike_only_where_that_is_planted(kind, words):
    vectors = NOISES[kind](np.random.default_rng(0), (words, 20)).astype(np.float32)
    scores = map_dimensions(vectors, "polished", None, 0).scores
    assert scores.used < scores.noise
    scores = map_dimensions(vectors + 3 * vectors[:, :4].repeat(5, 1), "polished", None, 0).scores
    assert scores.used > scores.noise


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"shape": [2, 2], "cells": [[0, 0], [0, 0]]}, "share a pixel"),
        ({"shape": [2, 2], "cells": [[0, 0], [2, 0]]}, "not a saved layout"),
        ({"shape": [10**5, 10**5], "cells": [[0, 0], [1, 0]]}, "over"),
        ({"format": 2}, "newer version"),
        ([1, 2], "not a saved layout"),
    ],
)
def test_a_bad_saved_layout_is_refused(tmp_path, stored, cause):
    (tmp_path / "layout.json").write_text(json.dumps(stored))
    with pytest.raises(cs.ShadowsError, match=cause):
        cs.load_layout(tmp_path / "layout.json")


def test_a_layout_of_format_1_opens(tmp_path):
    (tmp_path / "layout.json").write_text('{"format":1,"shape":[1,2],"cells":[[0,1],[0,0]]}')
    assert cs.load_layout(tmp_path / "layout.json").occupants().tolist() == [[1, 0]]
