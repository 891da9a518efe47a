from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.layout import random_layout
from conceptual_shadows.core.privacy import CommonWords
from conceptual_shadows.core.texts import Corpus, Sentence
from conceptual_shadows.features.mistakes import tally
from conceptual_shadows.features.mistakes.confusions import split_by_word
from conceptual_shadows.features.mistakes.entities import spans
from conceptual_shadows.features.mistakes.pages import _tokens_csv, matrix, without_texts
from conceptual_shadows.features.mistakes.study import study_mistakes
from conceptual_shadows.features.mistakes.tally import TokenRows, tally_corpus
from conceptual_shadows.features.overview.leads import choose_leads
from conceptual_shadows.render.site import Outcome
from mistakes.toy import ToyTagger, tagged

TOY = ToyTagger()
# In each line the tagger takes "to" for a noun, which has a tag that it lacks, and wN for a verb.
CORPUS = [tagged(f"the/DT dog/NN runs/VB to/TO w{n}/NN ./.") for n in range(40)]


def study(sentences, model=TOY, ner=False):
    counted = tally_corpus(sentences, model, 0, ner=ner)
    corpus = Corpus("toy", lambda words: sentences, own=True)
    canvas = random_layout(12, np.random.default_rng(0)), 1.0
    return study_mistakes(counted, corpus, model, canvas, confusions=6, examples=2, seed=0)


def test_a_planted_confusion_is_counted_and_explained():
    found = study(CORPUS)
    assert (found.tokens, found.mistakes, found.commonest_tag) == (240, 80, ("NN", 1 / 3))
    assert (found.sizes.exact, found.sizes.unknown_tags) == ([40, 0, 0], {"TO": 40})
    [confusion] = found.confusions
    assert (confusion.gold, confusion.predicted, confusion.recurring) == ("NN", "VB", [(1, 40)])
    assert (confusion.mistakes.mean[1], confusion.right_gold.mean[1]) == (-1, 2)
    assert [example.sentence for example in confusion.examples] == [s.text for s in CORPUS[:2]]


def test_the_held_out_test_counts_what_it_mends_and_what_it_breaks():
    test = study(CORPUS + [tagged("runs/VB")] * 10).confusions[0].test
    assert (test.dimensions, test.learned_on) == ([1], 20)
    assert (test.mended.changed, test.mended.tokens) == (20, 20)
    assert (test.broken.changed, test.broken.tokens) == (50, 50)
    assert test.mended.by_chance < 5
    assert test.net == 40 - 50
    assert study(CORPUS[:9]).confusions[0].test is None


words = st.sampled_from(["the", "dog", "to", "salt", "runs", "."])
tokens = st.tuples(words, st.sampled_from(["DT", "NN", "VB", None]))


@given(st.lists(st.lists(tokens, min_size=1, max_size=6), min_size=1, max_size=20))
def test_chunks_add_up(drawn):
    corpus = [Sentence([w for w, _ in s], [True] * len(s), [t for _, t in s]) for s in drawn]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "SAMPLE_SIZES", (3, 3))
        patch.setattr(tally, "LEAST_CONFIDENT", 4)
        whole, in_chunks = (tally_corpus(corpus, TOY, 0, size) for size in (10**6, 1))
    predicted = [TOY.head.labels[k] for k in TOY.head.logits(TOY.vectors(corpus)).argmax(axis=1)]
    gold = [tag for sentence in corpus for tag in sentence.tags]
    assert in_chunks.pairs.counts == Counter(zip(gold, predicted, strict=True))
    assert np.array_equal(in_chunks.pairs.samples, whole.pairs.samples)
    assert (in_chunks.pairs.words, in_chunks.traits) == (whole.pairs.words, whole.traits)
    assert np.allclose(in_chunks.pairs.means, whole.pairs.means)
    for name in ("sentence", "position", "inversions"):
        assert getattr(sum(in_chunks.mistakes, TokenRows()), name) == getattr(*whole.mistakes, name)
    assert _tokens_csv(in_chunks.mistakes, "gold", True) == _tokens_csv(
        whole.mistakes, "gold", True
    )
    assert in_chunks.doubts.probability == pytest.approx(whole.doubts.probability)


def test_plain_text_gets_its_least_confident_tokens():
    found = study([TOY.tokenize("the dog runs."), TOY.tokenize("the salt runs.")])
    assert (found.tokens, found.mistakes, found.accuracy) == (8, None, None)
    assert found.least_confident.context[0] == "the ⟦salt⟧ runs."
    assert found.doubt_examples[0].token == "salt"


def test_the_matrix_pools_rare_tags_and_loses_no_mistake():
    cells = [(f"t{n}", f"t{n + 1}", 30 - n) for n in range(20)] + [("t0", "t0", 99), ("x", "x", 7)]
    table = matrix(cells)
    assert table.others
    assert sum(map(sum, table.rows)) == sum(30 - n for n in range(20)) + 99 * ("t0" in table.tags)


@given(st.lists(st.sampled_from("abcdefg"), min_size=1))
def test_no_word_is_in_both_halves(drawn):
    first, found = split_by_word(drawn), np.array(drawn)
    assert not set(found[first]) & set(found[~first])
    assert abs(2 * first.sum() - len(drawn)) <= max(Counter(drawn).values())


