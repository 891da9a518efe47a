"""Every format gives the same words and vectors, and refuses the same faults."""

import json
import tracemalloc

import numpy as np
import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import delimited
from conceptual_shadows.readers.vectors import identify_embeddings, load_embeddings, rows, word2vec


@pytest.mark.parametrize(("count", "width"), [(10, 3), (3, 2), (3, 8192), (3000, 17)])
def test_reads_what_was_written(sample, monkeypatch, count, width):
    monkeypatch.setattr(word2vec, "BLOCK_BYTES", 100_000)
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 100_000)
    monkeypatch.setattr(rows, "BLOCK_BYTES", 100_000)
    path, words, vectors = sample(count, width)
    loaded = load_embeddings(path)
    assert loaded.words == words
    assert loaded.vectors.dtype == np.float32
    np.testing.assert_array_equal(loaded.vectors, vectors)
    assert loaded.name == identify_embeddings(path).name == path.name


def test_first_of_a_repeated_word_stays(sample):
    path, words, vectors = sample(change=lambda words, _: words.__setitem__(4, words[1]))
    loaded = load_embeddings(path)
    assert (loaded.words, loaded.repeated_words) == (words[:4] + words[5:], 1)
    np.testing.assert_array_equal(loaded.vectors, np.delete(vectors, 4, axis=0))


def test_names_the_row_that_is_not_finite(sample):
    path, _, _ = sample(3000, 9, change=lambda _, vectors: vectors[2500].put(2, np.inf))
    with pytest.raises(ShadowsError, match=r"(line|row) 250[1-4].* not finite"):
        load_embeddings(path)


def test_too_wide_is_refused(sample):
    with pytest.raises(ShadowsError, match="2 to 8,192"):
        load_embeddings(sample(3, 8193)[0])


def test_identity_follows_the_words_wherever_they_are(sample):
    before = identify_embeddings(sample()[0])
    assert identify_embeddings(sample(change=lambda words, _: words.reverse())[0]) != before


@pytest.mark.parametrize("name", ["a.npy", "a.bin"])
def test_the_table_is_held_once(tmp_path, name):
    vectors = np.ones((10_000, 2000), np.float32)
    words = [f"w{n // 2}" for n in range(len(vectors))]
    if name == "a.npy":
        np.save(tmp_path / name, vectors.astype(np.float16))
        (tmp_path / "a.txt").write_text("\n".join(words))
    else:
        records = (word.encode() + b" " + vectors[0].tobytes() for word in words)
        (tmp_path / name).write_bytes(b"10000 2000\n" + b"".join(records))
    tracemalloc.start()
    loaded = load_embeddings(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(loaded) == 5000
    if np.lib.NumpyVersion(np.__version__) >= "2.5.0":
        peak -= loaded.table.nbytes  # it traces an array that shrinks in place as two
    assert peak < 1.3 * vectors.nbytes


def test_awkward_files(shared):
    expected = json.loads((shared / "inputs" / "expected.json").read_bytes())
    for name, right in expected.items():
        if "error" in right:
            with pytest.raises(ShadowsError, match=right["error"]):
                load_embeddings(shared / "inputs" / name)
        else:
            loaded = load_embeddings(shared / "inputs" / name)
            assert (loaded.words, loaded.vectors.tolist()) == (right["words"], right["vectors"])
