"""Saved models and the exported embedding."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import conceptual_shadows as cs
from convolution.planted import embedding
from readers.fuzzing import damage

TEXT = "w1 red fox jumps w2"


@pytest.fixture
def saved(trained, tmp_path):
    trained.save(tmp_path / "model.npz")
    return tmp_path / "model.npz"


def rewrite(file, header=(), **arrays):
    stored = dict(np.load(file, allow_pickle=False))
    text = json.dumps(json.loads(stored["header"].tobytes()) | dict(header))
    np.savez(file, **stored | {"header": np.frombuffer(text.encode(), np.uint8)} | arrays)


def test_a_loaded_model_answers_as_the_saved_one(trained, saved):
    table = embedding()
    reordered = replace(table, words=table.words[::-1], table=table.table[::-1])
    loaded = cs.load_cnn(saved, reordered)
    assert loaded.explain(TEXT) == trained.explain(TEXT)
    assert loaded.dream(TEXT) == trained.dream(TEXT)


@pytest.mark.parametrize("other", [embedding(seed=1), embedding(8), embedding(words=["a", "b"])])
def test_another_embedding_is_refused(saved, other):
    with pytest.raises(cs.ShadowsError, match="was trained on 'made-up'"):
        cs.load_cnn(saved, other)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"header": {"format": 2}}, "newer version"),
        ({"header": {"words": []}}, "damaged"),
        ({"header": {"scale": {"name": "x", "low": 0, "high": 1, "log_offset": -5}}}, "damaged"),
        ({"weights": np.zeros(3)}, "damaged"),
        ({"weights": np.full(32, np.nan)}, "damaged"),
        ({"weights": np.array([{}] * 32, object)}, "damaged"),
    ],
)
def test_an_unsound_file_is_refused(saved, change, message):
    rewrite(saved, **change)
    with pytest.raises(cs.ShadowsError, match=message):
        cs.load_cnn(saved, embedding())


def test_damage_never_changes_an_answer(trained, saved):
    clean, rng = saved.read_bytes(), random.Random(0)
    for _ in range(200):
        saved.write_bytes(damage(clean, rng))
        with suppress(cs.ShadowsError):
            assert cs.load_cnn(saved, trained.embeddings).score(TEXT) == trained.score(TEXT)


def test_only_a_model_is_overwritten(trained, saved):
    trained.save(saved)
    notes = saved.with_name("notes.npz")
    notes.write_text("mine")
    for write in (trained.save, trained.export):
        with pytest.raises(cs.ShadowsError, match="exists"):
            write(notes)
    assert notes.read_text() == "mine"


def test_the_export_loads_as_an_embedding(trained, tmp_path):
    trained.export(tmp_path / "new.npz", words=20)
    loaded, expected = cs.load_embeddings(tmp_path / "new.npz"), trained.transfer(20)
    assert loaded.words == expected.words and len(loaded) == 20
    assert loaded.vectors == pytest.approx(expected.vectors, rel=1e-3, abs=1e-4)
