"""The examples of this manual and of the last release's work, and every link leads somewhere.

Blocks marked `sh` or `python` are run. Slow commands stand in `text` blocks, and are only parsed.
"""

import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markdown.extensions.toc import slugify

from conceptual_shadows.cli import make_app
from conceptual_shadows.pipeline.sections import SECTIONS, select
from conceptual_shadows.pipeline.settings import Settings, parse_settings
from conceptual_shadows.render.environment import project_files
from made_up import planted, write_vectors
from made_up_texts import tickets
from manual.pages import FILES, PAGES, ROOT, blocks, commands

_PARTS = re.split(r"^## (.*)", (ROOT / "tests/manual/released.md").read_text(), flags=re.MULTILINE)
RELEASED = {f"0.1.0/{name}": text for name, text in zip(_PARTS[1::2], _PARTS[2::2], strict=True)}
EXAMPLES = PAGES | RELEASED
WORDS = ["garlic", "violin", "cumin", "paprika", "nutmeg", "great", "awful", "soup"]


def pages_with(languages):
    return [page for page, text in EXAMPLES.items() if blocks(text, languages)]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    """A folder with small stand-ins for the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["my.vec", "old.vec", "new.vec"]):
        write_vectors(tmp_path / name, planted(72, seed=seed, words=WORDS))
    table = tickets(each=30, filler=100, width=72)
    table.assign(region=np.resize(["north", "south"], len(table))).to_parquet("tickets.parquet")
    reviews = [(f"{word} soup word{n}", word) for n in range(40) for word in ("awful", "great")]
    pd.DataFrame(reviews, columns=["text", "label"]).to_csv("reviews.csv", index=False)


@pytest.mark.real
@pytest.mark.parametrize("page", pages_with("sh|python"))
def test_a_pages_examples_run(page, inputs):
    names = {}
    for language, code in blocks(EXAMPLES[page], "sh|python"):
        if language == "python":
            exec(code, names)
            continue
        for line in code.splitlines():
            if line.startswith("shadows "):  # in this process, which has the models loaded
                arguments = shlex.split(line, comments=True)[1:]
                assert not make_app()(arguments, standalone_mode=False), line
            else:
                subprocess.run(line, shell=True, check=True)


def test_every_command_line_parses():
    known = commands()
    texts = [code for text in EXAMPLES.values() for _, code in blocks(text, "sh|text")]
    texts.append((ROOT / "examples/pictures.sh").read_text())
    lines = re.findall(r"^shadows (.*)", "".join(texts), re.MULTILINE)
    assert lines
    for line in lines:
        (name,) = (name for name in known if f"{line} ".startswith(f"{name} "))
        arguments = shlex.split(line.removeprefix(name), comments=True)
        if only := known[name].make_context(name, arguments).params.get("only"):
            select(only.split(","))


@pytest.mark.parametrize("page", pages_with("toml"))
def test_example_settings_are_valid(page):
    for _, code in blocks(EXAMPLES[page], "toml"):
        assert parse_settings(tomllib.loads(code), Path(), page).model_fields_set


def test_the_commented_settings_are_valid_and_change_nothing_as_they_stand():
    text = project_files(SECTIONS)["shadows.toml"].decode()
    assert parse_settings(tomllib.loads(text), Path(), "x") == Settings()
    active = re.sub(r"^# (?=\w+ = |\[\[)", "", text, flags=re.MULTILINE)
    assert parse_settings(tomllib.loads(active), Path(), "x").cases[0].token == "Season"


@pytest.mark.parametrize("file", [f for f in FILES if f.name in PAGES], ids=lambda f: f.name)
def test_links_lead_to_a_file_and_a_heading(file):
    prose = re.sub(r"(?s)```.*?```", "", PAGES[file.name])
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', prose):
        target = file.parent / (path or file.name)
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [slugify(heading, "-") for heading in headings], path


def test_the_navigation_and_the_readme_have_every_page():
    manual = [page for page in PAGES if (ROOT / "docs" / page).is_file()]
    pages = [f"report/{section.name}/index.md" for section in SECTIONS] + manual
    navigation = (ROOT / "mkdocs.yml").read_text()
    assert [page for page in pages if f": {page}\n" not in navigation] == []
    assert [page for page in manual if f"(docs/{page})" not in PAGES["README.md"]] == []
