"""Verdicts on noise and on planted topics, with room for another machine's rounding."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptual_shadows.features.axes.fit import fit
from conceptual_shadows.features.axes.topics import find_topics
from made_up import numbered, vocabulary_of
from made_up_topics import clustered

NOISE = {
    "gaussian": lambda rng, shape: rng.normal(size=shape) + 2,
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "student": lambda rng, shape: rng.standard_t(3, shape),
    "uniform": lambda rng, shape: rng.random(shape),
    "sparse": lambda rng, shape: (rng.random(shape) < 0.1) * rng.exponential(size=shape),
    "spikes": lambda rng, shape: (rng.random(shape) < 0.04) * 8 + rng.normal(size=shape),
    "bits": lambda rng, shape: (rng.random(shape) < 0.2) * 1.0,
}
MIXINGS = {
    "unmixed": lambda rng, width: np.eye(width),
    "mixed": lambda rng, width: rng.normal(size=(width, width)),
    "lopsided": lambda rng, width: rng.normal(size=(width, width)) / np.arange(1, width + 1),
}


def topical_tops(vectors, seed=0):
    """The top rows of each axis that has a topic."""
    vectors = vocabulary_of(numbered(vectors).for_analysis()).vectors
    fitted = fit(vectors, seed)
    return fitted.top[find_topics(fitted, vectors, seed).found, :10]


@pytest.mark.parametrize("kind", NOISE)
@settings(max_examples=6)
@given(
    st.sampled_from([(100, 10), (300, 30), (1000, 20), (5000, 32)]),
    st.sampled_from(list(MIXINGS)),
    st.integers(0, 999),
)
def test_noise_has_no_topic(kind, shape, mixing, seed):
    rng = np.random.default_rng(seed)
    assert not len(topical_tops(NOISE[kind](rng, shape) @ MIXINGS[mixing](rng, shape[1]), seed))


@pytest.mark.parametrize(
    ("topics", "size", "width", "filler", "least"),
    [
        (5, 20, 16, 0, 3),
        (8, 100, 16, 0, 6),
        (6, 60, 24, 1200, 6),
        (20, 500, 48, 10_000, 19),
        (40, 50, 24, 0, 20),  # more topics than dimensions
        (100, 200, 32, 0, 28),
    ],
)
def test_planted_topics_are_found(topics, size, width, filler, least):
    tops = topical_tops(clustered(topics, size, width, filler)) // size
    commonest = [np.bincount(top).argmax() for top in tops]
    assert len(set(commonest)) >= least and max(commonest) < topics


@settings(max_examples=8)
@given(st.sampled_from([1e-12, 1e-3, 7, 1e12]), st.integers(0, 99))
def test_scale_and_the_order_of_columns_change_no_verdict(scale, seed):
    rng = np.random.default_rng(seed)
    changed = clustered(6, 60, 24, 1200)[:, rng.permutation(24)] * scale
    assert sorted(topical_tops(changed, seed)[:, 0] // 60) == list(range(6))
    assert not len(topical_tops(rng.exponential(scale, (600, 12)), seed))


def test_a_huge_dimension_is_tied_to_one_axis_and_hides_no_topic():
    vectors = clustered(6, 60, 24, 1200)
    vectors[:, 5] *= 30
    fitted = fit(vectors, 0)
    ties = np.corrcoef(vectors[:, 5], fitted.rotation @ vectors.T)[0, 1:]
    assert fitted.dominant == 1 and abs(ties[0]) > 0.99 and abs(ties[1:]).max() < 0.05
    assert len(topical_tops(vectors)) >= 4
