"""What pip is asked for on machines that lack some wheels, and what the workflow runs on."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def requirements(lines, machine):
    for found in map(Requirement, lines):
        if not found.marker or found.marker.evaluate(machine):
            yield found
            for extra in found.extras if found.name == PROJECT["name"] else ():
                yield from requirements(PROJECT["optional-dependencies"][extra], machine)


@pytest.mark.parametrize("python", ["3.11", "3.13", "3.14"])
@pytest.mark.parametrize("system", ["linux x86_64", "darwin arm64", "darwin x86_64", "win32 AMD64"])
def test_make_test_asks_only_for_what_has_wheels(python, system):
    machine = dict(zip(["sys_platform", "platform_machine"], system.split(), strict=True))
    pinned = re.findall(r'"(torch[^"]*)"', (ROOT / "Makefile").read_text())
    lines = [*PROJECT["dependencies"], *pinned, f"{PROJECT['name']}[dev]"]
    asked = list(requirements(lines, machine | {"python_version": python}))
    names, intel_mac = {found.name for found in asked}, system == "darwin x86_64"
    assert {"huggingface_hub", "safetensors", "tokenizers"} < names
    assert ("gensim" in names, "torch" in names) == (python != "3.14", not intel_mac)
    assert all("0.63.0" in found.specifier for found in asked if found.name == "numba") != intel_mac


def test_the_workflows_actions_run_on_node_24():
    first = {"checkout": 5, "setup-python": 6, "cache": 5, "configure-pages": 6}
    first |= {"upload-pages-artifact": 5, "deploy-pages": 5}
    workflow = (ROOT / ".github/workflows/pages.yml").read_text()
    used = re.findall(r"uses: actions/([\w-]+)\S*@v(\d+)", workflow)
    assert used and [name for name, major in used if int(major) < first[name]] == []
