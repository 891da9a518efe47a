"""The manual's examples run, and it covers every setting and public name."""

import os
import re
import subprocess
import sys
import tomllib
import typing
from pathlib import Path

import pytest
from pydantic import BaseModel

import conceptual_shadows as cs
from conceptual_shadows.pipeline.sections import SECTIONS
from conceptual_shadows.pipeline.settings import Settings, parse_settings
from conceptual_shadows.render.environment import project_files

ROOT = Path(__file__).parents[2]
FILES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = {file.name: file.read_text("utf-8") for file in FILES if file.name != "index.md"}


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


@pytest.mark.real
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh|python")])
def test_a_pages_examples_run(page, tmp_path):
    """In an empty folder: first the commands, then the Python as one script."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, program in (("sh", ["sh", "-ec"]), ("python", [sys.executable, "-c"])):
        script = "\n".join(code for _, code in blocks(page, language))
        done = subprocess.run(
            [*program, script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("code", [code for page in PAGES for _, code in blocks(page, "toml")])
def test_example_settings_are_valid(code):
    assert parse_settings(tomllib.loads(code), Path(), "example").model_fields_set


def test_the_commented_settings_are_valid_and_change_nothing_as_they_stand():
    text = project_files(SECTIONS)["shadows.toml"].decode()
    assert parse_settings(tomllib.loads(text), Path(), "x") == Settings()
    active = re.sub(r"^# (?=\w+ = |\[\[)", "", text, flags=re.MULTILINE)
    assert parse_settings(tomllib.loads(active), Path(), "x").cases[0].token == "Season"


def setting_names(model):
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *typing.get_args(field.annotation))
        tables = [k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)]
        yield from setting_names(tables[0]) if tables else [name]


def test_every_setting_and_public_name_is_in_the_manual():
    manual = "".join(PAGES.values())
    assert [
        name for name in setting_names(Settings) if not re.search(rf"[`. ]{name}`", manual)
    ] == []
    assert [name for name in cs.__all__ if f"`{name}" not in PAGES["reference.md"]] == []
    assert all(getattr(cs, name).__name__ == name for name in cs.__all__)


def test_the_checkouts_navigation_has_every_section_and_page():
    pages = [f"report/{section.name}/index.md" for section in SECTIONS] + list(PAGES)[1:]
    navigation = (ROOT / "mkdocs.yml").read_text()
    assert [page for page in pages if f": {page}\n" not in navigation] == []
