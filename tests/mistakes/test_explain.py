from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import conceptual_shadows as cs
from conceptual_shadows.core.texts import Corpus
from conceptual_shadows.features.cases.study import by_word, paper_questions, work_cases
from conceptual_shadows.features.cases.terminal import as_text
from conceptual_shadows.features.mistakes.worked import ask, work_through
from mistakes.toy import ToyTagger, tagged

TOY = ToyTagger()
COMPOSITE = ["Case=Nom|POS=NOUN", "Case=Acc|POS=NOUN", "POS=VERB", "Case=Acc|POS=PRON"]


def explain(text, word, expect, corpus=(), position=None):
    corpora = [Corpus("toy", lambda words: corpus)]
    return work_through([ask(TOY, text, word, position, expect)], TOY, corpora, seed=0)[0]


@given(st.integers(0, 10**6), st.sampled_from(["NOUN", "verb", "Case=Acc|POS=NOUN"]))
def test_shares_add_up_to_the_margin_against_the_best_label(seed, tag):
    rng = np.random.default_rng(seed)
    weights, bias, vector = rng.normal(size=(4, 9)), rng.normal(size=4), rng.normal(size=9)
    found = cs.explain(vector, cs.LinearHead(weights, bias, COMPOSITE), tag)
    logits = weights @ vector + bias
    right = np.array([tag.upper() in label.upper() for label in COMPOSITE])
    assert found.margin == pytest.approx(logits[~right].max() - logits[right].max())
    assert found.shares.sum() + found.bias_share == pytest.approx(found.margin)
    assert found.right == (found.margin < 0) == (found.inversions == [])
    assert found.probability == pytest.approx(np.exp(logits).max() / np.exp(logits).sum())


def test_rows_of_an_array_are_explained_like_single_vectors():
    vectors = TOY.vectors([tagged("the/DT dog/NN runs/VB")])
    found = cs.explain(vectors, TOY.head, ["DT", "VB", "NN"])
    assert [each.inversions for each in found] == [[], [1], [1]]
    assert cs.explain(vectors[:0], TOY.head, "NN") == []
    with pytest.raises(cs.ShadowsError, match="one for each row"):
        cs.explain(vectors, TOY.head, ["DT"])


def test_the_planted_context_word_is_found():
    found = explain("the dog wants to salt the pan", "salt", "NN")
    assert (found.predicted, found.inversions, found.repaired_label) == ("VB", [1], "NN")
    [culprit] = found.context.strongest(9)
    assert (culprit.word, culprit.position, culprit.values, culprit.right) == ("to", 4, [1], True)
    assert culprit.pixel_change == pytest.approx(-8)


def test_a_contrast_needs_the_gold_tag_and_the_tagger_to_agree():
    unfit = [tagged("the/DT salt/VB"), tagged("to/NN salt/NN")]
    assert explain("to salt", "salt", "NN", unfit).contrast is None
    contrast = explain("to salt", "salt", "NN", [*unfit, tagged("dog/NN Salt/NN")]).contrast
    assert (contrast.quote.text, contrast.gold, contrast.pixels) == ("dog Salt", True, [1])


def test_a_contrast_from_plain_text_is_marked_as_unconfirmed():
    found = explain("to salt", "salt", "NN", [TOY.tokenize("to salt the salt")])
    assert found.contrast.quote.before == "to salt the "
    assert "no gold tag confirms it" in as_text(found)


def test_a_word_that_occurs_twice_is_chosen_by_position():
    assert explain("salt to salt", "salt", "NN", position=3).predicted == "VB"
    assert explain("salt to salt", None, "NN", position=1).predicted == "NN"
    assert explain("Salt to salt", "Salt", "NN").position == 1


@pytest.mark.parametrize(
    ("word", "position", "tag", "message"),
    [
        ("salt", None, "NN", "occurs 2 times.*1 or 3"),
        ("salt", 2, "NN", "is not token 2"),
        (None, 4, "NN", "no token at position 4"),
        ("pepper", None, "NN", "1 'salt', 2 'to', 3 'salt'"),
        (None, None, "NN", "Name the token"),
        ("to", None, "NOUN", r"no tag 'NOUN'.*\. DT NN VB"),
    ],
)
def test_wrong_questions_say_what_would_be_right(word, position, tag, message):
    with pytest.raises(cs.ShadowsError, match=message):
        explain("salt to salt", word, tag, position=position)


def test_control_characters_do_not_reach_the_terminal():
    corpus = [tagged("\x1b[2J/NN salt/NN")]
    assert "\\x1b[2J" in as_text(explain("to salt", "salt", "NN", corpus))


def test_the_papers_cases_that_do_not_suit_are_left_out():
    nouns_only = ToyTagger()
    nouns_only.head = cs.LinearHead(TOY.head.weights, None, ["DT", "NN", "V", "."])
    questions, left_out = paper_questions(nouns_only, english=True)
    assert (list(questions), left_out) == ([1, 2], {"VB": [3, 4, 5]})
    assert paper_questions(TOY, english=False) == ({}, {"": [1, 2, 3, 4, 5]})


def test_cases_are_grouped_by_word_and_masked_by_their_tags():
    cases = work_cases(paper_questions(TOY, english=True)[0], TOY, [], seed=0)
    shadows = {tag: SimpleNamespace(tag=tag, mask=np.eye(12)[1]) for tag in ("NN", "DT")}
    garlic, heat = by_word(cases, SimpleNamespace(find=shadows.get))
    assert (garlic.numbers, heat.numbers) == ([1, 2, 3], [4, 5])
    assert [prototype.tag for prototype in garlic.prototypes] == ["NN"]
    assert np.flatnonzero(garlic.mask).tolist() == [1] == np.flatnonzero(cases[0].kept).tolist()
