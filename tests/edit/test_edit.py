"""Edits against plain formulas, the files that they write, and the advice on which to make."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import conceptual_shadows as cs
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.statistics import Spectrum
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.compare.yardsticks import Target
from conceptual_shadows.features.edit import files
from conceptual_shadows.features.edit.stages import study
from conceptual_shadows.features.edit.study import check_erasure
from conceptual_shadows.features.edit.transform import EditSteps, fit_edit
from conceptual_shadows.opening import space_of
from conceptual_shadows.space import Space
from made_up import planted, write_vectors
from made_up_texts import settings_for, tickets
from made_up_topics import SIZE, TOPICS, topical

TABLE = planted(words=["größe", '"a,b"'])
X = TABLE.table
CONCEPTS = [{"name": t, "words": [f"{t}{n}" for n in range(SIZE)]} for t in TOPICS]


def test_each_step_is_its_plain_formula():
    space, centred = cs.open(TABLE), X - X.mean(axis=0)
    directions = np.linalg.svd(centred, full_matrices=False)[2]
    zeroed = X * ~np.isin(range(12), [3, 7])
    for zero in ("outliers", "Outliers", "3, 7", [7, 3]):
        assert (space.edit(zero=zero).vectors == zeroed).all()
    assert space.edit(center=True).vectors == pytest.approx(centred, abs=1e-5)
    rest = centred - centred @ directions[:2].T @ directions[:2]
    assert space.edit(remove_top=2).vectors == pytest.approx(rest, abs=1e-5)
    assert abs(space.edit(keep=4).vectors) == pytest.approx(
        abs(centred @ directions[:4].T), abs=1e-4
    )
    assert (space.edit(quantize="binary").vectors == np.sign(X)).all()
    assert abs(space.edit(quantize="int8").vectors - X * 127 / abs(X).max()).max() <= 0.501
    twice = cs.open(replace(TABLE, table=zeroed)).edit(remove_top=1).vectors
    assert space.edit(zero="outliers", remove_top=1).vectors == pytest.approx(twice, abs=1e-5)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({}, "No edit was asked for"),
        ({"zero": "12"}, "numbers from 0 to 11"),
        ({"zero": "-1"}, "no dimension"),
        ({"zero": range(12)}, "every dimension"),
        ({"keep": 13}, "allow 2 to 12"),
        ({"remove_top": 0}, "allow 1 to 11"),
        ({"quantize": "int4"}, "int8 or binary"),
        ({"erase": "gender"}, "no concept or column 'gender'"),
    ],
)
def test_an_impossible_edit_is_refused(steps, message):
    with pytest.raises(ShadowsError, match=message):
        cs.open(TABLE).edit(**steps)


@pytest.mark.parametrize("classes", [0, 2, 5])
def test_the_erasure_is_concept_erasures_without_shrinkage(classes):
    if not hasattr((torch := pytest.importorskip("torch")).jit, "script"):
        pytest.skip("concept-erasure needs torch.jit.script, which this PyTorch has dropped")
    peer = pytest.importorskip("concept_erasure")
    rng = np.random.default_rng(classes)
    x = (rng.normal(size=(500, 10)) @ rng.normal(size=(10, 10)) + 3).astype(np.float32)
    values = x[:, 0] + rng.normal(size=500)
    if classes:
        values = np.argsort(np.argsort(values + x[:, 1] ** 2)) * classes // 500
    z = np.eye(classes)[values] if classes else values
    theirs = peer.LeaceEraser.fit(
        torch.tensor(x).double(), torch.tensor(z), shrinkage=False, svd_tol=1e-8
    )
    ours = fit_edit(EditSteps(erase="z"), Spectrum(x), Target("z", values * 1.0, not classes))
    assert ours(x + 1) == pytest.approx(theirs(torch.tensor(x + 1).double()).numpy(), abs=2e-3)


def test_an_erased_concept_has_no_mean_difference_even_beside_dead_dimensions():
    table = topical(filler=300)
    table.table[:, 5] *= 1e-30
    edited = space_of(table, {"concepts": CONCEPTS}, "test").edit(erase="KA")
    inside, outside = np.split(edited.vectors, [SIZE])
    assert inside.mean(axis=0) == pytest.approx(outside.mean(axis=0), abs=1e-4)
    assert np.linalg.matrix_rank(edited.vectors - table.table, tol=0.01) == 1


def test_the_three_checks_show_what_neighbours_keep():
    rng = np.random.default_rng(0)
    clusters = rng.integers(40, size=2000)
    x = (rng.normal(size=(40, 30))[clusters] + 0.3 * rng.normal(size=(2000, 30))).astype("f")
    found = check_erasure(EditSteps(erase="z"), x, Target("z", clusters % 2 * 1.0), 0)
    assert found.before.probe_on_fitted > 0.8 and found.before.probe_on_unseen > 0.8
    assert found.after.probe_on_fitted == pytest.approx(found.chance, abs=0.07)
    assert found.after.probe_on_unseen < 0.7 and found.after.nearest > 0.95


@pytest.mark.parametrize("ending", files.WRITERS)
@pytest.mark.parametrize("steps", [{"keep": 5}, {"center": True, "quantize": "int8"}])
def test_every_row_reads_back_and_the_transform_gives_it_in_one_line(
    tmp_path, monkeypatch, ending, steps
):
    monkeypatch.setattr(files, "BLOCK_CELLS", 200)
    space = space_of(TABLE, {"embeddings": {"max_words": 100}}, "test")
    out, transform, *_ = space.edit(**steps).save(tmp_path / f"out{ending}")
    back, t = cs.load_embeddings(out), np.load(transform)
    assert len(space.labels) == 100 and back.words == TABLE.words
    by_line = eval(str(t["formula"]), {"np": np, "x": X, "t": t})
    assert back.vectors == pytest.approx(by_line, abs=1e-5)
    if ending == ".parquet":
        assert (np.stack(pd.read_parquet(out)["vector"]) == back.vectors).all()
    elif ending in (".vec", ".txt", ".bin"):
        reader = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format
        theirs = reader(out, binary=ending == ".bin")
        assert theirs.index_to_key == TABLE.words and (theirs.vectors == back.vectors).all()


@pytest.mark.parametrize("size", [1e-20, 1e20])
def test_the_file_and_the_transform_are_in_the_models_own_values(tmp_path, size):
    edited = cs.open(replace(TABLE, table=X * np.float32(size))).edit(center=True)
    back = cs.load_embeddings(edited.save(tmp_path / "out.npz")[0])
    for found in (back.vectors, edited.vectors, edited.transform(X * np.float32(size))):
        assert found / size == pytest.approx(X - X.mean(axis=0), abs=1e-5)


def test_spaces_and_missing_vectors_lose_no_row(tmp_path):
    words = ["new york", "new_york", *TABLE.words[2:]]
    table = Embeddings("t", words, X * (np.arange(len(X)) != 5)[:, None])
    back = cs.load_embeddings(cs.open(table).edit(center=True).save(tmp_path / "out.vec")[0])
    assert back.words == ["new_york_", *words[1:]]
    assert np.flatnonzero(~back.vectors.any(axis=1)).tolist() == [5]


def test_a_table_of_texts_keeps_every_row_and_column(tmp_path):
    frame = tickets(each=40, filler=40).assign(id=[f"{n:04}" for n in range(200)])
    frame.loc[7, "text"], frame.loc[8, "text"] = frame.text[3], None
    space = Space(settings_for(tmp_path, frame, texts={"max_texts": 150}))
    edited = space.edit(erase="Topic")
    back = pd.read_parquet(edited.save(tmp_path / "out.parquet")[0])
    pd.testing.assert_frame_equal(back.drop(columns="embedding"), frame.drop(columns="embedding"))
    expected = edited.transform(np.stack(frame.embedding))
    assert np.stack(back.embedding) == pytest.approx(expected, abs=1e-5)
    with pytest.raises(ShadowsError, match="an input"):
        edited.save(tmp_path / "tickets.parquet", force=True)


def test_the_command_ends_with_before_after_and_a_random_edit(tmp_path, shadows):
    write_vectors(tmp_path / "in.vec", TABLE)
    (tmp_path / "my.toml").write_text(f'concepts = [{{name = "f", words = {TABLE.words[:40]}}}]')
    edit = "edit", "in.vec", "-c", "my.toml", "--out"
    found = json.loads(shadows(*edit, "a.vec", "--zero", "outliers", "--json").stdout)
    (score,), (control,) = found["edited"]["scores"], found["random"]["scores"]
    assert score["better"] == "first" and control["second"] > 0.95 > 0.5 > score["second"]
    said = shadows(*edit, "b.vec", "--erase", "f").stdout
    assert all(part in said for part in ("random edit", "unseen rows", "Nearest neighbour"))
    assert "an input" in shadows(*edit, "in.vec", "--center", "--force", ok=False).stderr


def advice(table):
    return space_of(table, {"concepts": CONCEPTS}, "test").get(study)


def test_the_advice_finds_a_planted_fault():
    table = topical(filler=300)
    table.table[:, :6] = 30 * np.random.default_rng(1).normal(size=(len(table), 6))
    found = advice(table)
    assert found.recommended == ["--zero", "outliers"]
    pairs = zip(found.best.held_out, found.best.random, strict=True)
    assert all(d.units == SIZE // 2 and d.second > control.second + 0.1 for d, control in pairs)


@pytest.mark.parametrize("shape", [(3, 2), (3, 50), (11, 3), (40, 200)])
def test_the_smallest_embeddings_get_a_page_without_advice(shape):
    vectors = np.random.default_rng(0).normal(size=shape)
    found = cs.open(vectors, labels=range(shape[0])).get(study)
    assert found.recommended is None and all(0 <= trial.overlap <= 1 for trial in found.trials)


def test_nothing_is_recommended_on_noise():
    words = topical(filler=100).words
    for seed in range(12):
        noise = unit_rows(np.random.default_rng(seed).normal(size=(len(words), 16)))
        assert advice(Embeddings("n", words, noise.astype("f"), language="xx")).recommended is None
