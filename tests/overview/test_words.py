from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows import ShadowsError
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import example_words
from conceptual_shadows.core.lexicon import Lexicon
from conceptual_shadows.core.neighbours import coherence, unit_rows
from conceptual_shadows.core.rankings import top_words
from conceptual_shadows.features.overview.health import average_cosine, check_health
from conceptual_shadows.features.overview.selection import choose_words
from made_up import numbered, planted, vocabulary_of


def test_health_counts_each_kind_of_row():
    table = np.array([[1, 2, 5], [0, -0.0, 0], [1, 2, 5], [2, 1, 5], [-1, -2, 5]], np.float32)
    embeddings = Embeddings("x", list("abcdef"), table, rows=np.array([0, 1, 2, 3, 4, 3]))
    vocabulary = vocabulary_of(embeddings)
    assert (vocabulary.labels, vocabulary.aliases) == (["a", "d", "e"], {"c": 0, "f": 1})
    facts = check_health(embeddings, vocabulary)
    assert (facts.zero_rows, facts.duplicate_rows, facts.shared_rows) == (1, 1, 1)
    assert facts.constant_dimensions == [2]


def test_rows_that_differ_only_in_signs_are_distinct():
    signs = [[1 if n >> bit & 1 else -1 for bit in range(7)] for n in range(128)]
    assert len(vocabulary_of(numbered(signs)).labels) == 128


@given(st.integers(0, 99))
def test_average_cosine_and_coherence_match_all_pairs(seed):
    vectors = np.random.default_rng(seed).normal(0.5, 1, (12, 5)).astype(np.float32)
    products = np.array([a * b for a, b in combinations(unit_rows(vectors), 2)])
    found = average_cosine(vectors, [1, 3])
    assert found.total == pytest.approx(products.sum(axis=1).mean(), abs=1e-5)
    assert found.from_outliers == pytest.approx(products[:, [1, 3]].sum(axis=1).mean(), abs=1e-5)
    assert coherence(vectors, np.arange(12)[None])[0] == pytest.approx(found.total, abs=1e-5)


@pytest.mark.parametrize(("known", "source"), [(1500, "wordnet"), (300, "model")])
def test_wordnet_is_used_only_where_it_covers_the_model(known, source):
    words = ["".join(chr(97 + int(digit)) for digit in str(n)) for n in range(2000)]
    table = np.random.default_rng(0).normal(size=(2000, 3)).astype(np.float32)
    chosen = choose_words(Embeddings("x", words, table), lambda: set(words[:known]))
    assert (chosen.selection.source, len(chosen.labels)) == (
        source,
        known if source == "wordnet" else 2000,
    )


def test_a_word_list_forgives_case_and_reports_what_is_missing():
    chosen = vocabulary_of(planted(), listed=["Word1", "word2", "word3", "absent"])
    assert (chosen.labels, chosen.selection.missing) == (["word1", "word2", "word3"], ["absent"])
    with pytest.raises(ShadowsError, match="among the listed words"):
        vocabulary_of(planted(), listed=["absent"])


def test_the_limit_keeps_the_first_words():
    table = numbered(planted().vectors)  # the planted words are alphabetical, and so are sampled
    chosen = vocabulary_of(table, max_words=10)
    assert chosen.selection.capped and chosen.labels == table.words[:10]


def test_an_unknown_word_names_near_spellings():
    with pytest.raises(ShadowsError, match="Did you mean 'adequate'"):
        planted()["adequat"]


def test_missing_examples_get_distinct_stand_ins():
    words = example_words(vocabulary_of(planted()), ["adequate", "absent", "gone"])
    assert words[0] == "adequate" and len(set(words) & set(planted().words)) == 3


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("decentralise", "decentralize", True),
        ("colour", "color", True),
        ("policy-making", "policymaking", True),
        ("kisser", "ass-kisser", True),
        ("adequacy", "adequate", True),
        ("cat", "cart", False),
        ("25th", "26th", False),
        ("word10", "word11", False),
        ("10000", "100000", False),
        ("international", "internet", False),
    ],
)
def test_near_duplicates(first, second, same):
    assert Lexicon.near_duplicates(first, second) == Lexicon.near_duplicates(second, first) == same


def test_a_ranking_folds_variants_into_the_stronger_word():
    embeddings = Embeddings("x", ["color", "cat", "colour", "dog"], np.eye(4, dtype=np.float32))
    ranked = top_words(vocabulary_of(embeddings), np.array([3.0, 2, 4, 1]), 2)
    assert [(entry.word, entry.variants) for entry in ranked] == [
        ("colour", ["color"]),
        ("cat", []),
    ]


def test_an_alphabetical_vocabulary_is_sampled_evenly_at_the_limit():
    words = [a + b + c for a in "abcdefghij" for b in "abcdefghij" for c in "abcdefghij"]
    table = np.random.default_rng(0).normal(size=(2000, 4)).astype(np.float32)
    table[1] = table[0]

    def chosen(words):
        return choose_words(Embeddings("x", words, table[: len(words)]), set, max_words=100)

    both_cases = chosen(words + [word.capitalize() for word in words])
    assert {word[0] for word in both_cases.labels} == set("abcdefghijABCDEFGHIJ")
    assert (len(both_cases), both_cases.aliases) == (100, {"aab": 0})
    assert both_cases.selection.sampled and both_cases.selection.capped
    by_count = [word for count in range(40) for word in words[count::40]]  # ties are in order
    assert chosen(by_count).labels == by_count[:1] + by_count[2:101]
