"""Users' tables of texts and scores."""

import json
import random
from contextlib import suppress

import pyarrow
import pyarrow.parquet
import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts
from convolution.planted import embedding, ordered_texts, prepared, write_table
from readers.fuzzing import damage

TEXTS = [f'Text {n}, with "quotes" and more' for n in range(24)]


@pytest.fixture
def read(tmp_path):
    """Reads a table whose columns repeat the given cells, after a column of texts."""

    def run(header, *columns, **settings):
        rows = [[text, *(c[n % len(c)] for c in columns)] for n, text in enumerate(TEXTS)]
        file = write_table(tmp_path / "data.csv", header and header.split(","), rows)
        return read_scored_texts(file, Columns(**settings))

    return run


@pytest.mark.parametrize(
    ("cells", "scores", "labels"),
    [
        (["Positive", " negative", "POSITIVE"], [1, 0, 1], ["negative", "positive"]),
        (["good", "bad", "N/A", "good"], [1, 0, 1], ["bad", "good"]),
        (["fresh", "rotten"], [1, 0, 1], ["rotten", "fresh"]),
        (["+", "-"], [1, 0, 1], ["-", "+"]),
        (["TRUE", "False"], [1, 0, 1], ["false", "true"]),
        (["neutral", "positive", "negative"], [1, 2, 0], ["negative", "neutral", "positive"]),
        (["1 star", "5 stars", "3"], [1, 5, 3], None),
        (["★☆☆☆☆", "★★★★★", "⭐️⭐️"], [1, 5, 2], None),
        (["4.0 out of 5 stars", "1.5 out of 5 stars"], [4, 1.5, 4], None),
        (["4/5", "1/5"], [4, 1, 4], None),
        (["1 of 4", "0 of 0", "[3, 6]", "1/1"], [0.25, 0.5, 1], None),
        (["$1,299.00", "$5.50", "", "$20"], [1299, 5.5, 20], None),
        (["12,50 €", "7 €"], [12.5, 7, 12.5], None),
    ],
)
def test_scores_as_people_write_them(read, cells, scores, labels):
    data = read("text,score", cells)
    assert (data.scores[:3].tolist(), data.labels) == (scores, labels)
    assert len(data.texts) + data.skipped_rows == 24


@pytest.mark.parametrize(
    ("header", "second", "settings"),
    [
        ("Review,Helpful Votes,Total Votes", [4, 0, 2], {}),
        ("Text,HelpfulnessNumerator,HelpfulnessDenominator", [4, 0, 2], {}),
        ("text,upvotes,downvotes", [3, 0, 0], {}),
        ("Meinung,ja,alle", [4, 0, 2], {"score": "Ja", "total": 3}),
    ],
)
def test_votes_become_a_share_and_unvoted_rows_go(read, header, second, settings):
    data = read(header, [1, 0, 2], second, **settings)
    assert data.scores[:2].tolist() == [0.25, 1] and data.texts[:2] == [TEXTS[0], TEXTS[2]]
    assert data.skipped_rows == 8


@pytest.mark.parametrize("header", [None, "Meinung,Nr,Note,Kunde", "review,id,stars,user"])
def test_columns_are_found_among_others(read, header):
    data = read(header, range(24), [5, 1, 3], [f"user{n}" for n in range(24)])
    assert data.texts == TEXTS and data.scores[:3].tolist() == [5, 1, 3]


def test_json_lines_and_parquet(tmp_path):
    records = [
        {"reviewText": t, "helpful": [n % 3, 2 + n % 2], "asin": "B1"} for n, t in enumerate(TEXTS)
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    for name in ("a.jsonl", "a.parquet"):
        data = read_scored_texts(tmp_path / name, Columns())
        assert data.texts == TEXTS and data.scores[:3] == pytest.approx([0, 1 / 3, 1])


def test_labels_in_the_users_order(read):
    data = read("text,label", ["meh", "yay", "ugh"], labels=["Ugh", "meh", "yay"])
    assert data.scores[:3].tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("header", "columns", "settings", "message"),
    [
        ("text,stars,price", [[1, 2], [3, 4]], {}, "ambiguous: it could be `stars`.* or `price`"),
        (None, [[1, 2], [3, 4]], {}, "scores is ambiguous.*score = 2"),
        ("a,b,score", [TEXTS, [1, 2]], {}, "texts is ambiguous"),
        ("text,stars", [[1, 2]], {"score": "star"}, "Did you mean 'stars'"),
        ("title,text,stars", [[""], [1, 2]], {}, "column `text` is empty"),
        ("text,stars", [[1, 2]], {"score": 3}, "has no column 3"),
        ("text,stars", [[1, 2]], {"score": 1, "text": 1}, "named twice"),
        ("text,stars", [[1, 2, 3, "many"]], {}, "line 5: 'many' is not a number"),
        ("text,label", [["pos", "neg", "pos", "neg", "pso"]], {}, "line 6: 'pso' is one of 3"),
        ("text,label", [["a", "b", "c"]], {"labels": ["a", "b"]}, "line 4: 'c' is not among"),
        ("text,helpful,total", [[5], [2]], {}, "line 2: has 5 helpful votes of 2"),
    ],
)
def test_doubt_is_a_message(read, header, columns, settings, message):
    with pytest.raises(ShadowsError, match=message):
        read(header, *columns, **settings)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "cells", [["pos", "neg"], [1, 2.5, 400], ["1 of 2", "[0, 3]"], ["★", "★★"]]
)
def test_damaged_tables_give_only_our_errors(tmp_path, cells):
    rows = [(text, cells[n % len(cells)]) for n, text in enumerate(ordered_texts(60)[0])]
    file = write_table(tmp_path / "data.csv", ["text", "score"], rows)
    clean, rng, table, accepted = file.read_bytes(), random.Random(0), embedding(), 0
    for _ in range(150):
        file.write_bytes(damage(clean, rng))
        with suppress(ShadowsError):
            targets = prepared(read_scored_texts(file, Columns()), table).whole.targets
            assert targets.min() >= 0 and targets.max() <= 1
            accepted += 1
    assert accepted > 10
