"""Tables of texts as users save them, and the sample that is drawn from them."""

import json
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import conceptual_shadows as cs
from conceptual_shadows.features.texts import sample as sampling
from conceptual_shadows.features.texts import stages
from conceptual_shadows.readers.text_tables import open_texts
from conceptual_shadows.space import Space
from made_up_texts import settings_for, tickets

FRAME = tickets(each=10, filler=20, width=8)
MATRIX = np.stack(FRAME.embedding)
WRITTEN = FRAME.assign(embedding=[json.dumps(row.tolist()) for row in MATRIX])


def parts(path):
    path.mkdir()
    for number, start in enumerate(range(0, len(FRAME), 5)):
        FRAME[start : start + 5].to_parquet(path / f"part-{number}.parquet", index=False)


SAVERS = {
    "t.parquet": FRAME.to_parquet,
    "parts": parts,
    "t.csv": lambda path: WRITTEN.to_csv(path, index=False),
    "semicolons.csv": lambda path: WRITTEN.to_csv(path, sep=";", encoding="utf-8-sig"),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True, double_precision=15),
    "wide.csv": pd.DataFrame(MATRIX).add_prefix("d").assign(Message=FRAME.text).to_csv,
}


@pytest.mark.parametrize("name", SAVERS)
def test_every_kind_of_table_gives_the_same_items(tmp_path, name):
    SAVERS[name](tmp_path / name)
    space = cs.open(texts=tmp_path / name)
    assert space.labels == FRAME.text.tolist()
    assert np.allclose(space.vectors, MATRIX, atol=1e-6)


def test_lines_keep_their_commas_and_take_a_matrix_with_or_without_the_blank_ones(tmp_path):
    lines = [f"Well, {text}, thanks" for text in FRAME.text]
    (tmp_path / "t.txt").write_text("\r\n".join([lines[0], "", *lines[1:], "", ""]))
    np.save(tmp_path / "without.npy", MATRIX)
    np.save(tmp_path / "with.npy", np.insert(MATRIX, 1, 7, axis=0))
    np.save(tmp_path / "short.npy", MATRIX[1:])
    for name in ("without.npy", "with.npy"):
        space = cs.open(tmp_path / name, texts=tmp_path / "t.txt")
        assert space.labels == lines and np.array_equal(space.vectors, MATRIX)
    with pytest.raises(cs.ShadowsError, match=r"has 59 rows, and t\.txt has 61"):
        cs.open(tmp_path / "short.npy", texts=tmp_path / "t.txt").labels  # noqa: B018


def test_a_second_table_is_matched_by_its_texts(tmp_path):
    FRAME.assign(embedding=list(-MATRIX))[::-1].to_parquet(tmp_path / "other.parquet")
    space = Space(settings_for(tmp_path, FRAME, embeddings="other.parquet"))
    assert np.array_equal(space.vectors, -MATRIX)


def test_empty_repeated_and_missing_rows_are_counted_and_keep_their_numbers(tmp_path, capsys):
    a, b, c, d = MATRIX[:4]
    frame = pd.DataFrame(
        {
            "text": ["one", None, " one ", "two", "  ", "three", "Two", "four", "five"],
            "embedding": [a, None, a, b, [], c, b, None, d],
            "stars": [1, 2, 3, None, 5, 1, 2, 3, 4],
            "day": [datetime(2020, 1, day) for day in range(1, 10)],
            "label": ["x", "x", "y", "", "x", "x", "x", "x", None],
        }
    )
    found = Space(settings_for(tmp_path, frame)).get(stages.sample)
    assert found.items.labels == ["one", "two", "three", "five"]
    assert found.items.aliases == {"Two": 1}
    assert found.numbers.tolist() == [1, 3, 4, 6, 7, 9]
    assert found.item_of_row.tolist() == [0, 0, 1, 2, 1, 3]
    assert found.columns["label"] == ["x", "y", None, "x", "x", None]
    assert found.items.columns["stars"] == [1, None, 1, 4]
    assert found.items.columns["day"][1] == "2020-01-04T00:00:00"
    assert "2 empty, 1 repeated, 1 without a vector" in capsys.readouterr().err


def test_the_sample_is_from_all_rows_and_survives_sorting(tmp_path, monkeypatch):
    frame = tickets()
    chosen = [
        Space(settings_for(tmp_path, rows, seed=seed, texts={"max_texts": 200}))
        for rows, seed in [(frame, 0), (frame, 1)]
    ]
    first, other = (set(space.labels) for space in chosen)
    rows = np.flatnonzero(frame.text.isin(first))
    assert np.histogram(rows, 4, (0, 1000))[0].min() > 30 and len(first & other) < 70
    assert np.array_equal(chosen[0].vectors, np.stack(frame.embedding[rows]))
    assert set(Space(settings_for(tmp_path, frame[::-1], texts={"max_texts": 200})).labels) == first
    monkeypatch.setattr(sampling, "MAX_CELLS", 16 * 200)
    np.save(tmp_path / "v.npy", np.stack(frame.embedding))
    assert set(Space(settings_for(tmp_path, frame, embeddings="v.npy")).labels) == first


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(a=f.text, b=f.text).drop(columns="text"), 'text_column = "a"'),
        (lambda f: f.assign(a=f.embedding).rename(columns={"embedding": "b"}), "vector_column"),
        (lambda f: f.assign(embedding=[*MATRIX[:-1], MATRIX[0, :5]]), "row 60 has 5 values"),
        (lambda f: f.assign(embedding=[*MATRIX[:-1], MATRIX[0] * np.inf]), "row 60 holds a"),
        (lambda f: f.assign(text="the same"), "has 1 different text"),
    ],
)
def test_a_bad_table_names_the_place_and_the_remedy(tmp_path, change, message):
    with pytest.raises(cs.ShadowsError, match=message):
        Space(settings_for(tmp_path, change(FRAME))).labels  # noqa: B018


def test_vectors_of_words_are_refused_for_texts(tmp_path):
    with pytest.raises(cs.ShadowsError, match="has vectors for words"):
        Space(settings_for(tmp_path, FRAME, embeddings="de_core_news_md")).labels  # noqa: B018


def test_texts_without_spaces_are_found_beside_an_id(tmp_path):
    rows = [f"a{n},{chr(0x4E00 + n)}的电池很好,x" for n in range(20)]
    (tmp_path / "t.csv").write_text("\n".join(["key,内容,kind", *rows]), "utf-8")
    assert open_texts(str(tmp_path / "t.csv")).text.name == "内容"
