import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from conceptual_shadows.features.axes.fit import fit
from conceptual_shadows.features.axes.naming import name_axes, surprise
from conceptual_shadows.features.axes.regions import make_atlas
from made_up import numbered, vocabulary_of
from made_up_topics import TOPICS, topical


def named(embeddings):
    vocabulary = vocabulary_of(embeddings)
    fitted = fit(vocabulary.vectors, 0)
    names = name_axes(fitted, vocabulary, None, 0).names
    return names, make_atlas(fitted, names, vocabulary, None, 0).regions


def test_planted_topics_are_named_and_nothing_else():
    names, regions = named(topical())
    assert sorted(name[:2] for name in names if name) == list(TOPICS)
    assert all(names[region.axes[0]][:2] == region.label[:2] for region in regions)
    assert len(regions) == len(TOPICS)


@pytest.mark.parametrize(
    "shape",
    [(3, 2), (30, 4), (40, 8), (60, 30), (100, 10), (300, 2), (300, 30), (1000, 20), (50, 60)],
)
def test_noise_gets_no_name(shape):
    for seed in range(3):
        names, regions = named(numbered(np.random.default_rng(seed).normal(size=shape) + 2))
        assert not any(names) and not regions


def test_clusters_that_every_direction_separates_are_still_named():
    rng = np.random.default_rng(0)
    vectors = np.repeat(rng.normal(size=(8, 16)), 100, axis=0) + rng.normal(0, 0.3, (800, 16))
    names, _ = named(numbered(vectors))
    assert sum(map(bool, names)) >= 7


def test_an_explicit_topic_is_not_named_after_its_words():
    names, regions = named(topical(topics=("ka", "porn")))
    assert "taboo words" in names
    assert not any("porn" in text for text in [*filter(None, names), *(r.label for r in regions)])


@given(st.integers(1, 900), st.integers(0, 50))
def test_surprise_never_overstates_the_exact_test(members, hits):
    bound = math.exp(-surprise(np.array(hits), np.array(members * 50 / 1000), 50))
    assert hypergeom.sf(hits - 1, 1000, members, 50) <= bound * (1 + 1e-6)
