"""spaCy's vectors, against spaCy's whole pipeline."""

import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.vectors import Vectors

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.vectors import identify_embeddings, load_embeddings
from readers.samples import PIPELINE_TABLE, PIPELINE_WORDS, write_pipeline


@pytest.fixture
def pruned(tmp_path):
    return write_pipeline(tmp_path / "mine")


def test_shared_rows_are_stored_once(pruned):
    loaded = load_embeddings(pruned)
    assert (loaded.words, loaded.language, len(loaded.table)) == (PIPELINE_WORDS, "de", 3)
    np.testing.assert_array_equal(loaded.vectors, PIPELINE_TABLE[[0, 1, 2, 0, 1]])
    assert identify_embeddings(pruned).name == "de_pipeline"


def test_identifying_imports_no_heavy_library(pruned):
    code = f"""
import sys
from conceptual_shadows.readers.vectors import identify_embeddings
identify_embeddings({str(pruned)!r})
assert not {{"spacy", "srsly", "pyarrow", "numba", "scipy", "huggingface_hub"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_floret(tmp_path, save):
    nlp = spacy.blank("fi")
    settings = {"minn": 2, "maxn": 3, "hash_count": 2, "hash_seed": 7}
    nlp.vocab.vectors = Vectors(
        data=PIPELINE_TABLE, mode="floret", strings=nlp.vocab.strings, **settings
    )
    nlp("kissa istuu")
    nlp.to_disk(tmp_path / "floret")
    np.testing.assert_allclose(
        load_embeddings(tmp_path / "floret")["kissa"], nlp.vocab["kissa"].vector, atol=1e-6
    )
    listed = load_embeddings(tmp_path / "floret", save("words.txt", "koira\nyö"))
    np.testing.assert_allclose(listed.vectors, nlp.vocab.vectors.get_batch(["koira", "yö"]))


def test_no_vectors(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ShadowsError, match="en_pipeline has no word vectors"):
        load_embeddings(tmp_path)


@pytest.mark.parametrize("name", ["vectors", "key2row", "strings.json", "../meta.json"])
def test_damaged_folder(pruned, name):
    path = pruned / "vocab" / name
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ShadowsError, match=f"{path.name}: is damaged"):
        load_embeddings(pruned)
    path.unlink()
    with pytest.raises(ShadowsError, match=path.name):
        load_embeddings(pruned)


def test_diverged_training(pruned):
    with (pruned / "vocab" / "vectors").open("wb") as file:
        np.save(file, PIPELINE_TABLE[:3] * np.float32([[1], [np.nan], [1]]))
    with pytest.raises(ShadowsError, match="row 2, 'number', holds a value that is not finite"):
        load_embeddings(pruned)


@pytest.mark.real
def test_every_word_of_the_default_pipeline():
    vocab = spacy.vocab.Vocab().from_disk(pipeline_folder("en_core_web_lg") / "vocab")
    loaded = load_embeddings("en_core_web_lg")
    assert loaded.words == [vocab.strings[key] for key in vocab.vectors.key2row]
    assert loaded.rows.tolist() == list(vocab.vectors.key2row.values())
    np.testing.assert_array_equal(loaded["garlic"], vocab["garlic"].vector)
