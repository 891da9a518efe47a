"""The default model and corpora."""

import pytest

import conceptual_shadows as cs
from conceptual_shadows.features.convolution import stages as cnn
from conceptual_shadows.features.convolution.api import train_cnn
from conceptual_shadows.features.overview.stages import embeddings

pytestmark = pytest.mark.real


def test_the_default_model_and_its_baseline(real_run):
    study = real_run.get(cnn.study)
    assert (study.data.texts, study.kernels, study.width) == (10_662, 256, 3)
    assert study.accuracy >= 0.78
    assert study.baseline_accuracy == pytest.approx(0.785, abs=0.03)
    assert study.downloads.embedding.size < 15e6
    assert study.reading.regrouping.after > study.reading.regrouping.before
    assert all(d.frames[-1].words != d.frames[0].words for d in study.reading.dreams)


def test_new_texts():
    model = train_cnn()
    assert (
        model.score("A warm, funny and moving film.") > 0.9 > 0.1 > model.score("Dull and trite.")
    )
    found = model.explain("The plot, about a farmer in Ohio, is painfully dull.")
    assert "dull" in found.spans[0].text and found.label == "negative"
    assert model.dream("A warm, funny and moving film.", "negative").frames[-1].word_score < 0.5


def test_graded_product_reviews(real_run):
    model = cs.train_cnn(embeddings=real_run.get(embeddings), corpus="product_reviews", epochs=3)
    found = model.compare()
    assert (model.scale.low, model.scale.high, model.scale.binary) == (-3, 3, False)
    assert found.model.correlation > 0.5 and found.constant.gain.verdict == "better"
