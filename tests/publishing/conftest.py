"""A small project, built from a vector file that lies outside it."""

import os
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest

from conceptual_shadows.pipeline.build import build


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "1")
    vectors = np.random.default_rng(0).exponential(size=(120, 12))
    lines = (f"word{row} " + " ".join(map(str, vector)) for row, vector in enumerate(vectors))
    (tmp_path / "private.vec").write_text("\n".join(lines))
    with chdir(tmp_path):
        build(Path("project"), flags={"embeddings.source": "private.vec"}, only=["explore"])
    return tmp_path / "project"


@pytest.fixture
def settle():
    """Replaces a project's settings by these lines, and its vector file."""

    def write(project, *lines):
        draft = project / "draft.toml"
        draft.write_text("\n".join(['embeddings = "../private.vec"', *lines]))
        draft.replace(project / "shadows.toml")

    return write
