from itertools import combinations, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows import LinearHead
from conceptual_shadows.core.texts import Sentence, in_batches, up_to
from conceptual_shadows.core.threads import alongside
from conceptual_shadows.features.overview.leads import choose_leads
from conceptual_shadows.features.pos.prototypes import TaggedText, concentration, summarise
from conceptual_shadows.features.pos.study import study_pos
from conceptual_shadows.features.pos.tally import TagTally, tagged_words, typicality
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.readers.nltk_corpora import as_printed, read_brown
from conceptual_shadows.render.data_files import plain
from conceptual_shadows.render.site import Outcome
from pos.plain import log_odds, random_head, survivors

SOURCE = TaggedText("made-up", False, "en", "xpos", None, None, False)
RAW = SimpleNamespace(scale=1.0)
RNG = np.random.default_rng(0)
HEAD = random_head(RNG, 5, 8, 3)
VECTORS = RNG.normal(size=(300, 8)).astype(np.float32)
WORDS = RNG.choice(["a", "b", "c", "d", ",", "--"], 300).tolist()


def tally_of(cuts=(), head=HEAD):
    tally = TagTally(head)
    for start, stop in pairwise([0, *sorted(cuts), len(WORDS)]):
        tally.add(WORDS[start:stop], VECTORS[start:stop])
    return tally


def test_prototypes_equal_a_plain_count():
    found = summarise(tally_of(), SOURCE, 0)
    counted = VECTORS[[word.isalpha() for word in WORDS]]
    sure = counted[HEAD.probabilities(counted).max(axis=1) > 0.99]
    labels, kept = HEAD.logits(sure).argmax(axis=1), np.array([survivors(v, HEAD) for v in sure])
    assert (found.tokens_read, found.tokens) == (300, len(counted))
    assert found.confident_tokens == len(sure) > 50
    assert found.survivor_counts.tolist() == np.bincount(kept.sum(axis=1)).tolist()
    assert found.map.rms == pytest.approx(np.sqrt(np.square(counted).mean(axis=0)))
    assert {shadow.tag for shadow in found.tags} == {HEAD.labels[label] for label in labels}
    for shadow in found.tags:
        own = labels == HEAD.labels.index(shadow.tag)
        assert shadow.mask == pytest.approx(kept[own].mean(axis=0))
        assert shadow.prototype == pytest.approx((sure * kept)[own].mean(axis=0), abs=1e-6)
    rises = np.array(
        [
            log_odds(v * (1 - np.eye(8)), HEAD, label) > log_odds(v, HEAD, label)
            for v, label in zip(sure, labels, strict=True)
        ]
    )
    assert found.first_removal_raises == pytest.approx(rises.any(axis=1).mean())
    rows = np.arange(len(sure))
    assert found.arbitrary_removal_raises == pytest.approx(rises[rows, rows % 8].mean())


@given(st.lists(st.integers(0, 300), max_size=6))
def test_chunks_add_up(cuts):
    def outcome(tally):
        summary, words = tally.moments(), tagged_words(tally)
        counts = tally.tokens, tally.survivals, tally.sizes, tally.rises
        sums = summary.mean, summary.covariance, words.totals(np.ones(5, bool), list("abcd"))
        return plain([counts, sums, tally.words, tally.specimens])

    assert outcome(tally_of(cuts)) == outcome(tally_of())


def test_particles_are_left_out_only_under_penn_tags():
    penn = LinearHead(HEAD.weights, HEAD.bias, ["TO", "POS", "RP", "NN", "VB"])
    other = LinearHead(HEAD.weights, HEAD.bias, ["TO", "POS", "X", "NN", "VB"])
    assert tally_of(head=penn).tokens.tolist() == [0, 0, 0, *tally_of().tokens[3:]]
    assert tally_of(head=other).tokens.all()


def test_a_part_of_speech_pools_its_labels():
    labels = ["POS=VERB", "POS=X", "POS=ADJ", "Case=Acc|POS=NOUN", "Case=Nom|POS=NOUN"]
    found = summarise(tally_of(head=LinearHead(HEAD.weights, HEAD.bias, labels)), SOURCE, 0)
    first, second, pooled = map(found.find, [*labels[3:], "NOUN"])
    assert pooled.tokens == first.tokens + second.tokens
    total = first.prototype * first.tokens + second.prototype * second.tokens
    assert pooled.prototype == pytest.approx(total / pooled.tokens)


@given(st.integers(0, 1000), st.integers(2, 12))
def test_concentration_is_the_overlap_of_two_tokens(seed, tokens):
    kept = np.random.default_rng(seed).random((tokens, 6)) < 0.4
    kept[0, 0] = True
    pairs = list(combinations(kept, 2))
    overlap = sum(2 * (a & b).sum() for a, b in pairs) / sum(a.sum() + b.sum() for a, b in pairs)
    assert concentration(kept.sum(axis=0), tokens) == pytest.approx(overlap)


@pytest.mark.parametrize(("labels", "width"), [(2, 96), (17, 96), (50, 96), (9, 300)])
def test_a_random_tagger_does_not_lead_the_home_page(labels, width):
    """Its tokens too keep the pixels that their tag weighs most, so they share some."""
    rng = np.random.default_rng(0)
    tally = TagTally(random_head(rng, labels, width))
    tally.add(["word"] * 3000, rng.normal(size=(3000, width)).astype(np.float32))
    found = summarise(tally, SOURCE, 0)
    study = study_pos(found, "random", None, RegisterStudy(None, True, 0, 0, []), RAW, None)
    assert study.confident_tokens > 500 and choose_leads([Outcome("pos", "", study)]) == []


def test_the_word_on_another_dimension_is_least_typical():
    tally = TagTally(LinearHead([[1, 1, 0], [0, 0, 1]], [0, 1], ["N", "V"]))
    for word, tokens, vector in [
        ("usual", 30, (9, 0, 0)),
        ("odd", 5, (0, 9, 0)),
        ("rare", 4, (0, 9, 0)),
    ]:
        tally.add([word] * tokens, np.array([vector] * tokens, np.float32))
    ranked = typicality("N", np.array([True, False]), tagged_words(tally))
    assert ranked.ranking["word"] == ["usual", "odd"]
    assert ranked.least[0].cosine == pytest.approx(9 / np.hypot(30, 9))


def test_streams_read_no_further_than_they_must():
    sentences = iter([Sentence(["w"] * n, [True] * n) for n in (2, 0, 2, 3, 1)])
    assert [len(batch) for batch in in_batches(up_to(sentences, 5), 4)] == [2, 1]
    assert len(list(sentences)) == 1


def test_a_failure_in_the_background_is_not_lost():
    with pytest.raises(ZeroDivisionError):
        alongside(lambda n: 1 / n, [1, 2, 0])


def test_brown_ends_with_a_whole_sentence(tmp_path):
    (tmp_path / "ca01").write_text("\n\tA/at 1/2/cd ./.\n\n``/`` No/rb ''/'' ?/. ?/.\n")
    (tmp_path / "README").write_text("Not part of the text")
    assert list(read_brown(tmp_path, 19)) == ["A 1/2 ."]
    assert [as_printed(text).text for text in read_brown(tmp_path, 20)] == ["A 1/2.", '"No"?']
