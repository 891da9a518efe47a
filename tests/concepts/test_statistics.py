import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm, spearmanr, ttest_rel

from conceptual_shadows.features.concepts.membership import Definition, Membership
from conceptual_shadows.features.concepts.pixels import Pool, study_pixels
from conceptual_shadows.features.concepts.significance import ALPHA, judge_pairs, judge_sets
from conceptual_shadows.features.concepts.study import find_sharing
from made_up import NOISES


def concept(rows, **more):
    return Membership(Definition("c"), np.asarray(rows), **more)


def noise(words, width, seed=0):
    return np.random.default_rng(seed).normal(size=(words, width)).astype(np.float32)


@given(st.sets(st.integers(0, 39), min_size=3, max_size=25))
def test_a_shadow_is_the_difference_of_means(members):
    values, rows = noise(40, 5), sorted(members)
    rest = values[[row for row in range(30) if row not in members]]
    expected = values[rows].mean(axis=0) - rest.mean(axis=0)
    assert Pool(values, 30).shadow(concept(rows)) == pytest.approx(expected, abs=1e-5)


@given(st.integers(0, 99))
def test_a_rated_shadow_is_spearmans_correlation(seed):
    values, ratings = noise(30, 4, seed).round(), np.arange(30.0) % 7
    expected = [spearmanr(column, ratings).statistic for column in values.T]
    found = Pool(values, 30).shadow(concept(range(30), ratings=ratings))
    assert found == pytest.approx(expected, abs=1e-5)


def test_planted_pixels_and_their_known_power():
    values = noise(4000, 40)
    values[:800, [3, 9, 20]] += [1.5, -1, 0.7]
    values[:, 0] = 0.1
    for rivals in (None, np.arange(800, 2000)):
        (found,) = study_pixels(Pool(values, 4000), [concept(range(800), rivals=rivals)], 0)
        assert [(c.pixel, c.effect > 0) for c in found.strongest] == [(3, 1), (9, 0), (20, 1)]
        best = norm.cdf(np.array([1.5, np.linalg.norm([1.5, 1, 0.7])]) / np.sqrt(2))
        scores = found.recognition
        assert [scores.one, scores.three] == pytest.approx(best, abs=0.025)
        assert scores.all == pytest.approx(best[1], abs=0.025)


@pytest.mark.parametrize("words", [150, 3000])
def test_random_words_have_no_significant_pixel_and_are_not_recognised(words):
    rng = np.random.default_rng(0)
    values = (rng.exponential(size=(words, 60)) ** 2).astype(np.float32)  # long tails, as axes have
    lists = [concept(rng.choice(words, size, replace=False)) for size in (3, 8, 30, 100) * 50]
    found = study_pixels(Pool(values, words), lists, 0)
    assert sum(pixels.significant > 0 for pixels in found) <= 4
    assert np.mean([pixels.recognition.ten for pixels in found]) == pytest.approx(0.5, abs=0.03)


def test_the_threshold_agrees_with_plain_shuffles():
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(500, 20)).astype(np.float32)
    std = values.std(axis=0)
    shuffles = (rng.permutation(values) for _ in range(3000))
    largest = [np.abs((s[:12].mean(axis=0) - s[12:].mean(axis=0)) / std).max() for s in shuffles]
    threshold = judge_sets(values, std, [5, 12, 40], np.zeros((3, 20)), 0)[1].threshold
    assert threshold == pytest.approx(np.quantile(largest, 1 - ALPHA), rel=0.1)


def test_ratings_planted_and_random():
    values = noise(600, 30)
    planted, random = values[:, 4] - 0.5 * values[:, 7], noise(600, 1, seed=1)[:, 0]
    concepts = [concept(range(600), ratings=ratings) for ratings in (planted, random)]
    first, second = study_pixels(Pool(values, 600), concepts, 0)
    assert [carrier.pixel for carrier in first.strongest] == [4, 7]
    assert first.recognition.one < 0.92 < 0.98 < first.recognition.three
    assert second.significant == 0 and abs(second.recognition.all) < 0.12


def test_sharing_takes_the_same_sign():
    values = noise(3000, 20)
    values[:200, [1, 2]] += 2
    values[200:400, [1, 2]] += [2, -2]
    rivals = np.arange(400, 3000)
    concepts = [concept(range(start, start + 200), rivals=rivals) for start in (0, 200)]
    sharing = find_sharing(study_pixels(Pool(values, 3000), concepts, 0))
    assert [(pair.concepts, pair.pixels) for pair in sharing.closest] == [((0, 1), [1])]
    assert sharing.users[:4].tolist() == [0, 2, 2, 0]


def two_sided(rows, size):
    """A contrast, pairs, and ratings of two and of many levels, all between the same rows."""
    first, second = rows[:size], rows[size : 2 * size]
    both = rows[: 2 * size]
    found = [concept(first, rivals=second), concept(first, rivals=second, paired=True)]
    if size >= 5:
        found.append(concept(both, ratings=np.repeat([1.0, 0.0], size)))
        found.append(concept(both, ratings=-np.arange(2.0 * size)))
    return found


@pytest.mark.parametrize("size", [4, 5, 6, 8, 15, 1100])
def test_a_planted_contrast_is_found_at_any_size(size):
    values = noise(3000, 300)
    values[: 2 * size, 7] = np.repeat([50, -50], size) - np.linspace(0, 1, 2 * size)
    concepts = [concept(range(size)), *two_sided(np.arange(3000), size)]
    for found in study_pixels(Pool(values, 3000), concepts, 0):
        assert [carrier.pixel for carrier in found.strongest] == [7]
        assert found.threshold < found.effects[7]


@pytest.mark.parametrize("kind", NOISES)
def test_noise_gives_no_contrast(kind):
    rng = np.random.default_rng(1)
    values = NOISES[kind](rng, (600, 40)).astype(np.float32)
    concepts = [
        c for size in (3, 6, 12, 15, 40, 200) for c in two_sided(rng.permutation(600), size)
    ]
    found = study_pixels(Pool(values, 600), concepts, 0)
    assert sum(pixels.significant > 0 for pixels in found) <= 1
    assert 0.3 < np.mean([pixels.whole_p for pixels in found]) < 0.7


def test_pairs_find_what_their_words_variety_hides():
    values = noise(500, 30) * 10
    values[15:30] = values[:15] + noise(15, 30, seed=1) / 10
    values[:15, 4] += 1
    unpaired, paired = study_pixels(Pool(values, 500), two_sided(np.arange(30), 15)[:2], 0)
    assert (unpaired.significant, [carrier.pixel for carrier in paired.strongest]) == (0, [4])
    effects = judge_pairs(values[:15], values[15:30], values, 0).effects
    t = ttest_rel(values[:15], values[15:30]).statistic
    assert effects == pytest.approx(t / np.sqrt(14 + t**2), abs=1e-4)


def test_a_difference_that_no_pixel_carries_counts_as_a_whole():
    values = noise(500, 300)
    values[:15] += 0.4
    (found,) = study_pixels(Pool(values, 500), two_sided(np.arange(30), 15)[:1], 0)
    assert (found.significant, found.whole_p) == (0, 1 / 2000)
