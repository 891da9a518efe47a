"""What a release stored opens in every later one. `released/make.py` makes the samples."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.pipeline.build import build
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import choose

SCORES = {"ours": 0.98451, "shared": 0.96527}  # of "w1 great w2", as 0.1.0 gave them


@pytest.fixture(params=SCORES)
def sample(request, work):
    folder = Path(__file__).parent if request.param == "ours" else request.getfixturevalue("shared")
    with tarfile.open(folder / "released/0.1.0.tar.gz") as archive:
        archive.extractall(work.path, filter="data")
    return request.param


def test_a_saved_model_gives_the_same_score(sample):
    model = cs.load_cnn("model.npz", cs.load_embeddings("project/my.vec"))
    assert model.score("w1 great w2") == pytest.approx(SCORES[sample], abs=1e-5)


@pytest.mark.parametrize("name", ["layout.json", "results.json"])
def test_a_saved_layout_keeps_its_cells(sample, name):
    cells = json.loads(Path("results.json").read_bytes())["layout"]["cells"]
    assert np.array_equal(cs.load_layout(name).cells, cells)


def test_a_project_keeps_its_settings_and_its_edits(sample, work):
    project = Project(work.path / "project")
    root, page = project.root, project.docs / "report/layout/index.md"
    expected = {
        "seed": 3,
        "embeddings": {"source": str(root / "my.vec")},
        "cnn": {"data": root / "reviews.csv", "kernels": 8},
    }
    assert choose(project).only == ["layout", "cnn"]
    page.write_text("My remark")
    typed = project.settings_file.read_text().splitlines()
    project.config_file.write_text(project.config_file.read_text().replace("Layout:", "Grid:"))

    build(root, only=["layout"])
    assert choose(project).settings.model_dump(exclude_unset=True) == expected
    assert set(typed) < set(project.settings_file.read_text().splitlines())
    assert json.loads(project.memory_file.read_bytes()) == {"format": 2, "only": ["layout"]}
    assert (root / "set-aside/1/docs/report/layout/index.md").read_text() == "My remark"
    assert not [*project.docs.rglob("*.npz"), *project.site.path.rglob("*.npz")]
    assert "Grid" in (root / "site/index.html").read_text()
