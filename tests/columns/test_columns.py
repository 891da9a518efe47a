"""Columns with a known relation to the vectors, and with none."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from conceptual_shadows.features.columns.kinds import LENGTH, LeftOut, may_publish, recognise
from conceptual_shadows.features.columns.neighbourhood import find_neighbourhood, one_row_each
from conceptual_shadows.features.columns.study import TextRows, study_columns
from made_up_texts import BOTH, FILLER, TOPICS, rendered, tickets


def studied(vectors, **columns):
    """On the vectors' own dimensions."""
    vectors = vectors.astype(np.float32)
    groups = find_neighbourhood(vectors, 0).groups
    rows = TextRows(vectors, lambda v: v, np.arange(len(vectors)), groups, [""] * len(vectors))
    variables = [recognise(name, np.asarray(cells).tolist()) for name, cells in columns.items()]
    return study_columns(rows, variables, 0).columns


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("team", ["red", "Red", "blue", None] * 10, "category"),
        ("open", [True, False] * 20, "category"),
        ("paid", [0.0, 1.0] * 20, "category"),
        ("cluster", [n % 20 for n in range(200)], "category"),
        ("customerID", [1000 + n % 8 for n in range(80)], "category"),
        ("reply", ["Thanks, we will look.", "Please call us back."] * 20, "category"),
        ("stars", [1, 2, 3, 4, 5] * 8, "number"),
        ("price", [n * 1.5 for n in range(40)], "number"),
        ("views", [n * n for n in range(40)], "number"),
        ("day", [f"2024-01-{n:02}" for n in range(1, 30)] + ["N/A"], "date"),
        ("sent", [f"2024-01-{n:02}T10:00:00Z" for n in range(1, 30)], "date"),
        ("day", [f"1/{n}/2024 9:30 AM" for n in range(1, 30)], "date"),
        ("Tag", [f"{n:02}.03.2024" for n in range(1, 30)], "date"),
        ("day", [f"May {n}, 2024" for n in range(1, 30)], "date"),
        ("day", [f"1/{n}/2024" for n in range(1, 13)], "ambiguous date"),
        ("day", [f"2024-01-{n:02}" for n in range(1, 30)] + ["soon"], "date"),
        ("price", [f"{n}.50" for n in range(40)] + ["free"], "number"),
        ("price", [f"1,{n + 200}" for n in range(40)], "unclear number"),
        ("ticket", [f"T-{n * 37}" for n in range(40)], "id"),
        ("ticket_id", [n * 37 for n in range(40)], "id"),
        ("n", list(range(500, 540)), "id"),
        ("mail", [f"user{n}@example.org" for n in range(40)], "id"),
        ("answer", [f"We sent parcel {n} to you." for n in range(40)], "free text"),
        ("answer", [f"我们已经寄出了包裹{n}" for n in range(40)], "free text"),
        ("source", ["web", "Web", None] * 10, "constant"),
        ("pair", [f"p{n // 3}" for n in range(60)], "rare"),
    ],
)
def test_what_a_column_holds(name, cells, kind):
    found = recognise(name, cells)
    assert (found.reason if isinstance(found, LeftOut) else found.kind) == kind


def test_dates_are_ordered_by_time_and_not_by_spelling():
    found = recognise("day", ["13/01/2024", "02/02/2023", None, "01/03/2024"])
    assert found.values == ["2023-02-02", "2024-01-13", "2024-03-01"]
    assert found.codes.tolist() == [1, 0, -1, 2]


@given(st.lists(st.sampled_from([0.5] * 40 + [n + 0.5 for n in range(30)]), min_size=60))
def test_parts_of_a_number_are_in_order_and_none_is_empty(cells):
    cells = [*cells, 99.5]
    found = recognise("amount", cells)
    if not isinstance(found, LeftOut) and found.kind == "number":
        assert set(found.codes) == set(range(len(found.values))) != {0}
        assert (np.diff(found.codes[np.argsort(cells)]) >= 0).all()


def test_planted_columns_are_found_on_their_own_pixels():
    rng = np.random.default_rng(0)
    vectors, team = rng.normal(size=(900, 40)), rng.choice(["a", "b", "c"], 900)
    vectors[team == "b", 5] += 3
    price = vectors[:, 9] + rng.normal(size=900)
    teams, prices = studied(vectors, team=team, price=price)
    assert teams.encoded and prices.encoded
    assert [c.pixel for c in teams.strongest] == [5] and [c.pixel for c in prices.strongest] == [9]
    between = sum((team == t).mean() * vectors[team == t, 5].mean() ** 2 for t in "abc")
    explained = (between - vectors[:, 5].mean() ** 2) / vectors[:, 5].var()
    assert teams.shadow[5] == pytest.approx(explained, abs=1e-3)
    assert prices.shadow[9] == pytest.approx(spearmanr(price, vectors[:, 9])[0], abs=1e-3)
    assert prices.score == pytest.approx(0.69, abs=0.05) and abs(prices.shuffled) < 0.1
    b = next(value for value in teams.values if value.name == "b")
    expected = vectors[team == "b"].mean(axis=0) - vectors[team != "b"].mean(axis=0)
    assert b.shadow == pytest.approx(expected, abs=1e-4) and b.axes == [5] and b.score > 0.97


