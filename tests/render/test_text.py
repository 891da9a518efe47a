"""Users' text stays text."""

import csv
import io
from html.parser import HTMLParser

import markdown
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import conceptual_shadows as cs
from conceptual_shadows.render.data_files import to_csv
from conceptual_shadows.render.markup import as_text, number, percent


class Cell(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html.partition("<tbody>")[2])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))

    def handle_data(self, data):
        self.text += data


@given(st.text("ab<>&|*_`[](){}#!\\\"':=-.", min_size=1))
@example("a|b*c_[d](e)")
@example("x {: onclick=y}")
def test_any_token_survives_markdown(token):
    source = f"| h |\n|---|\n| {as_text(token)} |"
    cell = Cell(markdown.markdown(source, extensions=["tables", "attr_list"]))
    assert cell.tags == [("tr", []), ("td", [])]
    assert cell.text.strip() == token


def test_a_spreadsheet_runs_no_formula_and_keeps_numbers():
    data = to_csv({"word": ["=1+1", "@x", "a,b", "\t=2"], "value": np.array([-1.5, 0, 1, 2])})
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert rows[1:] == [["'=1+1", "-1.5"], ["'@x", "0"], ["a,b", "1"], ["\\t=2", "2"]]


def test_rounding_never_claims_all_or_nothing():
    assert [percent(s) for s in (0, 0.001, 0.999, 1)] == ["0%", "under 1%", "over 99%", "100%"]
    assert [number(v) for v in (-0.002, -1e-9, 1234.5)] == ["−0.002", "0.00", "1,234.50"]


def test_a_shadow_is_red_below_white_at_zero_and_blue_above():
    layout = cs.Layout((2, 2), np.array([[0, 0], [0, 1], [1, 0]]))
    picture = cs.shadow([-1, 0, 1], layout, "<b>")
    (low, zero), (high, spare) = picture.rgb().tolist()
    assert low[0] > low[2] and high[2] > high[0] and zero == [255] * 3 != spare
    assert "<b>" not in picture._repr_html_()
    assert picture._repr_png_().startswith(b"\x89PNG")


def test_a_picture_replaces_only_our_own_file(tmp_path):
    picture = cs.shadow([-1, 1], cs.Layout((1, 2), np.array([[0, 0], [0, 1]])))
    picture.save(tmp_path / "ours.png")
    picture.save(tmp_path / "ours.png")
    (tmp_path / "theirs.png").write_text("mine")
    with pytest.raises(cs.ShadowsError, match="not written by this tool"):
        picture.save(tmp_path / "theirs.png")
    assert (tmp_path / "theirs.png").read_text() == "mine"
