"""The words of a bare matrix, and the choice of columns and arrays."""

import numpy as np
import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.vectors import load_embeddings


@pytest.fixture
def matrix(tmp_path):
    np.save(tmp_path / "my_vectors.npy", np.eye(3))
    return tmp_path / "my_vectors.npy"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("words.txt", "\ufeffa \r\nb\r\n\r\nc\r\n\r\n", "abc"),
        ("my_vocab.txt", "a 90\nb 8\nc 7\n", "abc"),
        ("my_vectors.txt", "Word\na\nb\nc", "abc"),
        ("my_vectors.vocab", "word\nb\nc\n", ["word", "b", "c"]),
        ("vocab.txt", '"\n,\n# x\n', ['"', ",", "# x"]),
        ("vocab.txt", "a\n \n a\n", ["a", " ", " a"]),
        ("vocab.txt", "item 1\nitem 2\nitem 3\n", ["item 1", "item 2", "item 3"]),
        ("vocab.json", '{"c": 2, "a": 0, "b": 1}', "abc"),
        ("vocab.json", '{"b": 2, "a": 1}', ["<pad>", "a", "b"]),
        ("labels.json", '["a", "b", "c"]', "abc"),
        ("labels.csv", 'id;Token\n0;a\n1;"b"\n2;c\n', "abc"),
        ("metadata.tsv", "Kind\tWord\nx\ta\nx\tb\ny\tc\n", "abc"),
        ("metadata.tsv", "Wort\tArt\na\tx\nb\tx\nc\tz\n", "abc"),
    ],
)
def test_word_lists_beside_the_matrix(matrix, save, name, content, words):
    save(name, content)
    assert load_embeddings(matrix).words == list(words)


def test_labels_win_over_files_beside(matrix, save):
    save("words.txt", "x\ny\nz")
    assert load_embeddings(matrix, save("mine.txt", "a\nb\nc")).words == list("abc")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "3 rows but no words"),
        ({"words.txt": "a\nb\nc", "vocab.txt": "c\nb\na"}, "vocab.txt or words.txt"),
        ({"words.txt": "a\nb\n"}, "2 words for the 3 rows"),
        ({"words.txt": "a\nb\nc\nd\n"}, "4 words for the 3 rows"),
        ({"words.txt": "a\nb\n\n"}, "2 words for the 3 rows"),
    ],
)
def test_no_guessing(matrix, save, files, message):
    for name, content in files.items():
        save(name, content)
    with pytest.raises(ShadowsError, match=message):
        load_embeddings(matrix)


def test_a_named_matrix(tmp_path):
    np.savez(tmp_path / "a.npz", inner=np.eye(2), outer=2 * np.eye(2), vocab=["a", "b"])
    with pytest.raises(ShadowsError, match=r"'inner', 'outer'.*a\.npz/inner"):
        load_embeddings(tmp_path / "a.npz")
    assert load_embeddings(tmp_path / "a.npz/outer")["b"].tolist() == [0, 2]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("word,x,y\r\u0065\u0301,1,2\rb,3,4", "éb"),
        (",0,1\na,1,2\nb,3,4\n", "ab"),
        ("x,y,Token\n1,2,a\n3,4,b\n", "ab"),
        ("word,count,x,y\na,9,1,2\nb,8,3,4\n", "ab"),
        ("word,d2,d1,pos\na,2,1,N\nb,4,3,V\n", "ab"),
        ("0,a,1,2\n1,b,3,4\n", "ab"),
        ("id,x,y\n17,1,2\n5,3,4\n", ["17", "5"]),
        ('word, x, y\n"a,\nb", 1, 2\n,,\n"""", 3, 4\n', ["a,\nb", '"']),
        ("word,x,y\na,1,2\n a,3,4\n", ["a", " a"]),
        ('"\t1\t2\n"a\t3\t4\n', ['"', '"a']),
        ('word,vector\na,"[1. \n 2.]"\nb,[3. 4.]\n', "ab"),
        ("word|x|y\nword|1|2\nnull|3|4\n", ["word", "null"]),
    ],
)
def test_columns(save, content, words):
    loaded = load_embeddings(save("a.csv", content))
    assert (loaded.words, loaded.vectors.tolist()) == (list(words), [[1, 2], [3, 4]])
