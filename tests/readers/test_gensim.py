"""Real files, from gensim's wheel, against gensim's readers."""

import numpy as np
import pytest

from conceptual_shadows.readers.vectors import fasttext, load_embeddings

gensim = pytest.importorskip("gensim", reason="needs the fasttext extra, up to Python 3.13")
datapath = pytest.importorskip("gensim.test.utils").datapath


@pytest.mark.parametrize(
    "name",
    [
        "EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt",
        "crime-and-punishment.vec",
        "euclidean_vectors.bin",
        "high_precision.kv.bin",
        "high_precision.kv.txt",
        "lee_fasttext.vec",
        "pang_lee_polarity_fasttext.vec",
        "poincare_vectors.bin",
        "test_glove.txt",
        "toy-model.vec",
        "w2v_keyedvectors_load_test.modeldata",
        "word2vec_pre_kv_c",
    ],
)
def test_word2vec_formats(name):
    theirs = gensim.models.KeyedVectors.load_word2vec_format(
        datapath(name),
        binary=name.endswith(".bin"),
        no_header="glove" in name,
        unicode_errors="backslashreplace",
    )
    ours = load_embeddings(datapath(name))
    assert ours.words == theirs.index_to_key
    np.testing.assert_array_equal(ours.vectors, theirs.vectors)


@pytest.mark.parametrize(
    "name",
    ["cp852_fasttext", "crime-and-punishment", "lee_fasttext", "lee_fasttext_new", "toy-model"],
)
def test_fasttext_models(name, monkeypatch):
    monkeypatch.setattr(fasttext, "NGRAM_VALUES", 300)
    theirs = gensim.models.fasttext.load_facebook_vectors(datapath(f"{name}.bin"))
    ours = load_embeddings(datapath(f"{name}.bin"))
    assert ours.words == theirs.index_to_key
    words = np.array(ours.words) != "</s>"
    np.testing.assert_allclose(ours.vectors[words], theirs.vectors[words], atol=2e-6)


@pytest.mark.parametrize("name", ["crime-and-punishment", "lee_fasttext"])
def test_the_end_of_line_is_as_fasttext_exports_it(name):
    model, export = (load_embeddings(datapath(f"{name}.{kind}")) for kind in ("bin", "vec"))
    np.testing.assert_allclose(model["</s>"], export["</s>"], rtol=1e-4)


def test_supervised_model_against_fasttexts_own_export():
    model, export = (
        load_embeddings(datapath(f"pang_lee_polarity_fasttext.{kind}")) for kind in ("bin", "vec")
    )
    assert model.words == export.words
    np.testing.assert_allclose(model.vectors, export.vectors, rtol=1e-4)
