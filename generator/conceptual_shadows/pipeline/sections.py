"""The report's sections. Each has a module here, whose stage `study` wires inputs to an analysis,
and a template of the same name in `templates/pages/`, which shows that stage's result.
"""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from conceptual_shadows.errors import ShadowsError, did_you_mean
from conceptual_shadows.pipeline.stages import Node


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    needs: tuple[str, ...] = ()  # earlier sections whose pages this one relies on

    @property
    def study(self) -> Node[Any]:
        folder = {"errors": "mistakes", "cnn": "convolution"}.get(self.name, self.name)
        return importlib.import_module(f"conceptual_shadows.features.{folder}.stages").study


SECTIONS = (
    Section("layout", "Layout"),
    Section("register", "Register", needs=("layout",)),
    Section("dimensions", "Dimensions", needs=("layout",)),
    Section("axes", "Readable axes", needs=("layout",)),
    Section("concepts", "Concepts", needs=("axes",)),
    Section("pos", "Parts of speech"),
    Section("cases", "Case studies", needs=("pos",)),
    Section("errors", "Mistakes"),
    Section("cnn", "Text convolution", needs=("axes",)),
    Section("explore", "Explore", needs=("axes",)),
    Section("claims", "The paper's claims", needs=("register", "dimensions", "cases")),
)


def select(only: Iterable[str] | None) -> list[Section]:
    """These sections and those that they need, in the report's order."""
    names = [section.name for section in SECTIONS]
    wanted = set(names if only is None else only)
    for unknown in sorted(wanted - set(names)):
        raise ShadowsError(
            f"There is no section {unknown!r}.{did_you_mean(unknown, names, 1)} "
            f"The sections are: {', '.join(names)}."
        )
    for section in reversed(SECTIONS):
        if section.name in wanted:
            wanted.update(section.needs)
    return [section for section in SECTIONS if section.name in wanted]
