import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from conceptual_shadows import ShadowsError
from conceptual_shadows.core.statistics import auc
from conceptual_shadows.features.dimensions.study import study_dimensions
from conceptual_shadows.features.register.pair import find_pair
from conceptual_shadows.features.register.study import study_register
from conceptual_shadows.features.register.swaps import Swapper
from made_up import numbered, planted, vocabulary_of


def study(embeddings, formal=None, informal=None, swaps=None):
    return study_register(embeddings, vocabulary_of(embeddings), formal, informal, swaps, 0)


@pytest.mark.parametrize("signs", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_planted_pair_is_found_and_oriented_whatever_its_signs(signs):
    embeddings = planted()
    embeddings.table[:, [3, 7]] *= signs
    found = study(embeddings)
    assert found.pair == [3, 7]
    scores = found.score(embeddings.vectors)
    assert scores[:40].min() > scores[40:80].max()
    for swap in found.details.swaps:
        assert found.score(swap.after) == pytest.approx(-found.score(swap.before))


@pytest.mark.parametrize("negate", [False, True])
def test_the_control_does_what_the_swap_does(negate):
    swapper = Swapper(vocabulary_of(planted()), [3, 7], 0, negate)
    vectors = swapper.items.vectors[:5]
    for before, after, pair in zip(vectors, *swapper._swap_random(vectors), strict=True):
        assert (after == Swapper(swapper.items, pair, 0, negate)._swap(before[None])).all()
        assert after[pair[0]] == (-1 if negate else 1) * before[pair[1]]


@pytest.mark.parametrize("sign", [1, -1])
def test_swapping_identical_columns_changes_nothing(sign):
    embeddings = planted()
    embeddings.table[:, 7] = sign * embeddings.table[:, 3]
    found = study(embeddings)
    assert sorted(found.pair) == [3, 7] and found.details.survey.changed == 0
    assert all(swap.swapped[0] == swap.unswapped for swap in found.details.swaps)


@pytest.mark.parametrize("seed", range(5))
def test_noise_has_no_pair(seed):
    noise = np.random.default_rng(seed).normal(size=(120, 100))
    assert not find_pair(noise[:60], noise[60:], seed).passes


def test_one_telling_dimension_is_not_a_pair():
    noise = np.random.default_rng(0).normal(size=(120, 100))
    noise[:60, 5] += 4
    test = find_pair(noise[:60], noise[60:], 0)
    assert test.held_out_auc > 0.9 and not test.passes


@given(st.lists(st.integers(0, 4), min_size=6, max_size=20))
def test_auc_matches_scikit_learn_with_ties(scores):
    positive = np.arange(len(scores)) % 2 == 0
    found = auc(np.array([scores]), positive[None])[0]
    assert found == pytest.approx(roc_auc_score(positive, scores))


def test_the_users_words_decide_which_way_is_formal():
    embeddings = planted()
    found = study(embeddings, [*embeddings.words[40:80], "absent"], embeddings.words[:40])
    assert (found.pair, found.missing) == ([7, 3], ["absent"])


def test_too_few_words_are_an_error_only_if_the_user_gave_them():
    embeddings = numbered(np.random.default_rng(0).normal(size=(30, 4)))
    assert study(embeddings).test is None
    with pytest.raises(ShadowsError, match="1 formal and 1 informal"):
        study(embeddings, ["word1"], ["word2"])


def test_a_misspelt_swap_word_is_reported_with_its_neighbour():
    (missing,) = study(planted(), swaps=["adequate", "adequte"]).details.examples.missing
    assert missing.word == "adequte" and "'adequate'" in missing.suggestion


def test_tied_outliers_are_added_or_subtracted_by_their_sign():
    vectors = np.random.default_rng(0).normal(size=(150, 12))
    vectors[:, 2] *= 6
    vectors[:, 5] = vectors[:, 5] * 2 - vectors[:, 2] * 0.7
    found = study_dimensions(vocabulary_of(numbered(vectors)), 0)
    assert [profile.dimensions for profile in found.outliers] == [[2], [5]]
    (tie,) = found.ties
    assert (tie.dimensions, tie.signs) == ([2, 5], [1, -1])
    assert tie.ends.high[0].value == pytest.approx((vectors[:, 2] - vectors[:, 5]).max())


def test_a_dead_dimension_is_no_control():
    vectors = np.random.default_rng(0).normal(size=(150, 12))
    vectors[:, 3:] *= 1e-33
    found = study_dimensions(vocabulary_of(numbered(vectors)), 0)
    assert sorted(control.dimensions for control in found.controls) == [[0], [1], [2]]


def test_a_large_value_alone_is_no_theme():
    vectors = np.random.default_rng(0).normal(size=(500, 50))
    vectors[:, 2] *= 20
    found = study_dimensions(vocabulary_of(numbered(vectors)), 0)
    assert abs(found.themes.outliers) < 0.05 and abs(found.outliers[0].coherence_high) < 0.08
