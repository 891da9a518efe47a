"""The report's sections. Each is a folder in `features/`, in which these are found by name:

- `stages.study`, the stage that gives its result;
- `pages.write`, which makes its pages and data files, and `pages.FIGURES` for its templates;
- `pages.PUBLIC`, what may be published of a result that rests on the user's own data;
- `settings.TABLES`, if it has settings.
"""

import importlib
import importlib.util
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from conceptual_shadows.errors import ShadowsError, did_you_mean

if TYPE_CHECKING:
    from conceptual_shadows.pipeline.stages import Node

Kind = Literal["words", "texts"]


@dataclass(frozen=True)
class Section:
    name: str  # in addresses, templates, `--only` and results.json
    title: str
    folder: str | None = None  # where that differs from the name
    asked_by: str | None = None  # a setting without which it is left out, unless `--only` names it
    switch: str | None = None  # a setting that, if false, makes its stage skip it
    only_for: Kind | None = None  # other reports neither compute it nor mention it

    @property
    def feature(self) -> str:
        return self.folder or self.name

    def module(self, name: str) -> str:
        return f"conceptual_shadows.features.{self.feature}.{name}"

    def find(self, module: str, name: str, default: Any = None) -> Any:
        if not importlib.util.find_spec(self.module(module)):
            return default
        return getattr(importlib.import_module(self.module(module)), name, default)

    @property
    def study(self) -> "Node[Any]":
        return self.find("stages", "study")

    def nodes(self) -> "list[Node[Any]]":
        """Its study, and what else its pages ask for."""
        from conceptual_shadows.pipeline.stages import needs_of

        return [self.study, *needs_of(self.find("pages", "write")).values()]


OVERVIEW = Section("embeddings", "The embedding", "overview")  # every report has it
SECTIONS = (
    Section("layout", "Layout"),
    Section("register", "Register", only_for="words"),
    Section("dimensions", "Dimensions"),
    Section("axes", "Readable axes"),
    Section("concepts", "Concepts", only_for="words"),
    Section("columns", "Columns", only_for="texts"),
    Section("fixes", "What to fix", only_for="texts"),
    Section("pos", "Parts of speech", only_for="words"),
    Section("cases", "Case studies", only_for="words"),
    Section("errors", "Mistakes", "mistakes", only_for="words"),
    Section("cnn", "Text convolution", "convolution", only_for="words"),
    Section("compare", "Comparison", asked_by="compare.against"),
    Section("edit", "What would help"),
    Section("explore", "Explore", switch="explore.enabled"),
    Section("claims", "The paper's claims", only_for="words"),
)


def kind_of(settings: Any) -> Kind:
    return "texts" if settings.texts.file else "words"


def sections_for(kind: Kind) -> list[Section]:
    return [section for section in SECTIONS if section.only_for in (None, kind)]


def select(only: Iterable[str] | None, kind: Kind | None = None) -> list[Section]:
    """These sections and those whose stages they always use, in the report's order."""
    names = [section.name for section in SECTIONS]
    wanted = set(names if only is None else only)
    for unknown in sorted(wanted - set(names)):
        raise ShadowsError(
            f"There is no section {unknown!r}.{did_you_mean(unknown, names, 1)} "
            f"The sections are: {', '.join(names)}."
        )
    fitting = sections_for(kind) if kind else SECTIONS
    for other in (s for s in SECTIONS if only and s.name in wanted and s not in fitting):
        raise ShadowsError(
            f"The section {other.name!r} is for {other.only_for}, and this report is on {kind}. "
            f"Its sections are: {', '.join(section.name for section in fitting)}."
        )
    for section in reversed(SECTIONS if only else ()):
        if section.name in wanted:
            used = set().union(*(node.modules() for node in section.nodes()))
            wanted.update(other.name for other in SECTIONS if other.module("stages") in used)
    return [section for section in fitting if section.name in wanted]