@pytest.mark.parametrize("copies", [20, 900])
def test_one_words_convention_stays_out_of_the_confusions(copies):
    found = study(CORPUS + [tagged("runs/NN")] * copies + [tagged("the/NN")] * 19)
    [convention] = found.conventions
    assert (convention.word, convention.kind, convention.tokens) == ("runs", "tagger", copies)
    assert found.mistakes == 80 + copies + 19
    first = found.confusions[0]
    assert (first.mistakes.count, first.set_aside, first.mistakes.mean[1]) == (40, copies, -1)
    assert found.mended.tokens == 20 and "runs" not in dict(first.words)
    assert without_texts(found, lambda: CommonWords([])).conventions[0].word == ""


def test_a_word_with_a_tag_of_its_own_that_the_tagger_splits():
    lines = [f"{before} so/VB dog/NN" for before in ("to/NN", "the/DT")]
    found = study(list(map(tagged, lines * 30)))
    assert [(c.word, c.kind, c.tokens) for c in found.conventions] == [("so", "corpus", 30)]


def test_a_tag_that_the_corpus_lacks_is_a_convention():
    found = study([tagged(f"dog/NN to/NN w{n}/NN") for n in range(20)])
    assert [(c.predicted, c.kind, c.tokens) for c in found.conventions] == [("VB", "tag", 20)]
    assert found.confusions == found.traits == []


def random_words(rng, count, power):
    forms = ("w{}x", "W{}x", "W{}X", "w-{}x", "{}")
    letters = str.maketrans("0123456789", "abcdefghij")
    numbers = rng.zipf(power, count) % 5000
    return [forms[n % 5].format(str(n).translate(letters) if n % 5 < 4 else n) for n in numbers]


@pytest.mark.parametrize("power", [1.05, 1.3, 2])
@pytest.mark.parametrize("count", [60, 3000])
def test_mistakes_at_random_have_no_trait_and_no_convention(count, power):
    rng = np.random.default_rng(0)
    # After "to" the tagger says VB, and otherwise NN, whatever the word.
    before = rng.choice(["to/TO", "the/DT"], count, p=[0.3, 0.7])
    lines = [
        f"{b} {w}/NN runs/VB" for b, w in zip(before, random_words(rng, count, power), strict=True)
    ]
    found = study(list(map(tagged, lines)))
    assert found.mistakes and found.conventions == []
    assert not any(trait.marked for trait in found.confusions[0].traits)


@pytest.mark.parametrize("seed", range(6))
def test_mistakes_against_random_tags_do_not_lead_the_home_page(seed):
    """Inverting a telling pixel changes any tag, so it mends as many as it breaks."""
    rng, model = np.random.default_rng(seed), ToyTagger()
    model.head = LinearHead(rng.normal(size=(2, 60)) * 0.8 ** np.arange(60), None, ["A", "B"])
    table = {f"w{n}": row for n, row in enumerate(rng.normal(size=(600, 60)))}
    model.vectors = lambda texts: np.reshape([table[s.words[0]] for s in texts], (-1, 60))
    found = study([tagged(f"{word}/{rng.choice(['A', 'B'])}") for word in table], model)
    assert found.mended.tokens > 100 and choose_leads([Outcome("errors", "", found)]) == []


@pytest.mark.parametrize("count", [8, 400])
def test_a_planted_trait_is_found(count):
    wrong = [tagged(f"to/NN w-{n}/NN runs/VB") for n in range(count)]
    found = study(wrong + [tagged(f"the/DT w{n}/NN runs/VB") for n in range(count)])
    [trait] = [trait for trait in found.traits if trait.marked and trait.name == "hyphen"]
    assert (trait.mistakes, trait.among, trait.control) == (count, count, 0)
    assert found.traits[0] == trait == found.confusions[0].traits[0]


@pytest.mark.parametrize(
    "tags", ["B-A I-A B-A O B-C", "I-A I-A B-A O I-C", "B-A E-A S-A O S-C", "B-A L-A U-A O U-C"]
)
def test_every_scheme_gives_the_same_entities(tags):
    assert spans(tags.split()) == {(0, 2, "A"), (2, 3, "A"), (4, 5, "C")}


def test_entities_are_scored_whole_and_iob1_is_a_convention():
    model = ToyTagger()  # "the" is outside, a noun starts a name, and a verb continues it
    model.head = LinearHead(TOY.head.weights, None, ["O", "B-PER", "I-PER", "B-LOC"])
    right, missed = "the/O dog/I-PER runs/I-PER", "the/B-PER ./B-LOC the/O ./O"
    found = study([tagged(right)] * 3 + [tagged(missed)] * 25, model, ner=True)
    overall = found.entities.overall
    assert (overall.gold, overall.predicted, overall.right) == (53, 53, 28)
    assert found.entities.types["PER"].f1 == pytest.approx(2 * 3 / (28 + 3))
    assert [(c.gold, c.kind, c.tokens) for c in found.conventions] == [("I-PER", "scheme", 3)]
