import os

import numpy as np
import pytest

from conceptual_shadows import storage
from conceptual_shadows.core.rankings import RankedWord
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.dimensions import stages as dimensions
from conceptual_shadows.features.layout import stages as layout
from conceptual_shadows.features.overview.stages import items
from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.pipeline.cache import imported_modules
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run, corpus, lazily, setting, stage, use, with_tables
from made_up import planted, write_vectors


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def vectors(tmp_path):
    return write_vectors(tmp_path / "my.vec", planted())


def computed(vectors, **settings):
    run = Run(Settings(embeddings=str(vectors), **settings))
    run.get(layout.study), run.get(dimensions.study)
    return set(run.computed)


def test_only_what_depends_on_a_change_runs_again(vectors):
    everything = computed(vectors)
    assert {"overview.items", "layout.dimension_map", "dimensions.study"} <= everything
    assert computed(vectors) == set()
    assert computed(vectors, layout={"gallery": ["word1"]}) == {"layout.study"}
    assert computed(vectors, seed=1) == everything - {"overview.items"}


@pytest.mark.parametrize("large", [False, True])
def test_an_input_changed_in_place_is_noticed_even_with_the_same_size_and_time(
    vectors, cache, monkeypatch, large
):
    if large:
        monkeypatch.setattr(storage, "LARGE_BYTES", 1000)
        monkeypatch.setattr(storage, "SETTLED_SECONDS", -1)
    everything, before = computed(vectors), vectors.stat()
    assert (cache / "hashes").exists() == large
    vectors.write_bytes(vectors.read_bytes().replace(b"word79", b"wordxx"))
    os.utime(vectors, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert computed(vectors) == everything


@pytest.mark.parametrize("damage", [lambda b: b[:-1] + bytes([b[-1] ^ 1]), lambda b: b""])
@pytest.mark.parametrize("name", ["value.json", "bytes", ".checksum"])
def test_a_damaged_entry_is_computed_again(vectors, cache, name, damage):
    computed(vectors)
    (file,) = cache.glob(f"stages/dimensions.study-*/{name}")
    file.write_bytes(damage(file.read_bytes()))
    assert computed(vectors) == {"dimensions.study"}
    assert computed(vectors) == set()


def test_a_cache_that_cannot_be_written_only_costs_time(vectors, cache, capsys):
    cache.write_text("a file, so no folder can be made here")
    assert computed(vectors) == computed(vectors) != set()
    assert "Not cached" in capsys.readouterr().err


def test_runs_that_share_a_memory_reuse_a_result_until_its_key_changes(vectors):
    memory = {}
    first, again, other = (
        Run(Settings(embeddings=str(vectors), seed=seed), memory=memory).get(dimensions.study)
        for seed in (0, 0, 1)
    )
    assert first is again and other is not first
    assert memory[dimensions.study][1] is other


def test_a_skip_is_cached_with_its_reason():
    @stage()
    def unsuitable(seed=setting("seed")):
        raise NotApplicableError("Too few words.")

    for expected in (1, 0):
        run = Run(Settings())
        with pytest.raises(NotApplicableError, match="Too few words"):
            run.get(unsuitable)
        assert len(run.computed) == expected


def test_only_a_corpus_that_was_read_is_credited_even_from_the_cache(cache):
    (cache / "corpora/used").mkdir(parents=True)
    (cache / "corpora/unused").mkdir()
    used, unused = corpus("used"), corpus("unused")

    @stage()
    def reader(first=lazily(used), second=lazily(unused)):
        return first().name

    for _ in range(2):
        run = Run(Settings())
        run.get(reader)
        assert [found.name for found in run.corpora] == ["used"]


def test_values_come_back_as_they_were():
    value = {(1, "a"): [RankedWord("é\udc80", 0.1, ["x"]), None], "array": [(2,), {"list": 3}]}
    stage_cache.save("key", [value, np.eye(2, dtype=np.float32)])
    loaded, array = stage_cache.load("key")
    assert loaded == value and array.dtype == np.float32 and (array == np.eye(2)).all()


def test_pruning_drops_what_was_used_longest_ago(cache):
    for age, key in enumerate(["new", "old"]):
        stage_cache.save(key, np.zeros(1000))
        os.utime(cache / "stages" / key, (1e9 - age, 1e9 - age))
    stage_cache.prune(max_bytes=10_000)
    assert [entry.name for entry in (cache / "stages").iterdir()] == ["new"]


def test_a_stages_code_includes_what_it_imports_inside_functions():
    modules = imported_modules("conceptual_shadows.features.layout.stages")
    assert "conceptual_shadows.core.annealing" in modules
    assert "conceptual_shadows.features.register.swaps" not in modules


def test_a_stage_can_ask_for_a_second_embeddings_result(vectors, tmp_path):
    other = write_vectors(tmp_path / "other.vec", planted(width=7, formal=1, informal=4))

    @stage(store=False)
    def second():
        return Settings(embeddings=str(other)).embeddings

    @stage()
    def widths(own=use(items), theirs=with_tables(items, embeddings=second)):
        return own.dimensions, theirs.dimensions

    run = Run(Settings(embeddings=str(vectors)))
    assert run.get(widths) == (12, 7)
    assert [found.name for found in run.inputs(widths)] == ["my.vec", "other.vec"]
    assert "overview.items" not in computed(other)
    write_vectors(other, planted(width=9))
    assert Run(run.settings).get(widths) == (12, 9)


def test_another_version_of_a_library_computes_again(vectors, monkeypatch):
    assert np.__version__ in stage_cache.library_versions()
    everything = computed(vectors)
    monkeypatch.setattr(stage_cache, "library_versions", lambda: ["99"])
    monkeypatch.setattr(stage_cache, "code_version", stage_cache.code_version.__wrapped__)
    assert computed(vectors) == everything
