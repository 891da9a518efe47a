import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.layout import from_places
from conceptual_shadows.features.axes.fit import fit
from conceptual_shadows.features.axes.naming import name_axes, surprise
from conceptual_shadows.features.axes.regions import make_atlas
from conceptual_shadows.features.axes.topics import find_topics
from made_up import numbered, vocabulary_of
from made_up_topics import TOPICS, topical


def named(embeddings):
    vocabulary = vocabulary_of(embeddings)
    fitted = fit(vocabulary.vectors, 0)
    names = name_axes(fitted, find_topics(fitted, vocabulary.vectors, 0), vocabulary, None, 0).names
    return names, make_atlas(fitted, names, vocabulary, None, 0).regions


def test_planted_topics_are_named_and_nothing_else():
    names, regions = named(topical())
    assert sorted(name[:2] for name in names if name) == list(TOPICS)
    assert all(names[region.axes[0]][:2] == region.label[:2] for region in regions)
    assert len(regions) == len(TOPICS)


@pytest.mark.parametrize("shape", [(3, 2), (30, 4), (60, 30), (300, 2), (50, 60)])
def test_tiny_noise_gets_no_name(shape):
    for seed in range(3):
        names, regions = named(numbered(np.random.default_rng(seed).normal(size=shape) + 2))
        assert not any(names) and not regions


def test_only_high_axes_describe_an_item():
    basis = Basis("axes", from_places((1, 4), np.arange(4)), 1.0, ["a", "b", None, "d"])
    assert basis.strongest(np.array([0.1, 1.5, 0, -4])) == []
    assert basis.strongest(np.array([2.5, 6, 7, 0.1])) == [1, 0]
    assert basis.strongest(np.array([2.5, 20, 0, 0])) == [1]
    assert basis.strongest(np.array([0.1, 0.6, 0, 0]), members=1000) == [1]
    assert basis.strongest(np.array([0.1, 0.6, 0, 0]), members=3) == []


def test_an_explicit_topic_is_not_named_after_its_words():
    names, regions = named(topical(topics=("ka", "lo", "mi", "porn")))
    assert "taboo words" in names
    assert not any("porn" in text for text in [*filter(None, names), *(r.label for r in regions)])


@given(st.integers(1, 900), st.integers(0, 50))
def test_surprise_never_overstates_the_exact_test(members, hits):
    bound = math.exp(-surprise(np.array(hits), np.array(members * 50 / 1000), 50))
    assert hypergeom.sf(hits - 1, 1000, members, 50) <= bound * (1 + 1e-6)
