"""Wording a section's pages, and noting all that its templates see of the rest of the report.

While those answers stay the same, so do the pages.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render import colours
from conceptual_shadows.render.environment import blaming, make_environment, template_version
from conceptual_shadows.render.site import Outcome, PlannedPage, from_docs
from conceptual_shadows.storage import digest

_TITLE = re.compile(r"^# .*\n|\Z", re.MULTILINE)

Answers = dict[tuple[str, str], str | bool | None]


@dataclass(frozen=True)
class Surroundings:
    """What every template can see."""

    overview: Outcome
    sections: list[Outcome]
    about: dict[str, Any]
    noun: str
    figures: Mapping[str, Iterable[Callable[..., Any]]]  # by feature
    user_templates: Path | None
    preview: bool
    paths: set[str] = field(default_factory=set)  # of all sections' data files

    @cached_property
    def variables(self) -> dict[str, tuple[Any, str]]:
        """Each with its version."""
        return {
            "embeddings": (self.overview.result, self.overview.version),
            "sections": (self.sections, digest(*(s.version for s in self.sections))),
            "about": (self.about, repr(self.about)),
            "noun": (self.noun, self.noun),
        }

    def answer(self, question: str, name: str) -> str | bool | None:
        match question:
            case "variable":
                return self.variables[name][1] if name in self.variables else None
            case "template":
                return template_version(self.user_templates, name)
            case "section":
                return any(s.name == name and s.result is not None for s in self.sections)
        return from_docs(f"data/{name}") in self.paths

    def still_give(self, answers: Answers) -> bool:
        return all(self.answer(*question) == given for question, given in answers.items())


def word_pages(
    section: Outcome, pages: Sequence[PlannedPage], around: Surroundings
) -> tuple[dict[str, bytes], Answers]:
    """The pages by their paths from `docs/`, and the answers that they rest on."""
    answers: Answers = {}

    def ask(question: str, name: str) -> Any:
        if (question, name) not in answers:
            answers[question, name] = around.answer(question, name)
        return answers[question, name]

    environment, links, files = make_environment(around.user_templates, ask), Links(ask), {}
    figures = {"shadows": colours.FIGURES, **around.figures}
    named = {key: SimpleNamespace(**{f.__name__: f for f in fs}) for key, fs in figures.items()}
    shared = {name: value for name, (value, _) in around.variables.items()}
    environment.globals.update(shared, site=links, figures=SimpleNamespace(**named))
    # Added here, so that no template can forget them.
    notices = {"unit": around.overview.result.unit != 1, "withheld": section.left_out}
    with blaming(around.user_templates):
        for folder, template, variables in pages:
            links.folder = from_docs(folder)
            variables = {"section": section, "result": section.result} | variables
            text = environment.get_template(f"pages/{template}.md.j2").render(variables)
            for name in filter(notices.get, notices):
                notice = environment.get_template(f"partials/{name}.md.j2")
                words = notice.render(section=section, page=template, preview=around.preview)
                end = next(_TITLE.finditer(text)).end()
                text = f"{text[:end]}\n{words}\n{text[end:]}"
            files[from_docs(posixpath.join(folder, "index.md"))] = text.encode()
    return files, answers


class Links:
    """A template's `site`: addresses, as seen from the page that it words."""

    def __init__(self, ask: Callable[[str, str], bool]) -> None:
        self._ask, self.folder = ask, from_docs("")

    def url(self, path: str) -> str:
        """For raw HTML. End a page's path with a slash."""
        path, mark, fragment = path.partition("#")
        relative = posixpath.relpath(f"/{from_docs(path)}", f"/{self.folder}")
        return relative + "/" * path.endswith("/") + mark + fragment

    def link(self, page: str) -> str:
        """A page's address for a Markdown link, which the site builder checks."""
        folder, mark, fragment = page.partition("#")
        return self.url(posixpath.join(folder, "index.md")) + mark + fragment

    def data(self, path: str) -> str:
        """The URL of a data file."""
        if not self.has_data(path):
            raise ShadowsError(f"This report has no data file {path!r}")
        return self.url(f"data/{path}")

    def has_data(self, path: str) -> bool:
        return self._ask("data", path)

    def has(self, section: str) -> bool:
        return self._ask("section", section)
