"""Faults are planted in a table, and looked for in the downloads by the table's own rows."""

import io

import numpy as np
import pandas as pd
import pytest

from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.features.columns.kinds import recognise
from conceptual_shadows.features.columns.neighbourhood import find_neighbourhood
from conceptual_shadows.features.columns.study import TextRows
from conceptual_shadows.features.fixes.slices import choose_pair, find_slices, mark_mistakes
from conceptual_shadows.features.fixes.study import study_fixes
from made_up_texts import BOTH, TOPICS, rendered, tickets

FLIPPED, STRAYS = list(range(20, 400, 20)), [7, 333]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    frame = tickets(each=150, filler=0, width=64).rename(columns={"topic": "label"})
    rng, vectors = np.random.default_rng(1), np.stack(frame.embedding)
    weak = frame.label == "cars"
    wrong = rng.random(len(frame)) < np.where(weak, 0.6, 0.05)
    frame["Predicted label"] = np.where(wrong, "other", frame.label)
    frame.loc[FLIPPED, "label"] = np.where(frame.label[FLIPPED] == "bank", "travel", "bank")
    vectors[STRAYS] = [-vectors.mean(axis=0), np.linalg.svd(vectors)[2][-1]]
    vectors[501] = vectors[11] + 0.05 * rng.normal(size=64)
    vectors[[502, 503]] = vectors[12]
    frame.loc[502, "text"] = frame.text[12]
    vectors[55] = vectors[weak].mean(axis=0)
    frame.loc[[55, 501, 502, 503], "label"] = ["cars", *frame.label[[11, 12, 12]]]
    frame.loc[2, "text"] = ""  # it is not analysed, and still counts as a row
    frame["embedding"], frame["id"] = list(vectors), [f"T{n}" for n in range(len(frame))]
    frame["coin"] = rng.choice(["heads", "tails"], len(frame))
    files, results = rendered(tmp_path_factory.mktemp("fixes"), frame, ["fixes"], publish=BOTH)

    def download(name):
        table = pd.read_csv(io.StringIO(files[f"report/data/fixes/{name}.csv"]))
        table.index = table.row - 1
        assert list(table.id) == list(frame.id[table.index])
        assert list(table.text) == list(frame.text[table.index])
        return table

    return frame, results, download


def test_duplicates(planted):
    _, results, download = planted
    assert download("duplicates").group.to_dict() == {12: 1, 502: 1, 503: 1, 11: 2, 501: 2}
    assert results["fixes"]["duplicates"]["exact"] == 2


def test_strays_and_hubs(planted):
    download = planted[2]
    assert set(download("far-texts").index) == set(STRAYS)
    assert download("hubs").index[0] == 55


def test_flipped_labels(planted):
    _, results, download = planted
    assert set(download("contradicted-labels-1").index) - set(STRAYS) == set(FLIPPED)
    judged = {labels["column"]: labels["judged"] for labels in results["fixes"]["labels"]}
    assert judged == {"label": True, "coin": False}


def test_a_weak_slice(planted):
    frame, results, download = planted
    first = results["fixes"]["mistakes"]["slices"][0]
    assert first["wrong"] > 0.45 > 0.2 > first["wrong_elsewhere"]
    rows = download("weak-slices").query(f"axis == {first['axis']}")
    assert (rows.label != rows["Predicted label"]).all()
    assert (frame.label[rows.index] == "cars").mean() > 0.85 and len(rows) > 50


def test_each_weak_slice_is_reported_once():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(6000, 40)).astype(np.float32)
    values[:, 1:30] = 0.9 * values[:, :1] + 0.44 * values[:, 1:30]  # all echo the first
    rates = np.where(values[:, 0] > 1, 0.9, np.where(values[:, 35] < -2, 0.5, 0.05))
    columns = {"y": [1] * 6000, "guess": (rng.random(6000) > rates).astype(int).tolist()}
    rows = TextRows(values, lambda v: v, np.arange(6000), np.arange(6000), [])
    found = find_slices(rows, columns, "y", "guess", 0)[0].slices
    assert [(each.axis, each.cut) for each in found] == [(0, 1), (35, -2)]
    assert [each.wrong for each in found] == pytest.approx([0.9, 0.5], abs=0.12)


