"""Text and binary word2vec files: odd ones, and the two parsers against Python's own."""

import gzip
import pickle
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.vectors import load_embeddings, word2vec


@pytest.fixture(params=["by line", "arrow"])
def parser(request, monkeypatch):
    if request.param == "arrow":
        monkeypatch.setattr(word2vec, "ARROW_FROM_BYTES", 0)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a 1 2\nb 3 4", ["a", "b"]),
        ("2 2\n\na 1 2\n  \nb 3 4\n\n", ["a", "b"]),
        ("# my vectors\n\na 1. +2\nb .3e1 4E0\n", ["a", "b"]),
        ("2 2\ra 1 2\rb 3 4\r", ["a", "b"]),
        ("a\t1 2\nb\t3 4\n", ["a", "b"]),
        ("a   1  2\nb   3  4\n", ["a", "b"]),
        ("new york 1 2\nwindows 7 3 4\nc 5 6\n", ["new york", "windows 7", "c"]),
        ("2 2\nweb 2.0 1.0000 2.0000\nwindows 7 3 4\n", ["web 2.0", "windows 7"]),
        ('2 2\n" 1 2\n, 3 4\n', ['"', ","]),
        ("2 2\n  1 2\n\u2028 3 4\n", [" ", "\u2028"]),
        ("2 2\na\x00\x1c 1 2\n\x85 3 4\n", ["a\x00\x1c", "\x85"]),
        ("17 1.0 2.0\n4 3.0 4.0\n", ["17", "4"]),
        ("nan 1.0 2.0\ninf 3.0 4.0\n", ["nan", "inf"]),
        (b"caf\xc3 1 2\ncaf\xc4 3 4\n", ["caf\\xc3", "caf\\xc4"]),
    ],
)
def test_odd_lines(save, parser, content, words):
    loaded = load_embeddings(save("a.txt", content))
    assert (loaded.words, loaded.vectors[:2].tolist()) == (words, [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 3\na 1 2 3\nb 1 2\n", "line 3 has 2 values, not 3"),
        ("2 2\na 1.0 2.0\nb 1.0 2.0 3.0\n", "line 3 has 3 values, not 2"),
        ("2 2\na 1.0 2.0 \nb 1.0 2.0 3.0\n", "line 3 has 3 values, not 2"),
        ("a 1 2\nb 1 2\nc 1 x\n", "line 3 holds 'x' where a number"),
        ("a 1\nb 1 2\nc 1 2\n", "line 1 has 1 values, not 2"),
        ("a 1 2\nb 1 1e39\n", "line 2, 'b', holds a value that is not finite"),
        ("1 2\na 1 2\nb 3 4\n", "1 words promised, 2 found"),
        ("0 300\n", "holds no vectors"),
        ("2 1\na 1\nb 2\n", "2 to 8,192"),
        ("", "is empty"),
        ("just\nwords\n", "holds no vectors"),
        ("999999999999 300\na 1 2 3\n", "past the limit"),
        ("3000000 300\na 1 2 3\n", "3,000,000 words promised.*cannot hold"),
        (gzip.compress(b"3000000 300\na 1 2 3\n"), "cannot hold"),
        (b"3000000 300\na " + bytes(1200), "cannot hold"),
        (b"2 2\na " + bytes(8) + b"b " + bytes(7), "2 words promised, 1 found"),
        (b"1 2\na " + bytes(8) + b"b " + bytes(8), "more follows"),
        (gzip.compress(b"a 1 2\n" * 99)[:-9], "cut short"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a 1 2\nb 3 4\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_faults(save, parser, content, message):
    with pytest.raises(ShadowsError, match=rf"a\.txt: .*{message}"):
        load_embeddings(save("a.txt", content))


@given(
    st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=2, max_size=20),
    st.sampled_from(["{!r}", "{:.4f}", "{:.18e}", "{:.25f}", "{:G}"]),
)
def test_arrow_agrees_with_python(values, style):
    fields = [style.format(value % 1e15 if "f" in style else value) for value in values]
    block = f"é {' '.join(fields)}\n".encode()
    expected = np.array([[float(field) for field in fields]], np.float32)
    words, parsed = word2vec._with_arrow(word2vec.TextShape(len(values), 0), block)
    assert words == ["é"]
    np.testing.assert_array_equal(parsed, expected)


def test_zip_members(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("all/2d.txt", "a 1 2\n")
        archive.writestr("all/3d.txt", "a 1 2 3\n")
    with pytest.raises(ShadowsError, match=r"holds all/2d.txt, all/3d.txt.*glove.zip/all/2d.txt"):
        load_embeddings(tmp_path / "glove.zip")
    assert load_embeddings(tmp_path / "glove.zip/all/2d.txt").dimensions == 2
    assert load_embeddings(f"{tmp_path}/glove.zip:3d.txt").name == "glove.zip/3d.txt"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("vectors.vce", "Did you mean 'vectors.vec'"),
        ("owner/model", "write hf:owner/model"),
        (".", "neither a spaCy pipeline"),
        ("hf:gpt2@last", "not a layer's number"),
        ("hf:", "not a model's name"),
        ("x" * 5000, "no such file"),
    ],
)
def test_wrong_specs(save, monkeypatch, spec, message):
    monkeypatch.chdir(save("vectors.vec", "").parent)
    with pytest.raises(ShadowsError, match=message):
        load_embeddings(spec)


def test_pickles_are_never_opened(save, tmp_path):
    class Trace:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    np.savez(tmp_path / "a.npz", words=np.array([Trace()] * 2), vectors=np.eye(2))
    for path in (save("a.kv", pickle.dumps(Trace())), tmp_path / "a.npz"):
        with pytest.raises(ShadowsError, match="can run code"):
            load_embeddings(path)
    assert not (tmp_path / "opened").exists()


def test_the_line_that_exports_a_pickle_works(tmp_path, monkeypatch):
    models = pytest.importorskip("gensim.models", reason="needs the fasttext extra")
    monkeypatch.chdir(tmp_path)
    model = models.KeyedVectors(2)
    model.add_vectors(["a", "b"], np.eye(2))
    model.save("a.kv")
    with pytest.raises(ShadowsError) as refusal:
        load_embeddings("a.kv")
    exec(re.search(r'python -c "(.*)"', str(refusal.value))[1])
    assert load_embeddings("vectors.bin")["b"].tolist() == [0, 1]
