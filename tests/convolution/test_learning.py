"""What training finds in planted data, and how the model is read."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer

import conceptual_shadows as cs
from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.layout import from_places
from conceptual_shadows.features.convolution.comparison import _models, paired_gain, tfidf
from conceptual_shadows.features.convolution.reading import describe_kernels
from conceptual_shadows.features.convolution.tokens import encode
from conceptual_shadows.features.convolution.training import Recipe, known_words, train_model
from conceptual_shadows.readers.scored_texts import scored_lists
from convolution.planted import FILLERS, PHRASE, embedding, ordered_texts, prepared


def kernels_of(trained, **bases):
    table = trained.embeddings
    texts = encode(ordered_texts(300, seed=1)[0], table)
    lexicon = known_words(trained.model, table)
    return describe_kernels(trained.model.network, lexicon, texts, table, bases)


def test_only_a_wide_kernel_learns_order(trained):
    found = trained.compare()
    assert found.model.accuracy > 0.95
    assert found.width_one.accuracy == pytest.approx(0.5, abs=0.1)
    assert found.shuffled.accuracy < 0.6 and found.constant.accuracy == 0.5
    assert found.width_one.gain.verdict == found.shuffled.gain.verdict == "better"
    assert found.baseline.chosen.pairs


@pytest.mark.parametrize("seed", range(3))
def test_the_top_kernel_spells_the_planted_phrase(seed):
    texts, labels = ordered_texts(seed=seed)
    trained = cs.train_cnn(texts, labels, embeddings=embedding(seed=seed), kernels=64, seed=seed)
    kernels = kernels_of(trained)
    assert tuple(column[0].word for column in kernels[0].columns) == PHRASE
    assert kernels[0].phrases[0].word == " ".join(PHRASE)
    assert kernels[0].weight > 0 > kernels[-1].weight
    assert sum(kernel.influence for kernel in kernels) == pytest.approx(1, abs=1e-4)
    shares = {span.text: span.share for span in trained.explain("w1 w2 red fox jumps w3").spans}
    assert shares[" ".join(PHRASE)] > 1


def test_a_column_meets_a_word_alike_in_both_bases(trained):
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(24, 24)))[0]
    raw = Basis("raw", from_places((4, 6), np.arange(24)), 1.0)
    axes = replace(raw, rotation=rotation, spread=np.linspace(0.2, 3, 24))
    shadows = kernels_of(trained, raw=raw, axes=axes)[0].shadows
    word = trained.embeddings["fox"]
    assert shadows["axes"] @ axes.transform(word) == pytest.approx(shadows["raw"] @ word, abs=1e-4)


@pytest.mark.parametrize("change", [1e-4, 1e4, np.r_[60, np.ones(23)]])
def test_the_embeddings_units_and_outliers_do_not_matter(change):
    table = embedding()
    table = replace(table, table=((table.table + 5) * change).astype(np.float32))
    model = cs.train_cnn(*ordered_texts(), embeddings=table, kernels=32, epochs=6)
    texts, labels = ordered_texts(300, seed=1)
    assert np.mean((model.score(texts) > 0.5) == labels) > 0.95


def test_the_model_follows_the_seed_and_never_the_test_labels():
    table = embedding()
    dataset = prepared(scored_lists(*ordered_texts(200), None), table)
    flipped = np.where(dataset.folds == 0, 1 - dataset.whole.targets, dataset.whole.targets)
    other = replace(dataset, whole=replace(dataset.whole, targets=flipped))
    first, second, reseeded = (
        train_model(data, table, Recipe(8, 3, 4), seed)
        for data, seed in [(dataset, 0), (other, 0), (dataset, 1)]
    )
    assert first.history == second.history != reseeded.history
    assert np.array_equal(first.network.kernels, second.network.kernels)


def test_training_on_noise_stops_early_at_its_best_epoch():
    texts, labels = ordered_texts(300)
    noise = np.random.default_rng(0).permutation(labels)
    history = cs.train_cnn(texts, noise, embeddings=embedding(), epochs=100).model.history
    assert len(history.validation_losses) == history.best_epoch + 3 < 100
    assert np.argmin(history.validation_losses) + 1 == history.best_epoch


def test_prices_come_back_in_their_own_units():
    texts, labels = ordered_texts(1000)
    rng = np.random.default_rng(0)
    dear = (labels == 1) & (np.arange(1000) % 4 == 1)
    texts = [f"{t} ," if d else t for t, d in zip(texts, dear, strict=True)]
    prices = np.where(dear, 2000, 20) * rng.uniform(0.5, 2, 1000)
    model = cs.train_cnn(texts, prices, embeddings=embedding(), kernels=32)
    scores = model.score(texts)
    assert model.scale.log_offset == 0
    assert 1000 < np.median(scores[dear]) < 4000 and 10 < np.median(scores[~dear]) < 40
    found = model.compare()
    assert found.constant.gain.verdict == "better" and found.model.correlation > 0.9
    assert found.baseline.chosen.method == "ridge"


@pytest.mark.parametrize("pairs", [False, True])
def test_tfidf_matches_scikit_learn(pairs):
    texts = [*ordered_texts(60)[0], "", "W1 w1 novel", "fox"]
    encoded = encode(texts, embedding())
    ours = tfidf([encoded.select(np.arange(40)), encoded.select(np.arange(40, 63))], pairs)

    def features(text):
        words = text.lower().split()
        return words + [f"{a} {b}" for a, b in zip(["^", *words], words, strict=False)] * pairs

    theirs = TfidfVectorizer(analyzer=features, sublinear_tf=True).fit(texts[:40])
    expected = theirs.transform(texts[40:]) @ theirs.transform(texts[:40]).T
    assert (ours[1] @ ours[0].T).toarray() == pytest.approx(expected.toarray(), abs=1e-5)


def test_the_interval_is_students_and_repeats_do_not_narrow_it():
    differences = np.random.default_rng(0).choice([-1.0, 0, 0, 1], 80)
    expected = tuple(stats.ttest_1samp(differences, 0).confidence_interval())
    for copies in (1, 5):
        gain = paired_gain(np.tile(differences, copies), np.tile(np.arange(80), copies))
        assert (gain.low, gain.high) == pytest.approx(expected)
    verdicts = [paired_gain(differences + d, np.arange(80)).verdict for d in (-1, 0, 1)]
    assert verdicts == ["worse", "level", "better"]


@pytest.mark.parametrize(("text", "toward"), [("w1 red fox jumps , w2", 0), ("w1 red w5 jumps", 1)])
def test_a_dream_changes_the_words_and_scores_them_honestly(trained, text, toward):
    dream = trained.dream(text, toward)
    first, last = dream.frames[0], dream.frames[-1]
    assert first.text == text and first.vector_score == first.word_score
    assert abs(last.word_score - toward) < min(0.3, abs(first.word_score - toward))
    for frame in dream.frames:
        assert frame.word_score == pytest.approx(trained.score(frame.text), abs=1e-5)
        assert frame.words.count(",") == text.count(",")


def test_a_dream_heads_for_the_far_end_unless_told(trained):
    assert trained.dream("w1 red fox jumps").toward == 0
    assert trained.dream("w1 red fox jumps", "High").toward == 1
    with pytest.raises(cs.ShadowsError, match="Choose from: 0, 1, low, high"):
        trained.dream("fox", "sideways")


def test_transfer_describes_words_by_their_responses(trained):
    new, network = trained.transfer(), trained.model.network
    assert set(new.words) == {*PHRASE, *FILLERS, ","} and new.dimensions == 32

    def response(word):
        return (network.kernels @ (trained.embeddings[word] - network.centre)).max(axis=0)

    assert new["fox"] - new["w1"] == pytest.approx(response("fox") - response("w1"), abs=1e-4)


@pytest.mark.filterwarnings("error::FutureWarning")
def test_the_logistic_baseline_is_penalised_by_the_inverse_of_its_setting():
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(40, 3)), rng.integers(2, size=40)
    fitted = [(c, m.fit(features, labels)) for kind, c, m in _models(True) if kind == "logistic"]
    assert fitted
    for c, model in fitted:  # at the optimum, the loss's gradient cancels the penalty's
        residuals = labels - model.predict_proba(features)[:, 1]
        assert model.coef_[0] / c == pytest.approx(residuals @ features, abs=0.01)


def test_the_settings_for_exports_and_dreams_are_followed():
    options = {"kernels": 4, "epochs": 1, "export_words": 7, "dreams": ["w1 red w2"]}
    model = cs.train_cnn(*ordered_texts(200), embeddings=embedding(), **options)
    assert len(model.transfer()) == 7 and len(model.transfer(9)) == 9
    assert [dream.frames[0].text for dream in model.dreams()] == ["w1 red w2"]
