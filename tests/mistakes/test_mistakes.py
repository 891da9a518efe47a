from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.core.layout import random_layout
from conceptual_shadows.core.texts import Corpus, Sentence
from conceptual_shadows.features.mistakes import tally
from conceptual_shadows.features.mistakes import tally as pairs
from conceptual_shadows.features.mistakes.pages import _tokens_csv, matrix
from conceptual_shadows.features.mistakes.study import study_mistakes
from conceptual_shadows.features.mistakes.tally import TokenRows, tally_corpus
from mistakes.toy import ToyTagger, tagged

TOY = ToyTagger()
# In each line the tagger takes "to" for a noun, which has a tag that it lacks, and wN for a verb.
CORPUS = [tagged(f"the/DT dog/NN runs/VB to/TO w{n}/NN ./.") for n in range(40)]


def study(sentences):
    counted, corpus = tally_corpus(sentences, TOY, 0), Corpus("toy", lambda words: sentences)
    canvas = random_layout(12, np.random.default_rng(0)), 1.0
    return study_mistakes(
        counted, corpus, TOY, canvas, own_corpus=True, confusions=6, examples=2, seed=0
    )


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
        patch.setattr(pairs, "SAMPLE_SIZES", (3, 3))
        patch.setattr(tally, "LEAST_CONFIDENT", 4)
        whole, in_chunks = (tally_corpus(corpus, TOY, 0, size) for size in (10**6, 1))
    predicted = [TOY.head.labels[k] for k in TOY.head.logits(TOY.vectors(corpus)).argmax(axis=1)]
    gold = [tag for sentence in corpus for tag in sentence.tags]
    assert in_chunks.pairs.counts == Counter(zip(gold, predicted, strict=True))
    assert np.array_equal(in_chunks.pairs.samples, whole.pairs.samples)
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
