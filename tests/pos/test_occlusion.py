import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows import LinearHead, ShadowsError, occlude
from conceptual_shadows.features.pos.occlusion import occlude_rows, removal_curve
from pos.plain import log_odds, random_head, survivors


@pytest.mark.parametrize("scale", [1e-4, 0.3, 1, 2, 3, 30, 1e4])
@pytest.mark.parametrize(("labels", "width"), [(2, 17), (9, 130), (50, 96), (300, 33)])
def test_survivors_equal_the_plain_reference(labels, width, scale):
    rng = np.random.default_rng(labels)
    head, vectors = random_head(rng, labels, width, scale), rng.normal(size=(8, width))
    threshold = 0.5 if scale > 0.1 else 1 / labels
    expected = [survivors(vector, head, threshold) for vector in vectors]
    assert np.array_equal(occlude(vectors, head, threshold), expected)


@given(
    st.integers(0, 1000),
    st.integers(2, 20),
    st.integers(1, 40),
    st.sampled_from([0.1, 1, 4, 100]),
    st.floats(0.01, 0.999),
)
def test_kernel_curve_and_reference_agree(seed, labels, width, scale, threshold):
    rng = np.random.default_rng(seed)
    head, vectors = random_head(rng, labels, width, scale), rng.normal(size=(3, width))
    kept, firsts = occlude_rows(vectors.astype(np.float32), head, threshold)
    for vector, row, first in zip(vectors.astype(np.float32), kept, firsts, strict=True):
        curve = removal_curve(vector, head)
        assert row.tolist() == survivors(vector, head, threshold).tolist()
        assert (row.tolist(), first) == (curve.kept(threshold).tolist(), curve.order[0])


def test_a_rival_that_starts_out_of_sight_still_counts():
    # Small steps, each within float32's reach, bring a rival back from odds of e to the -300.
    rng = np.random.default_rng(0)
    weights = np.stack([np.zeros(40), -rng.uniform(5, 15, 40), rng.normal(0, 0.05, 40)])
    head, vector = LinearHead(weights, [0, 100, -3], ["own", "far", "near"]), np.ones(40)
    assert 5 < occlude(vector, head).sum() < 15
    assert np.array_equal(occlude(vector, head), survivors(vector, head))


def test_of_equal_dimensions_the_earliest_goes_first():
    head = LinearHead([[1] * 40, [0] * 40], [0, 2.5], ["yes", "no"])
    vector = [0, 1] * 20
    assert np.flatnonzero(occlude(vector, head)).tolist() == [35, 37, 39]


def test_a_step_that_lands_on_the_threshold_is_taken():
    head = LinearHead([[1, 2], [0, 0]], [0, 2], ["yes", "no"])
    assert occlude([[1, 1]], head).tolist() == [[False, True]]


def test_the_curve_is_the_heads_own_confidence():
    rng = np.random.default_rng(1)
    head, vector = random_head(rng, 6, 12), rng.normal(size=12)
    curve = removal_curve(vector, head, label=4)
    states = np.array([vector * ~np.isin(range(12), curve.order[:n]) for n in range(13)])
    assert curve.log_odds == pytest.approx(log_odds(states, head, 4))
    assert curve.probabilities == pytest.approx(head.probabilities(states)[:, 4])


def test_any_array_will_do_and_is_left_alone():
    rng = np.random.default_rng(2)
    head, vectors = random_head(rng, 5, 10), rng.integers(-3, 4, (9000, 10))
    expected = occlude(vectors.astype(float), head)
    frozen = np.asfortranarray(vectors, np.float16)
    frozen.flags.writeable = False
    assert np.array_equal(occlude(frozen, head), expected)
    assert np.array_equal(occlude(vectors[::-1].tolist(), head)[::-1], expected)
    assert np.array_equal(occlude(vectors.reshape(3, -1, 10), head).reshape(-1, 10), expected)
    assert occlude(np.empty((0, 10)), head).shape == (0, 10)


@pytest.mark.parametrize(
    ("vectors", "threshold", "message"),
    [
        ([[1, 2, 3]], 0.5, "reads 2 values"),
        ([[1, 2], [3]], 0.5, "rows of equal length"),
        ([["a", "b"]], 0.5, "real numbers"),
        ([[1, 2], [3, np.nan]], 0.5, r"\[1, 1\] of the vectors is not finite"),
        *(([[1, 2]], threshold, "probability") for threshold in (0, 1, 50, np.nan, "0.5", None)),
    ],
)
def test_wrong_arguments_are_explained(vectors, threshold, message):
    with pytest.raises(ShadowsError, match=message):
        occlude(vectors, LinearHead(np.eye(2), None, ["a", "b"]), threshold)


@pytest.mark.parametrize(
    ("weights", "bias", "labels", "message"),
    [
        ([1, 2], None, ["a", "b"], "matrix"),
        (np.ones((3, 2)), None, ["a", "b"], "Transpose"),
        ([[1, 2, 3]], [0], ["a", "b"], "sigmoid"),
        (np.eye(2), [0, 0, 0], ["a", "b"], "bias has shape"),
        (np.eye(2), [0, np.inf], ["a", "b"], "not finite"),
        (np.eye(2) * 1j, None, ["a", "b"], "real numbers"),
        (np.eye(2), None, ["a", "a"], "2 times"),
        (np.eye(2), None, {"a", "b"}, "in the order"),
        (np.eye(2), None, "ab", "list of names"),
        ([[1, 2]], None, ["a"], "at least two"),
    ],
)
def test_wrong_heads_are_explained(weights, bias, labels, message):
    with pytest.raises(ShadowsError, match=message):
        LinearHead(weights, bias, labels)


def test_a_head_from_scikit_learn_gives_its_probabilities():
    from sklearn.linear_model import LogisticRegression

    vectors = np.random.default_rng(0).normal(size=(60, 5))
    model = LogisticRegression().fit(vectors, vectors[:, :3].argmax(axis=1))
    head = LinearHead(model.coef_, model.intercept_, model.classes_)
    assert head.labels == ["0", "1", "2"]
    assert head.probabilities(vectors) == pytest.approx(model.predict_proba(vectors))
