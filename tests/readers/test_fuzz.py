"""Only ShadowsError may come out of a reader, however damaged its file."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from readers.samples import FORMATS, WORDS, write_model, write_pipeline, write_sample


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
