import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import conceptual_shadows as cs
from conceptual_shadows.features.axes import fit as whitening

SOURCES = {
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "leaning left": lambda rng, shape: -rng.gamma(2, size=shape),
    "sparse": lambda rng, shape: (rng.random(shape) < 0.03) * 6 + rng.normal(size=shape),
    "laplace": lambda rng, shape: rng.laplace(size=shape),
    "uniform": lambda rng, shape: rng.random(shape),
}


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize("width", [4, 30])
def test_planted_sources_come_back(kind, width):
    rng = np.random.default_rng(1)
    sources = SOURCES[kind](rng, (8000, width))
    mixed = (
        sources * rng.uniform(1, 2, width) @ np.linalg.qr(rng.normal(size=(width, width)))[0] + 3
    )
    found = cs.fit_axes(mixed).transform(mixed)
    match = np.abs(np.corrcoef(sources.T, found.T)[:width, width:])
    assert match.max(axis=1).min() > 0.95
    assert len(set(match.argmax(axis=1))) == width


@given(st.integers(3, 60), st.integers(2, 12), st.integers(0, 99), st.sampled_from([1e-6, 1, 1e6]))
def test_axes_keep_dot_products_lean_right_and_have_a_pixel_each(words, width, seed, size):
    vectors = np.random.default_rng(seed).exponential(size, (words, width))
    axes = cs.fit_axes(vectors, seed)
    values = axes.transform(vectors).astype(float)
    count = min(words - 1, width)
    assert values.std(axis=0) == pytest.approx(np.ones(count), abs=0.02)
    centred, turned = (vectors - axes.mean) / size, axes.turned(vectors) / size
    assert turned @ turned.T == pytest.approx(centred @ centred.T, abs=1e-3)
    assert centred @ axes.unmixing.T * size == pytest.approx(values, abs=1e-3)
    assert axes.decode(values) / size == pytest.approx(vectors / size, abs=1e-3)
    assert (values**3).mean(axis=0).min() > -1e-3
    assert len({tuple(cell) for cell in axes.layout.cells}) == count
    assert axes.variance_kept == pytest.approx(1, abs=1e-3)


def test_constant_repeated_and_huge_dimensions():
    vectors = np.random.default_rng(0).exponential(size=(500, 6))
    vectors[:, 0], vectors[:, 1], vectors[:, 3] = 7, vectors[:, 2], vectors[:, 3] * 1e5
    axes = cs.fit_axes(vectors)
    assert axes.transform(vectors).std(axis=0) == pytest.approx([1] * 4, abs=1e-3)


def test_wide_models_are_reduced_and_say_what_they_keep(monkeypatch):
    monkeypatch.setattr(whitening, "WIDEST_KEPT_WHOLE", 20)
    monkeypatch.setattr(whitening, "AXES_OF_WIDER", 5)
    rng = np.random.default_rng(0)
    vectors = rng.exponential(size=(900, 5)) @ rng.normal(size=(5, 30)) + rng.normal(size=(900, 30))
    axes = cs.fit_axes(vectors)
    centred = vectors - vectors.mean(axis=0)
    residual = np.square(vectors - axes.decode(axes.transform(vectors))).sum()
    assert len(axes.unmixing) == 5
    assert axes.variance_kept == pytest.approx(1 - residual / np.square(centred).sum(), abs=1e-3)
    assert len(cs.fit_axes(vectors[:, :20]).unmixing) == 20


def test_the_seed_decides():
    vectors = np.random.default_rng(0).exponential(size=(300, 9))
    first, again, other = (cs.fit_axes(vectors, seed) for seed in (3, 3, 4))
    assert (first.unmixing == again.unmixing).all()
    assert (first.layout.cells == again.layout.cells).all()
    assert not np.allclose(first.unmixing, other.unmixing)


@pytest.mark.parametrize(
    ("vectors", "message"),
    [(np.ones((5, 3)), "the same"), ([[1, np.nan], [2, 3]], "finite"), (np.eye(3, 9000), "limit")],
)
def test_unfit_vectors(vectors, message):
    with pytest.raises(cs.ShadowsError, match=message):
        cs.fit_axes(vectors)


def test_vectors_of_another_width():
    with pytest.raises(cs.ShadowsError, match="vectors of 3 values"):
        cs.fit_axes(np.eye(3)).transform(np.ones(4))
