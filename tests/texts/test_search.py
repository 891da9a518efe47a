"""`nearest` and `why`, against plain arithmetic."""

import json

import numpy as np
import pandas as pd
import pytest

import conceptual_shadows as cs
from conceptual_shadows.space import Space
from made_up_texts import settings_for, tickets


def cosines(matrix, vector):
    return matrix @ vector / np.linalg.norm(matrix, axis=1) / np.linalg.norm(vector)


@pytest.fixture(scope="module")
def frame():
    return tickets()


@pytest.fixture(scope="module")
def words():
    labels = ["king", "King", "man", "woman", "x-ray", "c++", *(f"w{n}" for n in range(200))]
    matrix = np.random.default_rng(0).normal(1, 1, (len(labels), 8)).astype("f")
    matrix[1] = matrix[0] + 0.01
    return labels, matrix, cs.open(matrix, labels)


@pytest.mark.parametrize(
    ("query", "signs"),
    [
        ("king - man + woman", {0: 1, 2: -1, 3: 1}),
        ("KING-man+woman", {0: 1, 2: -1, 3: 1}),
        ("king −man +woman", {0: 1, 2: -1, 3: 1}),
        ("x-ray + c++", {4: 1, 5: 1}),
        ("- man + x-ray", {2: -1, 4: 1}),
        ("king", {0: 1}),
    ],
)
def test_a_sum_of_words_finds_all_but_its_own(words, query, signs):
    labels, matrix, space = words
    scores = cosines(matrix, sum(sign * matrix[row] for row, sign in signs.items()))
    own = {labels[row].lower() for row in signs}
    expected = [row for row in np.argsort(-scores) if labels[row].lower() not in own][:5]
    found = space.nearest(query, top=5)
    assert [label for label, _ in found] == [labels[row] for row in expected]
    assert [cosine for _, cosine in found] == pytest.approx(scores[expected], abs=1e-5)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("kimg + man", "'king'"),
        ("king -", "lacks a word"),
        ("man - man", "zero"),
        (" ", "no query"),
    ],
)
def test_a_bad_query_says_why(words, query, message):
    with pytest.raises(cs.ShadowsError, match=message):
        words[2].nearest(query)


def test_words_that_share_a_row_count_once():
    matrix, rows = np.random.default_rng(0).normal(size=(4, 3)).astype("f"), [2, 0, 2, 1, 0, 3]
    space = cs.open(cs.Embeddings("shared", list("aBcdbf"), matrix, np.array(rows)))
    found = dict(space.nearest("c"))
    assert found == pytest.approx(
        dict(zip("bdf", cosines(matrix, matrix[2])[[0, 1, 3]], strict=True))
    )


def test_nearest_searches_the_rows_outside_the_sample(tmp_path, frame):
    space = Space(settings_for(tmp_path, frame, texts={"max_texts": 50}))
    matrix = np.stack(frame.embedding)
    row = next(row for row, text in enumerate(frame.text) if text not in space.labels)
    expected = frame.text[np.argsort(-cosines(matrix, matrix[row]))[1:21]].tolist()
    assert [label for label, _ in space.nearest(frame.text[row].upper(), 20)] == expected
    assert len(space.labels) == 50 and set(expected) - set(space.labels)
    with pytest.raises(cs.ShadowsError, match="--embeddings hf:MODEL"):
        space.nearest("a text that is not there")


@pytest.mark.parametrize("size", [1, 1e-6])
def test_the_shares_are_the_centred_cosine_and_the_rest_is_the_means(frame, size):
    matrix = (np.stack(frame.embedding) + 0.5) * size
    rows = frame.index[frame.topic == "cars"][:2]
    why = cs.open(matrix, texts=frame.text).why(*frame.text[rows])
    (a, b), mean = matrix[rows].astype(float), matrix.mean(axis=0)
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    assert why.cosine == pytest.approx(a @ b / lengths, abs=1e-6)
    assert why.shares.sum() == pytest.approx((a - mean) @ (b - mean) / lengths, abs=1e-5)
    assert why.rest == pytest.approx((a + b - mean) @ mean / lengths, abs=1e-5)
    assert set(why.names[why.shares.argmax()].split(", ")) == {"tyre", "engine", "petrol"}
    assert why.words is None and why._repr_png_().startswith(b"\x89PNG")


def test_the_commands_agree_with_each_other(shadows, tmp_path, frame):
    frame.to_parquet(tmp_path / "t.parquet")
    query, flags = frame.text[frame.topic == "bank"].iloc[0], ("--texts", "t.parquet")
    found = json.loads(shadows("nearest", query, "--top", 3, "--json", *flags).stdout)
    assert [set(entry) for entry in found] == [{"label", "cosine"}] * 3
    why = json.loads(shadows("why", query, found[0]["label"], "--json", *flags).stdout)
    assert why["cosine"] == pytest.approx(found[0]["cosine"], abs=1e-5)
    assert len(why["shares"]) == 16
    assert sum(why["shares"]) + why["rest"] == pytest.approx(why["cosine"], abs=1e-5)
    shown = shadows("why", query, found[0]["label"], *flags).stdout
    assert why["names"][np.argmax(why["shares"])] in shown


def test_frames_lists_and_files_open_alike(tmp_path, frame):
    frame.to_parquet(tmp_path / "t.parquet")
    matrix = np.stack(frame.embedding)
    spaces = [
        cs.open(frame),
        cs.open(matrix, texts=frame.text.tolist()),
        cs.open(matrix, texts=frame[["topic", "text"]]),
        cs.open(texts=tmp_path / "t.parquet"),
    ]
    for space in spaces:
        assert space.labels == frame.text.tolist() and np.array_equal(space.vectors, matrix)
    assert spaces[0].items.columns == {"topic": frame.topic.tolist()}
    assert np.array_equal(cs.open(-matrix, texts=frame.text).vectors, -matrix)
    with pytest.raises(cs.ShadowsError, match="999 rows, and there are 1,000 texts"):
        cs.open(matrix[1:], texts=frame.text)


def test_a_frame_of_words_opens_as_words(words):
    labels, matrix, _ = words
    for frame in pd.DataFrame(matrix, labels), pd.DataFrame({"word": labels, "v": list(matrix)}):
        assert cs.open(frame).nearest("king - man") == words[2].nearest("king - man")