@pytest.mark.parametrize(("count", "width"), [(40, 16), (1500, 4), (1500, 12), (2500, 200)])
@pytest.mark.parametrize("seed", range(3))
def test_noise_gives_no_finding(count, width, seed):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(count, width)).astype(np.float32)
    columns = {name: rng.choice(list("aab"), count).tolist() for name in ("label", "prediction")}
    near, places = find_neighbourhood(vectors, seed), np.arange(count)
    rows = TextRows(vectors, lambda v: v, places, near.groups, [""] * count)
    variables = [recognise(*column) for column in columns.items()]
    found = study_fixes(rows, near, places, columns, variables, (None, None), seed)
    assert found.downloads == {} and found.mistakes.slices == []


def test_neighbours_skip_duplicates_however_many_there_are():
    rng = np.random.default_rng(0)
    distinct = rng.normal(size=(60, 32))
    owners = np.repeat(np.arange(60), [50, 25, 3, *[1] * 57])
    vectors = (distinct[owners] + 1e-4 * rng.normal(size=(len(owners), 32))).astype(np.float32)
    near = find_neighbourhood(vectors, 0)
    cosines = unit_rows(distinct) @ unit_rows(distinct).T
    assert (near.groups == owners).all()
    assert (owners[near.others] == np.argsort(-cosines)[owners, 1:11]).all()


@pytest.mark.parametrize(
    ("names", "label"),
    [
        (["Label", "kind", "Prediction"], "Label"),
        (["y_true", "kind", "y_pred"], "y_true"),
        (["intent", "label", "predictedIntent"], "intent"),
        (["team", "pred"], "team"),
    ],
)
def test_usual_names(names, label):
    columns = dict.fromkeys(names, ("a", "b")) | {"pred_score": (0.3, 0.9), "coin": ("x", "y")}
    assert choose_pair(columns, None, None) == (label, names[-1])


def test_two_predictions_are_not_chosen_between():
    columns = dict.fromkeys(["label", "pred_a", "pred_b"], ("a", "b"))
    with pytest.raises(NotApplicableError, match="“pred_a”, “pred_b”"):
        choose_pair(columns, None, None)


@pytest.mark.parametrize(
    ("labels", "predictions", "marks"),
    [
        (["a", "B", None, "a"], ["A", "b", "a", "b"], [0, 0, -1, 1]),
        ([1, 0, 1], [1.0, 1.0, None], [0, 1, -1]),
        ([True, False], [1, 1], [0, 1]),
        ([1, 0, 1, 0], [0.9, 0.6, 0.2, None], [0, 1, 1, -1]),
        ([1.5, 2.5, 3.5, 4.5, 5.5], [1.6, 2.4, 9.1, 4.5, 5.3], [0, 0, 1, 0, 0]),
    ],
)
def test_what_counts_as_a_mistake(labels, predictions, marks):
    assert mark_mistakes(labels, predictions)[0].tolist() == marks


def test_numbered_predictions_for_named_labels_are_not_all_mistakes():
    with pytest.raises(NotApplicableError, match="none of the label's values"):
        mark_mistakes(["a", "b"], [0, 1])


def test_columns_named_in_the_settings(tmp_path):
    frame = tickets(each=60, filler=100)
    frame["Bot says"] = frame.topic.replace("bank", next(reversed(TOPICS)))
    named = {"label_column": "Topic", "prediction_column": "bot_says"}
    mistakes = rendered(tmp_path, frame, ["fixes"], texts=named)[1]["fixes"]["mistakes"]
    assert mistakes["wrong"] == 60 and mistakes["slices"]
    with pytest.raises(ShadowsError, match=r"`label_column`.*Did you mean.*topic"):
        rendered(tmp_path, frame, ["fixes"], texts={"label_column": "topik"})
