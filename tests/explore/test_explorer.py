import json
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.items import Items, Selection
from conceptual_shadows.core.layout import from_places
from conceptual_shadows.features.explore.pages import _view_files
from conceptual_shadows.features.explore.study import (
    ALIAS,
    EXPLICIT,
    explore,
    index_words,
    quantise,
    with_commonest,
)
from conceptual_shadows.features.explore.views import tagger_views
from conceptual_shadows.features.mistakes import playground


def explorer_of(words, vectors, max_words=1000):
    width = vectors.shape[1]
    raw = Basis("raw", from_places((1, width), np.arange(width)), 1.0)
    model = Embeddings("tiny", words, vectors.astype(np.float32))
    return explore(Items("tiny", words, model.table), model, {"raw": raw}, {}, max_words)


@given(st.integers(0, 999), st.integers(3, 40), st.integers(2, 30), st.sampled_from([1e-6, 1, 1e6]))
def test_rounding_is_small_in_every_dimension_whatever_its_size(seed, count, width, size):
    rng = np.random.default_rng(seed)
    vectors = (size * rng.normal(size=(count, width))).astype(np.float32)
    vectors[:, 0] = 500 * (vectors[:, 0] + 20 * size)
    vectors[:, -1] = size
    std = vectors.std(axis=0, dtype=np.float64)
    rounded = quantise(vectors, vectors.mean(axis=0, dtype=np.float64), std)
    restored = rounded.restore(slice(None))
    # No value lies more than sqrt(count) standard deviations from its mean.
    assert (np.abs(restored - vectors) <= std * np.sqrt(count) / 250).all()
    assert np.allclose(rounded.lengths, np.linalg.norm(restored, axis=1), atol=0)


def test_views_find_planted_ends_and_partners():
    vectors = np.random.default_rng(0).normal(size=(200, 9))
    vectors[:, 3] = -vectors[:, 7] + 0.1 * vectors[:, 3]
    vectors[5, 2], vectors[6, 2], vectors[:, 8] = 30, -30, 1
    views = explorer_of([f"w{row}" for row in range(200)], vectors).bases["raw"].views
    assert (views[2].high[0].word, views[2].low[0].word) == ("w5", "w6")
    assert views[3].partners[0] == 7
    assert views[3].ties[0] == pytest.approx(np.corrcoef(vectors[:, [3, 7]].T)[0, 1], abs=1e-5)
    assert views[1].counts == np.histogram(vectors[:, 1], 40)[0].tolist()
    assert (views[8].high, views[8].partners, sum(views[8].counts)) == ([], [], 200)


def test_the_limit_holds_for_vectors_aliases_and_neighbours():
    words, vectors = list("abcdefgh"), np.random.default_rng(0).normal(size=(8, 4))
    explorer = explorer_of(words, vectors, max_words=4)
    assert explorer.index.words == words[:4] and len(explorer.vectors.codes) == 4
    assert {near.word for near in explorer.nearest} | {explorer.examples[0].word} == set("abcd")
    shared = Items("tiny", words, vectors, aliases={"A": 0, "H": 7})
    assert shared.first(4).aliases == {"A": 0}


def test_an_alphabetical_vocabulary_is_cut_evenly():
    words = list(map("".join, product(ascii_lowercase, repeat=2)))
    vectors = np.random.default_rng(0).normal(size=(len(words), 4))
    cut = Items("tiny", words, vectors, aliases={"ZZ": 675, "AB": 1}).first(26)
    assert [word[0] for word in cut.labels] == list(ascii_lowercase) and cut.aliases == {"ZZ": 25}
    assert np.array_equal(cut.vectors, vectors[[words.index(word) for word in cut.labels]])


@pytest.mark.parametrize(
    ("source", "published"), [("wordnet", ["she", "cat", "cats", "ocelot"]), ("list", None)]
)
def test_the_commonest_words_join_wordnets_but_not_a_users_list(monkeypatch, source, published):
    monkeypatch.setattr("conceptual_shadows.features.explore.study.COMMONEST", 3)
    model = Embeddings("tiny", ["she", "cat", "cats", "zzz", "ocelot"], np.eye(5, dtype="f"))
    items = Items("tiny", ["cat", "ocelot"], model.take([1, 4]), selection=Selection(source))
    found = with_commonest(items, model)
    assert found.labels == (published or items.labels)
    assert np.array_equal(found.vectors, [model[word] for word in found.labels])


def test_the_index_is_in_the_browsers_order_and_flags_words():
    words = ["Zebra", "\ufffd", "😀", "ápple", "porn"]
    index = index_words(Items("tiny", words, np.eye(5), aliases={"Apple": 3}))
    assert index.words == ["ápple", "Apple", "porn", "Zebra", "😀", "\ufffd"]
    assert (index.rows, index.flags) == ([3, 3, 4, 0, 2, 1], [0, ALIAS, EXPLICIT, 0, 0, 0])


def test_an_explicit_word_keeps_its_rank_but_stays_out_of_tooltips():
    words = ["porn", "chair", "table", "lamp"]
    views = explorer_of(words, np.array([[4, 1], [3, 2], [2, 4], [1, 3]])).bases["raw"].views
    files = {path: json.loads(content) for path, content in _view_files(views, words[:1])}
    gists = {"name": None, "high": [None, "chair"], "low": ["lamp", "table"]}
    assert files["pixels.json"][0] == gists
    entries = [[4, True, ["", "porn", ""], "", None], [3, False, "chair", "", None]]
    assert files["0.json"][0]["high"] == entries


def test_a_taggers_dimension_names_the_tags_that_it_favours():
    weights = np.random.default_rng(0).normal(size=(8, 5)) + 10
    head = LinearHead(weights, None, list("ABCDEFGH"))
    for view, vector in zip(tagger_views(head), np.eye(5), strict=True):
        assert view.high[0].word == head.labels[head.probabilities(vector).argmax()]
        assert view.low[0].word == head.labels[head.probabilities(-vector).argmax()]
        assert view.low[0].value < 0 < view.high[0].value


def test_a_playground_always_lists_the_expected_part_of_speech():
    labels = [f"Case={n}|POS=VERB" for n in range(8)] + ["Case=0|POS=NOUN", "Case=1|POS=NOUN"]
    head = LinearHead(np.ones((10, 3)), [9, 8, 7, 6, 5, 4, 3, 2, 0, 1], labels)
    setup = playground.setup(np.ones(3), head, "NOUN", 0.5)
    assert setup.expected == [8, 9]
    assert [row for row, _ in setup.shown] == [0, 1, 2, 3, 4, 9]
