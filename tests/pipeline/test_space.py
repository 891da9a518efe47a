import json

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.rankings import top_words
from conceptual_shadows.pipeline.build import build
from made_up import planted, vocabulary_of, write_vectors


def test_a_file_a_table_a_matrix_and_a_project_open_alike(tmp_path):
    file = write_vectors(tmp_path / "my.vec", planted())
    table = cs.load_embeddings(file)
    build(tmp_path / "out", None, {"embeddings.source": str(file)}, ["axes"])
    results = json.loads((tmp_path / "out/docs/report/results.json").read_bytes())
    opened = [cs.open(each) for each in (file, table, tmp_path / "out")]
    for space in [*opened, cs.open(table.vectors, labels=table.words)]:
        assert space.labels == table.words and (space.vectors == table.vectors).all()
        assert space.axes.names == results["axes"]["naming"]["names"]
        assert space.raw.layout.cells.tolist() == results["layout"]["cells"]


def test_every_basis_gives_the_vectors_back():
    space = cs.open(planted())
    for basis in (space.raw, space.axes):
        restored = basis.decode(basis.encode(space.vectors))
        assert restored == pytest.approx(space.vectors, abs=1e-3)


def test_another_matrix_is_not_answered_from_the_cache():
    labels, first = list("abcde"), np.eye(5) + 1
    assert cs.open(first, labels).vectors[0, 0] == 2
    assert cs.open(2 * first, labels).vectors[0, 0] == 4


@pytest.mark.parametrize("labels", [None, ["a", "b"], ["a", "a", "b"]])
def test_a_matrix_needs_a_label_for_each_row(labels):
    with pytest.raises(cs.ShadowsError, match="a label of its own"):
        cs.open(np.eye(3), labels)


def test_only_words_have_spellings_and_stems():
    words = vocabulary_of(planted(words=["colour", "colours"]))
    texts = Items("texts", words.labels, words.vectors)
    scores = np.isin(words.labels, ["colour", "colours"]).astype(float)
    assert words.find("Colour") is not None and texts.find("Colour") is None
    assert [top_words(items, scores, 2)[0].variants for items in (words, texts)] == [
        ["colours"],
        [],
    ]
