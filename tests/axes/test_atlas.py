import re
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import conceptual_shadows as cs
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.axes.atlas import LINE_HEIGHT, outline, place_labels, text_width
from made_up import numbered
from made_up_topics import rendered, topical


@given(arrays(bool, (5, 6), fill=st.nothing()))
def test_an_outline_encloses_just_its_cells(mask):
    area = 0
    for loop in outline(mask).split("Z")[:-1]:
        x, y = np.array(re.findall(r"Q(\S+) (\S+) ", loop), float).T
        area += (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2  # holes count against it
    assert area == mask.sum()


@given(arrays(int, (4, 7), elements=st.integers(0, 4), fill=st.nothing()))
def test_labels_stay_on_the_map_and_apart(grid):
    areas = [("label"[: n + 1], grid == n) for n in np.unique(grid)]
    boxes = []
    for label in filter(None, place_labels(areas, [0.6, 0.3], 0.6)):
        half = np.array([text_width(label.text), LINE_HEIGHT]) * label.size / 2 - 0.01
        centre, half = np.array([label.x, label.y]), half[::-1] if label.upright else half
        assert (centre >= half).all() and (centre + half <= (7, 4)).all()
        assert all((abs(centre - other) >= half + size).any() for other, size in boxes)
        boxes.append((centre, half))
    assert boxes


def test_the_page_shows_topics_and_keeps_words_as_text(tmp_path):
    embeddings = topical(topics=("<b>", "lo", "mi", "porn"))
    settings = {"words": ["lo1", "porn1", "lo999"], "senses": ["zz1"], "count": 12}
    texts, results = rendered(tmp_path, embeddings, "axes", axes=settings)
    page, listing = texts["report/axes/index.md"], texts["report/axes/list/index.md"]
    assert "4 of the 12 axes have a topic" in page
    assert f"keep **{results['axes']['variance_kept']:.0%}**" in page
    assert 'data-basis="axes"' in page and "no vector for “lo999”" in page
    assert "<b>0" not in listing and "&#60;b&#62;" in listing
    assert "porn" not in page + re.sub(r"<button.*?</button>", "", listing)
    assert "porn" in listing


@pytest.mark.parametrize(
    "vectors",
    [
        [[1, 0], [0, 1], [1, 1]],
        [[1, 1], [2, 2], [3, 3]],
        np.random.default_rng(0).normal(size=(150, 7)),
    ],
)
def test_embeddings_without_topics(tmp_path, vectors):
    texts, _ = rendered(tmp_path, numbered(vectors), "axes")
    assert "No axis has a topic" in texts["report/axes/index.md"]


def test_a_word_in_two_topics_is_found(tmp_path):
    plain = topical()
    both = plain.vectors[:60].mean(axis=0) + plain.vectors[60:120].mean(axis=0)
    embeddings = Embeddings("two", ["kalo", *plain.words], np.vstack([both, plain.vectors]))
    _, results = rendered(tmp_path, embeddings, "axes")
    (reading,) = results["axes"]["senses"]
    assert reading["word"] == "kalo" and len(reading["lights"]) == 2


def test_dead_dimensions_are_reported_and_break_nothing(tmp_path):
    plain = topical()
    dead = np.random.default_rng(0).normal(size=(len(plain), 3)) * [1e-33, 5e-9, 0] + [0, 0, 0.3]
    table = Embeddings("dead", plain.words, np.hstack([plain.vectors, dead], dtype=np.float32))
    np.savez(tmp_path / "dead.npz", words=table.words, vectors=table.vectors)
    concepts = [{"name": "ka", "words": plain.words[:60]}]
    _, results = rendered(tmp_path, table, embeddings="dead.npz", concepts=concepts)
    assert results["embeddings"]["constant_dimensions"] == [24, 25, 26]
    (concept,) = results["concepts"]["concepts"]
    assert concept["raw"]["strongest"] and all(c["pixel"] < 24 for c in concept["raw"]["strongest"])
    axes = cs.fit_axes(table.vectors)
    assert axes.unmixing.shape == (24, 27) and not axes.unmixing[:, 24:].any()


def test_a_word_says_whose_vector_it_shares(tmp_path, shadows):
    plain = topical()
    table = Embeddings("pruned", [*plain.words, "rare"], plain.vectors[[*range(len(plain)), 7]])
    texts, _ = rendered(tmp_path, table, "axes", axes={"words": ["rare", "ka7"]})
    assert texts["report/axes/index.md"].count("shares its vector") == 1
    assert "“rare” shares its vector with “ka7”" in unescape(texts["report/axes/index.md"])
    printed = shadows("word", "rare", "ka7", "--embeddings", "words.vec").stdout
    assert printed.startswith("rare (shares its vector with ka7)\n") and "\nka7\n" in printed
    pruned = Embeddings("rows", ["a", "b", "c"], np.eye(2, dtype="f"), np.array([1, 0, 1]))
    assert [pruned.shares_with(word) for word in "abc"] == [None, None, "a"]
