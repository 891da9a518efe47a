"""The paper's vectors, against values measured independently."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.claims import stages as claims
from conceptual_shadows.features.dimensions import stages as dimensions
from conceptual_shadows.features.layout import stages as layout
from conceptual_shadows.features.overview import stages as inputs
from conceptual_shadows.features.overview.health import check_health as health
from conceptual_shadows.features.register import stages as register
from conceptual_shadows.features.register.study import study_register
from conceptual_shadows.features.register.words import FORMAL, INFORMAL
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from made_up import vocabulary_of

pytestmark = pytest.mark.real


def test_words_and_outliers(real_run):
    facts = real_run.get(inputs.study)
    assert (facts.is_paper, facts.words, facts.source_size) == (True, 55_310, 147_306)
    assert facts.outliers == [105, 9, 17, 140, 86]
    assert facts.rms[facts.outliers] == pytest.approx([1.62, 1.15, 1.02, 0.88, 0.81], abs=0.006)


def test_the_layout_beats_its_controls(real_run):
    found = real_run.get(layout.dimension_map)
    assert found.scores.used >= 0.1 and found.layout.touching(105, 140)
    assert found.scores.random == pytest.approx(0.04, abs=0.004)
    assert found.scores.paper < 0.045
    assert found.scores.ceiling == pytest.approx(0.147, abs=0.001)


def test_register(real_run):
    study = real_run.get(register.study)
    details = study.details
    assert study.pair == [105, 140]
    assert [w.word for w in details.ends.high[:3]] == ["adjudicative", "adequacy", "noncompliance"]
    together = details.together
    assert (together.both, together.by_chance) == pytest.approx((0.008, 0.048), abs=0.001)
    swaps = {swap.word: (swap.swapped[0], swap.unswapped) for swap in details.swaps}
    assert swaps["sufficient"] == ("enough", "adequate")
    assert swaps["occur"] == ("happen", "occurrence")
    assert swaps["corrosion"] == ("rust", "rust")


def test_r_agrees_with_human_ratings(real_run, shared):
    vocabulary = real_run.get(inputs.embeddings)
    lines = (shared / "data/formality-ratings.tsv").read_text().splitlines()
    rated = [(float(s), w) for s, w, _ in (line.split("\t") for line in lines) if w in vocabulary]
    scores = real_run.get(register.study).score(np.stack([vocabulary[w] for _, w in rated]))
    assert spearmanr(scores, [s for s, _ in rated])[0] == pytest.approx(0.674, abs=0.01)


def test_9_plus_17_is_discovered(real_run):
    study = real_run.get(dimensions.study)
    assert ([9, 17], [1, 1]) in [(tie.dimensions, tie.signs) for tie in study.ties]
    assert study.themes.random == pytest.approx(0.09, abs=0.01)
    assert study.themes.random < study.themes.ordinary < 0.19 < study.themes.outliers


@pytest.fixture(scope="module")
def glove(real_run):
    table = real_run.get(inputs.embeddings)
    words = list(dict.fromkeys([*real_run.get(inputs.items).labels, *FORMAL, *INFORMAL]))
    return words, np.stack([table[word] for word in words])


def findings(words, vectors):
    embeddings = Embeddings("changed", words, vectors.astype(np.float32), language="en")
    vocabulary = vocabulary_of(embeddings)
    vocabulary = replace(vocabulary, lexicon=replace(vocabulary.lexicon, english=True))
    study = study_register(embeddings, vocabulary, None, None, None, 0)
    return health(embeddings, vocabulary), study


@pytest.mark.parametrize("flipped", [[105, 9], [140, 86, 3]])
def test_shuffled_and_flipped_columns_are_found_at_their_new_places(glove, flipped):
    words, vectors = glove
    order = np.random.default_rng(0).permutation(300)
    facts, study = findings(
        words, (vectors * np.where(np.isin(range(300), flipped), -1, 1))[:, order]
    )
    assert not facts.is_paper
    assert order[facts.outliers].tolist() == [105, 9, 17, 140, 86]
    assert order[study.pair].tolist() == [105, 140]
    assert study.details.ends.high[0].word == "adjudicative"
    assert {swap.word: swap.swapped[0] for swap in study.details.swaps}["sufficient"] == "enough"


def test_noise_under_the_same_words_has_neither(glove):
    words, vectors = glove
    facts, study = findings(words, np.random.default_rng(0).normal(size=vectors.shape))
    assert (facts.outliers, study.pair) == ([], None) and study.test


def test_a_pruned_table_counts_shared_rows_once():
    facts = Run(Settings(embeddings="en_core_web_md")).get(inputs.study)
    assert (facts.is_paper, facts.candidates, facts.words) == (False, 55_310, 5_485)


def test_claims_and_register_give_the_same_numbers(real_run):
    ours = {claim.id: claim.ours for claim in real_run.get(claims.study)}
    found = real_run.get(register.study)
    assert ours["register-pair"]["informal"] == pytest.approx(found.informal_shadow[[105, 140]])
    assert ours["register-pair"]["formal"] == pytest.approx(found.formal_shadow[[105, 140]])
    assert ours["r-ranks-register"]["auc"] == found.test.held_out_auc
    assert ours["never-together"]["both"] == found.details.together.both


def test_the_verdicts_on_the_papers_claims(real_run):
    found = {claim.id: claim for claim in real_run.get(claims.study)}
    assert len(found) == 21
    expected = {
        "reproduced": "outliers register-pair r-ranks-register zero-vector right-sentences",
        "partly": "wordnet-words never-together catholic-to-service swap dt-and-nn garlic heat",
        "differs": "never-positive",
    }
    for verdict, names in expected.items():
        assert {found[name].verdict for name in names.split()} == {verdict}
    assert found["swap"].checks == [False, True, False, False, True]
    assert found["one-to-one"].ours["neurons"] >= 297
