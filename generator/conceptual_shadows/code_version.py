"""Which code a stage depends on, so that a change to it is never answered from the cache."""

import re
from functools import cache
from pathlib import Path

from conceptual_shadows.storage import digest

PACKAGE = Path(__file__).parent
IMPORT = re.compile(r"^\s*from (conceptual_shadows[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Settings enter a key by their values.
KEYED_ELSEWHERE = ("conceptual_shadows.settings", "conceptual_shadows.config")


@cache
def code_version(module: str) -> str:
    """A hash of one of our modules and of all our modules that it imports, however indirectly."""
    return digest(*(_read(name)[0] for name in sorted(imported_modules(module))))


def imported_modules(module: str) -> set[str]:
    seen: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in seen and not name.startswith(KEYED_ELSEWHERE):
            seen.add(name)
            waiting += _read(name)[1]
    return seen


@cache
def _read(module: str) -> tuple[str, list[str]]:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    text = file.read_text(encoding="utf-8") if file.is_file() else ""
    imported = []
    for parent, names in IMPORT.findall(text):
        imported += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return text, [name for name in imported if name != "conceptual_shadows"]
