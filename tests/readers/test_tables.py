"""Tables and word lists as people save and type them."""

import csv
import io

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.numerals import parse_numbers
from conceptual_shadows.readers.roles import find_column
from conceptual_shadows.readers.tables import open_table
from conceptual_shadows.readers.text_tables import open_texts
from conceptual_shadows.readers.word_lists import read_words


def texts_of(path, column):
    return find_column(path, open_table(path).whole().columns, column).cells


def numbers_of(path, column):
    table = open_table(path).whole()
    return table.numbers(find_column(path, table.columns, column))


@pytest.mark.parametrize(
    "content",
    [
        'text,score\n"Good, very",1.5\nBad,2\n',
        "\ufeff Text ;SCORE;\r\nGood, very;1,5;\r\n;;\r\nBad;2;\r\n",
        "sep=;\nMy reviews, 2024;\n;\nText;Score\nGood, very;1,50 €\nBad;2 €\n",
        "Exported:\t2024\n\nText\tScore\nGood, very\t1.5\nBad\t2",
        'text,score\n,($)\n"Good, very",1.5\nBad,2\nTotal,3.5\n',
        "```tsv\rtext\tscore\rGood,\xa0very\t1.5\rBad\t2\r```",
        'text, score\n# checked\n"Good, very", 1.5\nBad, 2\n',
        '{"text": "Good, very", "score": 1.5}\n\n{"score": 2, "text": "Bad"}\n',
        '[\n {"Text": "Good, very", "Score": "1,5"},\n {"Text": "Bad", "Score": 2}]',
    ],
)
def test_same_table(save, content):
    path = save("a.csv", content)
    assert texts_of(path, "text") == ["Good, very", "Bad"]
    assert numbers_of(path, "score").tolist() == [1.5, 2]


def test_parquet(tmp_path):
    import pyarrow.parquet

    columns = {"text": ["a", None, "c"], "score": [1.299, None, 950]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    path = tmp_path / "a.parquet"
    assert texts_of(path, "Text") == ["a", "", "c"]
    np.testing.assert_array_equal(numbers_of(path, 2), [1.299, np.nan, 950])


@pytest.mark.parametrize("kind", ["binary", "string_view", "binary_view"])
def test_texts_beside_a_column_of_an_unusual_type(tmp_path, kind):
    import pyarrow.parquet

    columns = {"text": ["a", "b"], "more": pyarrow.array(["x", None], kind)}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    found = open_texts(str(tmp_path / "a.parquet")).columns(np.arange(2))
    assert found == {"more": ["x", None]}


def test_tsv_without_header_or_quoting(save):
    path = save("a.tsv", '1.5\t" well\n2.5\t, uh\n3.5\tsaid "\n')
    assert (open_table(path).has_header, texts_of(path, 2)) == (False, ['" well', ", uh", 'said "'])


def test_formality_ratings(shared):
    path = shared / "data" / "formality-ratings.tsv"
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    assert texts_of(path, 2) == [row[1].strip() for row in rows]
    assert numbers_of(path, 1).tolist() == [float(row[0]) for row in rows]


@given(
    texts=st.lists(st.text('ab ,;|"\t\n', max_size=12), min_size=3, max_size=12),
    separator=st.sampled_from(",;\t|"),
)
@example(texts=["", "", "\t"], separator="\t")
def test_whatever_the_csv_module_writes(tmp_path_factory, texts, separator):
    texts = [f"x{text}x" for text in texts]
    content = io.StringIO()
    rows = [("text", "score"), *((text, at + 0.5) for at, text in enumerate(texts))]
    csv.writer(content, delimiter=separator).writerows(rows)
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    path.write_bytes(content.getvalue().encode())
    assert texts_of(path, "text") == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,score\n"a\nb",1\nc,2\nd,two\n', "line 5: 'two' is not a number"),
        ("text,score\na,1\nb,2\nc, d,3\n", "line 4 has 3 cells, not 2"),
        ('text,score\na,1\nb,2\n"c,3\nd,4\n', "line 4 opens a quotation"),
        ("text,score\na,1\nb,2\n#c, d,3\n", "line 4 has 3 cells, not 2"),
        ('text,score\na,1\n"b,2\nc,3\n"d",4\ne,5\n', "line 3 opens a quotation"),
        ("text,scroe\na,1\n", "Did you mean 'scroe'"),
        ("text,score\n", "header but no rows"),
        ('{"score": 1}\n{"score": }\n', "line 2 is not JSON"),
        ("text,score\ncafé,1\n".encode("latin-1"), "not UTF-8"),
    ],
)
def test_faults(save, content, message):
    with pytest.raises(ShadowsError, match=message):
        numbers_of(save("a.csv", content), "score")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,299.00", "$1,050", "5"], [1299, 1050, 5]),
        (["12,50", "1.299", "1 299,5"], [12.5, 1299, 1299.5]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.299", "2.500"], [1.299, 2.5]),
        (["−1", "(2)", "3-", "1e-3", "１２", "1'000"], [-1, -2, -3, 0.001, 12, 1000]),
        (["1 star", "4 stars", "N/A", ""], [1, 4, np.nan, np.nan]),
    ],
)
def test_numbers(cells, values):
    np.testing.assert_array_equal(parse_numbers(cells, str), values)


@pytest.mark.parametrize(
    "cells", [["1,299", "5"], ["1.299", "950"], ["1.299 €"], ["1.2k", "300"], ["$5", "5 €"]]
)
def test_ambiguous_numbers(cells):
    with pytest.raises(ShadowsError, match=r"ambiguous|different units"):
        parse_numbers(cells, str)


@pytest.mark.parametrize(
    "content",
    [
        "pan\nolive oil\ncafé\npan\n",
        "\ufeffWord\r\n\r\n pan \r\nolive oil\r\ncafé",
        "pan, olive oil,\ncafé",
        "pan; olive oil; cafe\u0301",
        '"pan",\n"olive oil",\n"café"\n',
        "# Cooking\n- pan\n- olive oil\n- café\n",
        "Kitchen words\n\nWords:\n1. pan\n2. olive oil\n3. café\n",
        "count,Term\n3,pan\n2,olive oil\n1,café\n",
        "pan\t3\nolive oil\t2\ncafé\t1\n",
        '["pan", "olive oil", "café"]',
    ],
)
def test_same_word_list(save, content):
    assert read_words(save("a.txt", content)) == ["pan", "olive oil", "café"]


def test_tokens_stay_as_typed(save):
    words = ["[CLS]", "#tag", "1,000", ",", '"', "-", "word"]
    assert read_words(save("a.txt", "\n".join(words))) == words


@pytest.mark.parametrize(("separator", "inside"), [(",", ";"), (",", "|"), (",", "\t"), (";", "|")])
def test_a_character_that_every_quoted_text_holds_is_no_separator(tmp_path, separator, inside):
    rows = [f'"Text {n}{inside} with ""quotes""{inside} more"{separator}{n}' for n in range(20)]
    (tmp_path / "a.csv").write_text("\n".join([f"text{separator}score", *rows]))
    assert numbers_of(tmp_path / "a.csv", 2).tolist() == list(range(20))
