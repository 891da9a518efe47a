"""Cutting texts into words, and dealing them into parts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.features.convolution.dataset import fit_scale
from conceptual_shadows.features.convolution.dreams import reworded
from conceptual_shadows.features.convolution.tokens import UNKNOWN, encode, tokenize
from conceptual_shadows.readers.nltk_corpora import graded_sentences
from conceptual_shadows.readers.scored_texts import scored_lists
from convolution.planted import embedding, ordered_texts, prepared

KNOWN = embedding(
    words=[
        "is",
        "n't",
        "it's",
        "well-made",
        "good",
        "!",
        "-",
        "3.5",
        "हिंदी",
        "café",
        "电影",
        "很",
        "好看",
    ]
)


def dataset_of(texts, scores, table=None, seed=0):
    return prepared(scored_lists(texts, scores, None), table or embedding(), seed)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Good!", "Good !"),
        ("isn’t it's", "is n’t it's"),
        ("well-made good-good", "well-made good - good"),
        ("3.5<br />good", "3.5 good"),
        ("हिंदी cafe\u0301", "हिंदी café"),
        ("电影很好看", "电影 很 好看"),
    ],
)
def test_texts_are_cut_into_known_words(text, words):
    assert tokenize(text, KNOWN).words == words.split()
    assert UNKNOWN not in encode([text], KNOWN).positions


@given(st.text("isn't’ -_.3好看电影!\n\0", max_size=30))
def test_cutting_loses_nothing(text):
    sentence, encoded = tokenize(text, KNOWN), encode([text], KNOWN)
    assert sentence.text == " ".join(text.split())
    assert [encoded.words[token] for token in encoded.tokens] == sentence.words


def test_shuffling_keeps_each_texts_words():
    texts = encode(["", *ordered_texts(20)[0]], embedding())
    shuffled = texts.shuffled(np.random.default_rng(0))
    assert not np.array_equal(shuffled.tokens, texts.tokens)
    for row in np.arange(21)[:, None]:
        assert sorted(shuffled.select(row).tokens) == sorted(texts.select(row).tokens)


@given(st.integers(0, 1000))
def test_repeats_never_straddle_the_split(seed):
    texts, labels = ordered_texts(60)
    copies = [f" {text.upper()} !" for text in texts]
    dataset = dataset_of(texts + copies, [*labels, *labels], seed=seed)
    assert np.array_equal(dataset.folds[:60], dataset.folds[60:]) and dataset.summary.repeats == 60
    parts = dataset.split()
    assert [len(part.texts) for part in parts] == [96, 12, 12]
    assert [part.targets.mean() for part in parts] == [0.5, 0.5, 0.5]


@given(st.lists(st.integers(-5, 5000), min_size=3, unique=True))
def test_scores_survive_rescaling(scores):
    data = scored_lists(["text"] * len(scores), scores, None)
    scale = fit_scale(data)
    unit = scale.to_unit(data.scores)
    assert (unit.min(), unit.max()) == pytest.approx((0, 1))
    assert scale.from_unit(unit) == pytest.approx(scores, abs=1e-6)


def test_unusable_data_is_refused_with_its_cause():
    texts, labels = ordered_texts(100)
    with pytest.raises(ShadowsError, match=r"too few rows.*10 different"):
        dataset_of(texts[:10] * 10, labels)
    with pytest.raises(ShadowsError, match="constant: every text has '4'"):
        dataset_of(texts, [4] * 100)
    with pytest.raises(ShadowsError, match="100 texts and 99 scores"):
        dataset_of(texts, labels[1:])


def test_poor_coverage_skips_a_built_in_corpus_and_stops_for_a_users():
    data = scored_lists(*ordered_texts(100), None)
    with pytest.raises(ShadowsError, match=r"covers too little.*0% of the words.*'red'") as error:
        prepared(data, KNOWN)
    assert not isinstance(error.value, NotApplicableError)
    with pytest.raises(NotApplicableError, match="covers too little"):
        prepared(replace(data, corpus="sentence_polarity"), KNOWN)
    with pytest.raises(NotApplicableError, match="language 'de'"):
        prepared(replace(data, corpus="sentence_polarity"), replace(KNOWN, language="de"))


def test_a_review_sentence_gets_the_mean_of_its_opinions():
    lines = ["[t]title", "##plain", "zoom[+3], menu[-2][u]##mixed [+1]", "size{-1]## small"]
    assert graded_sentences(lines) == [("mixed [+1]", 0.5), ("small", -1)]


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("cinema|'s| |good|.", "cinema|bad|good|.", "cinema bad good."),
        ("is|n't| |good|.", "awful|n't|dull|.", "awful n't dull."),
        ("cinema|'|s| |good", "cinema|'|bad|good", "cinema' bad good"),
        ("cinema|'s| |'|well|-|made|'", "cinema|'s|'|ill|-|made|'", "cinema's 'ill-made'"),
    ],
)
def test_a_dreamt_word_is_never_glued_to_another(old, new, text):
    parts = old.split("|")
    spaces = [after == " " for part, after in pairwise([*parts, " "]) if part != " "]
    sentence = Sentence([part for part in parts if part != " "], spaces)
    assert reworded(sentence, new.split("|")).text == text
