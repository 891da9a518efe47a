import json
from types import SimpleNamespace

import pytest

from conceptual_shadows.pipeline.build import build
from made_up import planted, write_vectors

QUICK = ["dimensions"]


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A folder with two embeddings, whose outliers are 3 and 7, and 1 and 4."""
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    write_vectors(tmp_path / "first.vec", planted())
    write_vectors(tmp_path / "second.vec", planted(width=7, formal=1, informal=4))
    out = tmp_path / "out"

    def run(embeddings=None, config=None, only=QUICK):
        return build(out, config, {"embeddings.source": embeddings}, only)

    def snapshot(*folders):
        files = [p for folder in folders or ("docs", "site") for p in (out / folder).rglob("*")]
        return {p.relative_to(out): p.read_bytes() for p in files if p.is_file()}

    def results(folder="docs"):
        return json.loads((out / folder / "report/results.json").read_bytes())

    return SimpleNamespace(path=tmp_path, out=out, build=run, snapshot=snapshot, results=results)
