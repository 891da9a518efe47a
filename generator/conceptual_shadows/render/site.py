"""The files of one report. Features add pages and data files; then templates word the pages."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from conceptual_shadows.core.layout import Layout
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render import colours
from conceptual_shadows.render.data_files import to_csv, to_json
from conceptual_shadows.render.environment import assets, blaming, make_environment

REPORT_FOLDER = "report"
_TITLE = re.compile(r"^# .*\n|\Z", re.MULTILINE)


@dataclass(frozen=True)
class Outcome:
    """A section's result, or why it has none. With no reason, it was not asked for."""

    name: str
    title: str
    result: Any = None
    reason: str | None = None  # why it does not apply
    left_out: dict[str, str] = field(default_factory=dict)  # kinds of own data, and their consent
    private: bool = False  # none of it may be published


class Site:
    """Paths start from the report's folder.

    Every page is the `index.md` of its own folder. A relative link is then the same in the source
    and in the built site, whether or not the site builder rewrites links in raw HTML.
    """

    def __init__(self, sections: Sequence[Outcome], preview: bool = False) -> None:
        self.sections, self.preview = sections, preview
        self.files: dict[str, bytes] = {}  # by path from `docs/`
        self._pages: list[tuple[str, str, Outcome, dict[str, Any]]] = []
        self._figures = {"shadows": _namespace(colours.FIGURES)}
        self.file("colours.bin", colours.palette_bytes())

    def begin(self, section: Outcome, feature: str, figures: Iterable[Callable[..., Any]]) -> None:
        """The next pages are this section's. One without a result gets a page that says why."""
        self._section, self._figures[feature] = section, _namespace(figures)
        if section.result is None:
            self.page(section.name, "skipped")

    def page(self, folder: str, template: str, **variables: Any) -> None:
        """`templates/pages/TEMPLATE.md.j2` gets these, and the section's result as `result`."""
        self._pages.append((folder, template, self._section, variables))

    def add(self, path: str, content: bytes | str) -> None:
        self.files[_from_docs(path)] = content.encode() if isinstance(content, str) else content

    def file(self, path: str, content: bytes | str) -> None:
        """Add a file under `data/`."""
        self.add(f"data/{path}", content)

    def json(self, path: str, value: Any) -> None:
        self.file(path, to_json(value))

    def csv(self, path: str, columns: Mapping[str, Sequence[Any] | np.ndarray]) -> None:
        self.file(path, to_csv(columns))

    def layout(self, basis: str, layout: Layout) -> None:
        """Publish the layout that shadows of this basis use, for the pages' scripts."""
        self.json(f"layouts/{basis}.json", layout)

    def render(self, user_templates: Path | None, shared: Mapping[str, Any]) -> dict[str, bytes]:
        """Every file. All templates see `shared`, and `site`, which is their `Links`."""
        environment, links = make_environment(user_templates), Links(self)
        figures = SimpleNamespace(**self._figures)
        environment.globals.update(shared, site=links, sections=self.sections, figures=figures)
        with blaming(user_templates):
            for folder, template, section, variables in self._pages:
                links.folder = _from_docs(folder)
                variables = {"section": section, "result": section.result} | variables
                text = environment.get_template(f"pages/{template}.md.j2").render(variables)
                # Added here, so that no template can forget them.
                notices = {"unit": shared["embeddings"].unit != 1, "withheld": section.left_out}
                for name in filter(notices.get, notices):
                    notice = environment.get_template(f"partials/{name}.md.j2")
                    words = notice.render(section=section, page=template, preview=self.preview)
                    end = next(_TITLE.finditer(text)).end()
                    text = f"{text[:end]}\n{words}\n{text[end:]}"
                self.add(posixpath.join(folder, "index.md"), text)
        for name, content in assets(user_templates).items():
            self.add(f"assets/{name}", content)
        return self.files


class Links:
    """What a template can ask of the site: addresses, as seen from the page that it words."""

    def __init__(self, site: Site) -> None:
        self._site, self.folder = site, REPORT_FOLDER

    def url(self, path: str) -> str:
        """For raw HTML. End a page's path with a slash."""
        path, mark, fragment = path.partition("#")
        relative = posixpath.relpath(f"/{_from_docs(path)}", f"/{self.folder}")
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
        return _from_docs(f"data/{path}") in self._site.files

    def has(self, section: str) -> bool:
        return any(s.name == section and s.result is not None for s in self._site.sections)


def _namespace(functions: Iterable[Callable[..., Any]]) -> SimpleNamespace:
    return SimpleNamespace(**{function.__name__: function for function in functions})


def _from_docs(path: str) -> str:
    joined = posixpath.normpath(posixpath.join(REPORT_FOLDER, path))
    if joined.startswith(("..", "/")) or "\\" in joined:
        raise ShadowsError(f"A template asks for {path!r}, which is outside the site.")
    return joined
