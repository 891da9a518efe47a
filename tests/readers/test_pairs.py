"""Random files of pairs read back exactly, with or without a header, in any order of columns."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.pairs import read_pairs, read_queries, read_rated_pairs

WORDS = st.sampled_from(
    ["pan", "café", "hot oil", "a, b", "x; y", 'say "hi"', "a|b", "#tag", "rye"]
)
ROWS = st.lists(st.tuples(WORDS, WORDS, st.integers(-999, 999)), min_size=3, max_size=12)
STYLES = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "lineterminator": st.sampled_from(["\n", "\r\n", "\n\n"]),
    }
)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """`order` is that of the columns under a header. Without one, there is neither."""
    path = tmp_path_factory.mktemp("pairs") / "a.csv"

    def write(names, rows, order, style):
        if order:
            rows = [[[*row, "seen"][at] for at in order] for row in [names, *rows]]
        csv.writer(text := io.StringIO(), **style).writerows(rows)
        path.write_bytes(text.getvalue().encode())
        return path

    return write


def orders(width):
    return st.none() | st.permutations(range(width)) | st.permutations(range(width + 1))


@given(rows=ROWS, order=orders(2), style=STYLES)
def test_word_pairs_and_queries(written, rows, order, style):
    pairs = [("she", "he"), *((f"{a}{n}", f"{b}{n}") for n, (a, b, _) in enumerate(rows))]
    assert read_queries(written(["Query", "answer"], pairs, order, style)).pairs == pairs
    assert read_pairs(written(["word1", "Word 2"], pairs, order, style)) == list(map(list, pairs))


@given(rows=ROWS, order=orders(3), style=STYLES, mark=st.sampled_from(".,"))
def test_rated_pairs(written, rows, order, style, mark):
    cells = [(a, b, f"{n / 100:.2f}".replace(".", mark)) for a, b, n in rows]
    found = read_rated_pairs(written(["word1", "word2", "score"], cells, order, style))
    assert (found.pairs, found.ratings) == ([row[:2] for row in rows], [r[2] / 100 for r in rows])


def test_rows_that_are_left_out_are_counted(save, capsys):
    assert len(read_queries(save("a.csv", "query,answer\nwho,me\nwhy,\nhow,so\n")).pairs) == 2
    assert "3 rows; queries from `query`; answers from `answer`; 1 left" in capsys.readouterr().err
    with pytest.raises(ShadowsError, match="no row is usable"):
        read_queries(save("a.csv", "query,answer,score\nwho,me,0\nhow,so,0\n"))
