"""Only ShadowsError may come out of a reader, however damaged its file."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pyarrow import parquet

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import delimited
from conceptual_shadows.readers.tables import open_table
from readers.fuzzing import READERS
from readers.samples import FORMATS, WORDS, write, write_model, write_pipeline, write_sample


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_damaged_files(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 3)).astype(np.float32)
    targets = []
    for name in FORMATS:
        (tmp_path / name).mkdir()
        path = write_sample(tmp_path / name, name, WORDS, vectors)
        targets.append((path, sorted(path.parent.iterdir())))
    with suppress(ImportError):  # fastText's models need an extra
        from gensim.test.utils import datapath

        for name in ("toy-model.bin", "non_ascii_fasttext.bin"):
            targets.append((shutil.copy(datapath(name), tmp_path), [tmp_path / name]))
    (tmp_path / "a.jsonl").write_text('{"text": "a", "score": 1}\n{"text": "b", "score": 2}\n')
    targets.append((tmp_path / "a.jsonl", [tmp_path / "a.jsonl"]))
    model, pipeline = write_model(tmp_path / "model"), write_pipeline(tmp_path / "pipeline")
    targets.append((f"hf:{model}", sorted(model.iterdir())))
    targets.append((pipeline, [pipeline / "meta.json", *sorted((pipeline / "vocab").iterdir())]))

    rounds = os.environ.get("SHADOWS_FUZZ_ROUNDS", "25")
    script = Path(__file__).with_name("fuzzing.py")
    command = [sys.executable, script, json.dumps(targets, default=str), rounds]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


NAMES = st.sampled_from(["text", "word", "score", "embedding", "query", "answer", "d0", "d1", ""])
CELLS = ["a b c", "", " ", "1,5", "[0.5, 1]", "[]", "2024-01-02", "9999-12-31", "4 of 5", "\ud800"]
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(CELLS)
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner), max_leaves=4
)
WHOLE = st.none() | st.integers(-(2**31), 2**31 - 1)
VECTORS = st.none() | st.lists(st.none() | st.floats(), min_size=2, max_size=3)
TYPED = [
    (st.none() | st.sampled_from(CELLS[:-1]), [pa.string(), pa.large_binary(), pa.string_view()]),
    (st.binary(max_size=3), [pa.binary()]),
    (WHOLE, [pa.int64(), pa.date32(), pa.timestamp("s"), pa.timestamp("ns", "UTC")]),
    (WHOLE, [pa.decimal128(20, 2), pa.duration("ns"), pa.time64("ns"), pa.timestamp("ms", "X/Y")]),
    (st.none() | st.floats(), [pa.float32(), pa.float64()]),
    (st.none() | st.booleans(), [pa.bool_()]),
    (st.none(), [pa.null(), pa.list_(pa.null())]),
    (VECTORS, [pa.list_(pa.float64()), pa.large_list(pa.float32())]),
    (st.lists(VECTORS, max_size=2), [pa.list_(pa.list_(pa.float32()))]),
    (st.dictionaries(NAMES, WHOLE), [pa.map_(pa.string(), pa.int64()), pa.struct({"d0": "int64"})]),
]
ARRAYS = st.one_of(
    st.builds(pa.array, st.lists(cells, min_size=3, max_size=3), st.just(kind))
    for cells, kinds in TYPED
    for kind in kinds
)
FINE = {"text": ["a b c", "d e f", "g h i"], "embedding": [[0.5, 1], [2, 3], [4, 0.5]]}


def read_in_every_way(path):
    for reader in READERS.values():
        with suppress(ShadowsError):
            reader(path)


@given(st.lists(st.dictionaries(NAMES, VALUES), max_size=3), st.booleans(), st.integers(0, 2))
def test_any_json(tmp_path_factory, records, fine, form):
    records = [{k: v[n] for k, v in FINE.items() if fine} | r for n, r in enumerate(records)]
    texts = "\n".join(map(json.dumps, records)), json.dumps(records), json.dumps(records[:1])[1:-1]
    read_in_every_way(write(tmp_path_factory.getbasetemp() / "any.json", texts[form]))


@given(st.dictionaries(NAMES, ARRAYS, max_size=3), st.booleans())
def test_any_types_in_parquet(tmp_path_factory, columns, fine):
    path = tmp_path_factory.getbasetemp() / "any.parquet"
    parquet.write_table(pa.table((FINE if fine else {}) | columns), path)
    read_in_every_way(path)


@given(st.lists(st.sampled_from([*',,"\n\n \xa0#a1', '""', "\na,1\n"])).map("".join))
@example("\xa0,\n")
def test_arrow_and_the_csv_module_read_alike(tmp_path_factory, rest):
    def cells():
        with suppress(ShadowsError):
            return list(map((table := open_table(path)).texts, table.columns))

    path = write(tmp_path_factory.getbasetemp() / "any.csv", "text,score\n" + "a,1\n" * 9 + rest)
    by_arrow = cells()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "parse_block", lambda *_: None)
        assert cells() == by_arrow
