"""The forward and backward passes, against a plain reference and finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.features.convolution import network as passes
from conceptual_shadows.features.convolution.network import Batch, Network, predict
from conceptual_shadows.features.convolution.tokens import encode
from conceptual_shadows.features.convolution.training import backward, cross_entropy
from convolution.planted import FILLERS, PHRASE, embedding

texts = st.lists(st.sampled_from([*PHRASE, *FILLERS[:5], "unknown", ","]), max_size=12).map(
    " ".join
)


def random_network(width, dimensions=4, dtype=np.float64):
    rng = np.random.default_rng(width)
    kernels, weights, centre = (
        rng.normal(size=shape).astype(dtype) for shape in [(width, 5, dimensions), 5, dimensions]
    )
    return Network(kernels, weights, 0.3, centre)


def plain_logit(network, table, text):
    blank = [np.zeros_like(network.centre)]
    words = [table[w] - network.centre if w in table else blank[0] for w in text.split()]
    padded = blank * network.width + words + blank * network.width
    windows = [padded[at : at + network.width] for at in range(len(words) + network.width + 1)]
    return network.bias + sum(
        weight * max(np.sum(network.kernels[:, k] * window) for window in windows)
        for k, weight in enumerate(network.weights)
    )


def numeric_gradient(function, values):
    gradient = np.zeros_like(values)
    for at in np.ndindex(values.shape):
        step = np.zeros_like(values)
        step[at] = 1e-6
        gradient[at] = (function(values + step) - function(values - step)) / 2e-6
    return gradient


@given(st.lists(texts, max_size=6), st.integers(1, 5))
def test_logits_match_a_plain_convolution(batch, width):
    network, table = random_network(width, dtype=np.float32), embedding(4)
    expected = [plain_logit(network, table, text) for text in batch]
    assert predict(network, encode(batch, table), table) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("width", [1, 3, 5])
def test_the_backward_pass_matches_finite_differences(width):
    rng, network = np.random.default_rng(0), random_network(width)
    starts = np.cumsum([0, 0, 1, 2, 7, 9, 4, 3, 6, 5])
    batch = Batch(rng.normal(size=(8, 4)), rng.integers(8, size=starts[-1]), starts)
    targets = rng.random(9)

    def loss(**changed):
        other = replace(network, **changed)
        return cross_entropy(other.logits(other.peaks(batch)[0]), targets) * len(targets)

    gradient = backward(network, batch, targets)
    assert np.abs(gradient.kernels).max() > 0.01
    for name in ("kernels", "weights", "bias"):
        values, found = np.array(getattr(network, name)), getattr(gradient, name)
        expected = numeric_gradient(lambda v, name=name: loss(**{name: v}), values)
        assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("width", "length"), [(1, 4), (3, 1), (3, 7), (5, 2)])
def test_a_dreams_slope_matches_finite_differences(width, length):
    network = random_network(width)
    vectors = np.random.default_rng(1).normal(size=(length, 4))
    ends = network.peaks(Batch.of_text(vectors))[1][0]
    expected = numeric_gradient(
        lambda v: network.logits(network.peaks(Batch.of_text(v))[0])[0], vectors
    )
    assert network.input_gradient(ends, length) == pytest.approx(expected, abs=1e-6)


@given(texts, st.lists(texts, max_size=5))
def test_a_score_does_not_depend_on_its_batch(trained, text, others):
    together = trained.score([*others, text, "w1 " * 300])
    assert together[-2] == pytest.approx(trained.score(text), abs=1e-5)


def test_scoring_in_small_blocks_gives_the_same(trained, monkeypatch):
    batch = ["red fox jumps", "", "", "w1 " * 50, "fox"]
    whole = trained.score(batch)
    monkeypatch.setattr(passes, "BATCH_CELLS", 300)
    assert trained.score(batch) == pytest.approx(whole, abs=1e-5)


@given(texts | st.text(max_size=30))
def test_shares_and_bias_add_up_to_the_logit(trained, text):
    found, score = trained.explain(text), trained.score(text)
    assert found.bias + sum(span.share for span in found.spans) == pytest.approx(found.logit)
    assert found.logit == pytest.approx(np.log(score / (1 - score)), abs=1e-4)
    assert all(0 <= span.start < span.stop <= len(found.words) for span in found.spans)


@pytest.mark.parametrize("text", ["", "  ", "unknown", "never seen words"])
def test_a_text_without_known_words_gets_the_bias(trained, text):
    found = trained.explain(text)
    assert (found.spans, found.logit, found.unknown) == ([], found.bias, text.split())
    assert [frame.text for frame in trained.dream(text).frames] == [text.strip()]


def test_one_word_is_one_span(trained):
    assert [span.text for span in trained.explain("fox").spans] == ["fox"]
