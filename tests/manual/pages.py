"""The manual's pages as text, and the command line that they describe."""

import re
from pathlib import Path

import typer

from conceptual_shadows.cli import make_app

ROOT = Path(__file__).parents[2]
FILES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = {file.name: file.read_text("utf-8") for file in FILES if file.name != "index.md"}


def commands(group=None, path=()):
    """Each command that does something, by its name, such as "cnn score"."""
    found = {}
    for name, command in (group or typer.main.get_command(make_app())).commands.items():
        if hasattr(command, "commands"):
            found |= commands(command, (*path, name))
        else:
            found[" ".join((*path, name))] = command
    return found


def blocks(text, languages):
    """The language and the code of each such block, with continued lines joined."""
    text = text.replace("\\\n", "")
    return re.findall(rf"^```({languages})\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
