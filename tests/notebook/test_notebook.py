"""One object in a notebook: what displays, what is saved, and what pandas and editors see."""

import ast
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import conceptual_shadows as cs
from findings.reports import WORDS, planted
from made_up_texts import tickets

ROOT = Path(__file__).parents[2]
HOSTILE = "<b>$x_$"
LABELS = [*WORDS[:-1], HOSTILE]
PICTURES = {
    "show": lambda space: space.show("ka1", HOSTILE, "ka1 - lo1 + mi1"),
    "shadows": lambda space: space.shadows(HOSTILE)[0],
    "shadow": lambda space: space.shadows(HOSTILE)[0].raw,
    "atlas": lambda space: space.atlas(),
    "why": lambda space: space.why("ka1", HOSTILE),
    "compare": lambda space: space.compare(space.edit(keep=8)),
}


@pytest.fixture(scope="module")
def space():
    return cs.open(planted(), LABELS)


@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_displays_and_replaces_only_our_own_files(space, kind, tmp_path):
    picture = PICTURES[kind](space)
    assert "<img" in (shown := picture._repr_html_()) and "<b>" not in shown
    for name in ("a.png", "a.SVG") * 2:
        picture.save(tmp_path / name)
    assert Image.open(tmp_path / "a.png").format == "PNG"
    assert ElementTree.parse(tmp_path / "a.SVG").getroot().tag.endswith("svg")
    Image.new("RGB", (2, 2)).save(tmp_path / "theirs.png")
    (tmp_path / "theirs.svg").write_text('<?xml version="1.0"?><svg>Conceptual Shadows</svg>')
    for file in (tmp_path / "theirs.png", tmp_path / "theirs.svg"):
        before = file.read_bytes()
        with pytest.raises(cs.ShadowsError, match="not written by this tool"):
            picture.save(file)
        assert file.read_bytes() == before


def test_a_sum_is_drawn_as_the_sum_of_its_words(space):
    a, b, both = (entry.raw.values for entry in space.show("ka1", "lo1", "ka1 - lo1").entries)
    assert both == pytest.approx(a - b, abs=1e-6)


def test_tables_go_into_pandas(space):
    nearest = space.nearest("ka1", top=30)
    assert list(pd.DataFrame(nearest)) == ["label", "cosine"]
    assert nearest._repr_html_().count("<tr>") == 21 and "of 30 rows" in nearest._repr_html_()
    why = space.why("ka1", "ka2")
    assert pd.DataFrame(why.table).share.sum() + why.rest == pytest.approx(why.cosine)
    assert [row.name for row in space.atlas().table] == space.axes.names
    assert set(pd.DataFrame(space.show("ka1").table).name) <= set(space.axes.names)
    edited = space.edit(keep=8)
    compared = space.compare(edited)
    assert list(pd.DataFrame(compared.table).label[:5]) == compared.moved[:5]
    assert f"{edited.evidence.edited.overlap:.0%}" in edited._repr_html_()


@pytest.mark.parametrize("kind", ["matrix", "frame", "texts and matrix"])
def test_a_report_on_data_in_memory_has_the_same_axes_and_stays_private(
    space, kind, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("shadows.toml").write_text("seed = 3\n[publish]\nvectors = true\ntexts = true\n")
    frame = tickets()
    if kind != "matrix":
        texts = None if kind == "frame" else list(frame.text)
        space = cs.open(np.stack(frame.embedding) if texts else frame, texts=texts)
    site = space.report("out", only=["axes"])
    results = json.loads((site / "report/results.json").read_bytes())
    assert results["axes"]["naming"]["names"] == space.axes.names == cs.open("out").axes.names
    assert not cs.open("out").settings.publish.vectors
    assert not [*site.rglob("*.npz"), *site.rglob("*.parquet")]


def test_a_report_leaves_a_strangers_folder_alone(space, tmp_path):
    (tmp_path / "mkdocs.yml").write_text("site_name: Mine")
    with pytest.raises(cs.ShadowsError):
        space.report(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["mkdocs.yml"]


def test_editors_see_every_name_and_importing_stays_light():
    tree = ast.parse(Path(cs.__file__).read_text())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    homes = {name.name: node.module for node in imports for name in node.names}
    assert all(homes[name] == getattr(cs, name).__module__ for name in cs.__all__)
    assert set(cs._HOMES) < set(cs.__all__)
    code = "import sys, conceptual_shadows; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.real
def test_the_example_notebook_runs(tmp_path, monkeypatch):
    """As Jupyter would: cell by cell, displaying the value of each one's last line."""
    monkeypatch.chdir(tmp_path)
    names, shown = {}, []
    for cell in json.loads((ROOT / "examples/tour.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"][:-1]), names)
            value = eval(cell["source"][-1], names)
            shown.append(getattr(value, "_repr_html_", value.__repr__)())
    assert "<td>queen</td>" in "".join(shown) and "".join(shown).count("<img") == 3
    assert Path("atlas.svg").is_file() and Path("tour-report/site/index.html").is_file()