def test_times_within_one_minute_can_be_encoded():
    vectors = np.random.default_rng(0).normal(size=(200, 8))
    times = [f"2024-01-01T10:00:{second:02.0f}" for second in 30 + 8 * vectors[:, 2]]
    (found,) = studied(vectors, sent=times)
    assert found.kind == "date" and found.score > 0.95


def test_one_encoded_value_among_many_is_enough():
    rng = np.random.default_rng(0)
    vectors, values = rng.normal(size=(3000, 20)), rng.integers(100, size=3000)
    vectors[values == 7, 3] += 4
    assert studied(vectors, label=values)[0].encoded


@pytest.mark.parametrize(("count", "width"), [(60, 8), (200, 150), (1500, 30)])
def test_random_columns_are_unencoded(count, width):
    rng = np.random.default_rng(count)
    columns = {f"{k} {n} label": rng.integers(k, size=count) for k in (2, 3, 6) for n in range(4)}
    columns |= {f"size {n}": rng.exponential(size=count) for n in range(3)}
    found = studied(rng.standard_t(5, size=(count, width)), **columns)
    assert len(found) == 15 and not any(c.encoded or c.strongest for c in found)


@pytest.mark.parametrize("offset", [0, 3])
def test_duplicates_do_not_make_a_random_column_look_encoded(offset):
    rng = np.random.default_rng(0)
    copies = np.repeat(rng.normal(size=(80, 60)), 30, axis=0) + offset
    coin = np.repeat(rng.choice(["heads", "tails"], 80), 30)
    (found,) = studied(copies + 0.05 * rng.normal(size=copies.shape), coin=coin)
    assert found.tested == 80 and not found.encoded


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1))
def test_a_split_takes_one_usable_row_of_each_group(rows):
    groups, usable = map(np.array, zip(*rows, strict=True))
    taken = one_row_each(groups, usable, 0)
    assert usable[taken].all() and sorted(groups[taken]) == sorted(set(groups[usable]))


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        *(("team", value, True) for value in ("card_declined", "New York", "tier 2", "5", "退款")),
        *(("team", value, False) for value in ("ann@example.org", "example.org", "ACC-1234")),
        *(("team", value, False) for value in ("10 Downing Street", "we will call you back soon")),
        ("user_id", "u7", False),
    ],
)
def test_which_values_may_be_published(name, value, allowed):
    column = recognise(name, [value, "other"] * 5)
    assert may_publish(column, value, FILLER[:5]) == allowed
    assert not may_publish(column, value, [*FILLER[:4], "My!", "my 2", "MY"])


def test_the_pages_of_a_table(tmp_path):
    frame, rng = tickets(), np.random.default_rng(1)
    later = (frame.topic == "travel") * 200 + rng.integers(100, size=len(frame))
    frame["opened"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(later, "D")
    frame["<b>coin|*"] = rng.choice(["<i>heads", "=tails"], len(frame))
    frame["ticket"] = [f"T{n}" for n in range(len(frame))]
    frame["reply"] = frame.text.str.upper()
    files, results = rendered(tmp_path, frame, ["columns"], publish=BOTH)
    columns = {column["name"]: column for column in results["columns"]["columns"]}
    encoded = {name: column["encoded"] for name, column in columns.items()}
    assert encoded == {"topic": True, "opened": True, "<b>coin|*": False, LENGTH: True}
    axes = {value["name"]: value["axes"][:1] for value in columns["topic"]["values"]}
    assert len({axes[topic][0] for topic in TOPICS}) == 4
    assert columns["opened"]["strongest"][0]["pixel"] == axes["travel"][0]
    page = files["report/columns/index.md"]
    assert page.count("<td>unencoded</td>") == 1
    assert "ticket</strong> looks like an id" in page and "reply</strong> is free text" in page
    assert "2024-01-01 to " in files["report/columns/2/index.md"]
    pages = json.dumps([text for name, text in files.items() if name.endswith(".md")])
    assert "<b>coin" not in pages and "<i>heads" not in pages


@pytest.mark.parametrize("count", [3, 12, 40])
def test_a_tiny_table_has_its_pages(tmp_path, count):
    files, _ = rendered(tmp_path, tickets()[:count], ["columns", "fixes"], publish=BOTH)
    assert "# Columns" in files["report/columns/index.md"] and files["report/fixes/index.md"]
