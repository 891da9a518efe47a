import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from conceptual_shadows.pipeline.cache import PACKAGE
from conceptual_shadows.pipeline.sections import select
from conceptual_shadows.render.environment import default_templates
from made_up import planted, write_vectors

MANUAL = Path(__file__).parents[2] / "docs/architecture.md"


@pytest.mark.parametrize(
    ("only", "built"),
    [
        ("layout", "layout"),
        ("dimensions", "layout dimensions"),
        ("concepts", "layout axes concepts"),
        ("cases", "layout register pos cases"),
        ("errors", "errors"),
    ],
)
def test_a_section_brings_those_whose_stages_it_uses(only, built):
    assert [section.name for section in select([only])] == built.split()


def test_the_manuals_recipe_adds_a_section_that_starts_private(tmp_path):
    package, recipe = tmp_path / "conceptual_shadows", MANUAL.read_text()
    shutil.copytree(PACKAGE, package)
    shutil.copytree(default_templates(), package / "templates", dirs_exist_ok=True)
    (package / "features/lengths").mkdir()
    (package / "features/lengths/__init__.py").touch()
    for name, code in re.findall(r'```text title="(.*?)"\n(.*?) *```', recipe, re.DOTALL):
        (package / name).write_text(textwrap.dedent(code))
    entry, listing = re.search(r"Add `(.*?)` to `SECTIONS` in `(.*?)`", recipe).groups()
    text = (package / listing).read_text()
    (package / listing).write_text(re.sub(r"(?ms)(^SECTIONS = .*?^)\)", rf"\1{entry},)", text))
    table = planted()
    table.table[table.positions["word7"]] = 50
    write_vectors(tmp_path / "my.vec", table)
    (tmp_path / "out").mkdir()

    def build(settings):
        (tmp_path / "out/shadows.toml").write_text(f'embeddings = "../my.vec"\n{settings}')
        program = "from conceptual_shadows.cli import main; main()"
        command = [sys.executable, "-c", program, "build", "--only", "lengths", "--out", "out"]
        subprocess.run(command, cwd=tmp_path, env=os.environ, check=True, capture_output=True)
        report = tmp_path / "out/site/report"
        results = json.loads((report / "results.json").read_bytes())
        return results["lengths"], (report / "lengths/index.html").read_text()

    result, page = build("")
    assert result is None and "word7" not in page and "Left out of this site" in page
    result, page = build("publish.vectors = true\nlengths.count = 1")
    assert result == ["word7"] and "those of word7" in page
    assert "Lengths: report/lengths/index.md" in (tmp_path / "out/mkdocs.yml").read_text()
