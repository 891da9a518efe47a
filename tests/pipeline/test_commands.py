import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.pipeline.cache import MAX_BYTES
from made_up import numbered, planted, write_vectors

HEAVY = {"spacy", "torch", "scipy", "sklearn", "numba", "matplotlib", "pyarrow", "nltk", "mkdocs"}
TRACED = {"PYTHONPROFILEIMPORTTIME": "1"}


def imported(stderr):
    found = set(re.findall(r"\| +(\w+)$", stderr, re.MULTILINE))
    assert "conceptual_shadows" in found
    return found


def test_help_and_import_load_no_heavy_library(shadows):
    done = shadows("--help", env=os.environ | TRACED)
    command = [sys.executable, "-c", "import conceptual_shadows"]
    plain = subprocess.run(command, env=os.environ | TRACED, capture_output=True, text=True)
    assert not imported(done.stderr + plain.stderr) & (HEAVY | {"numpy", "pydantic"})


@pytest.mark.real
def test_the_default_report_keeps_its_promises(shadows, site):
    project, environment = site.folder.parent, os.environ | TRACED | {"SITE_URL": site.url}
    shadows("word", "garlic", "the", cwd=project)
    for command in (["build"], ["word", "garlic", "the"]):
        done = shadows(*command, cwd=project, env=environment)
        assert not imported(done.stderr) & HEAVY
        assert " ...\n" not in done.stderr

    pages = "".join(page.read_text("utf-8") for page in site.folder.rglob("*.html"))
    figures = re.findall(r"<figure.*?</figure>", pages, re.DOTALL)
    assert len(figures) > 100
    for figure in figures:
        assert "<figcaption>" in figure
        assert 'class="key"' in figure or "<img" not in figure
        assert not re.search(r"<img(?![^>]* alt=)|<svg(?![^>]* aria-)", figure)
    headings = re.findall(r"<h\d.*?</h\d>", pages)
    index = json.loads((site.folder / "search/search_index.json").read_bytes())
    searched = (entry["title"] + " " + entry["text"] for entry in index["docs"])
    shown = " ".join([*figures, *headings, *searched])
    # Compounds stay whole: "doo-wop" is harmless.
    words = set(re.findall(r"[a-z][a-z_-]+", re.sub(r"<[^>]*>", " ", shown).lower()))
    assert not set(filter(is_explicit, words))


def test_any_command_prunes_the_cache(work, shadows):
    old = work.path / "cache/stages/old"
    old.mkdir(parents=True)
    with (old / "0.npy").open("wb") as sparse:
        sparse.truncate(MAX_BYTES + 1)
    shadows("inspect", "absent.vec", ok=False)
    assert not old.exists()


def test_inspect(work, shadows):
    facts = json.loads(shadows("inspect", "first.vec", "--json").stdout)
    assert (facts["words"], facts["dimensions"], facts["outliers"]) == (160, 12, [3, 7])
    assert re.search(r"Outliers +3 \(", shadows("inspect", "first.vec").stdout)


def test_word_as_text_json_and_picture(work, shadows):
    given = "--embeddings", "second.vec"
    assert "Raw dimensions (left): 1 -" in shadows("word", "Adequate", *given).stdout
    (entry,) = json.loads(shadows("word", "adequate", *given, "--json", "--png", "a.png").stdout)[
        "words"
    ]
    assert entry["vector"] == pytest.approx(planted(7, 1, 4)["adequate"], abs=1e-4)
    assert Image.open(work.path / "a.png").width > 100
    assert "Did you mean 'adequate'" in shadows("word", "adequat", *given, ok=False).stderr


@pytest.mark.real
@pytest.mark.parametrize("shape", [(3, 2), (40, 13), (30, 101)])
def test_a_whole_report_builds_strictly_for_any_shape(tmp_path, shadows, shape):
    vectors = np.random.default_rng(0).normal(size=shape)
    vectors[:, 2:3] = 1
    write_vectors(tmp_path / "my.vec", numbered(vectors))
    shadows("build", "--embeddings", "my.vec")
    project = tmp_path / "shadows-report"
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=project, check=True)
    results = json.loads((project / "site/report/results.json").read_bytes())
    assert (len(results["layout"]["cells"]), results["register"]["pair"]) == (shape[1], None)
    assert {claim["subject"] for claim in results["claims"]} == {"tagger"}
    pages = "".join(page.read_text() for page in project.glob("docs/**/*.md"))
    assert not re.search(r"\bnan\b|\binf\b|GloVe vectors", re.sub(r"data[:-][^ ]*", "", pages))
