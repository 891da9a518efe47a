"""One section's files. Its feature adds data files and names pages; templates word them later."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from conceptual_shadows.core.layout import Layout
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render.data_files import to_csv, to_json

REPORT_FOLDER = "report"


@dataclass(frozen=True)
class Outcome:
    """A section's result, or why it has none. With no reason, it was not asked for."""

    name: str
    title: str
    result: Any = None
    reason: str | None = None  # why it does not apply
    left_out: dict[str, str] = field(default_factory=dict)  # kinds of own data, and their consent
    private: bool = False  # none of it may be published
    version: str = ""  # changes whenever any of the above could


class PlannedPage(NamedTuple):
    folder: str
    template: str
    variables: dict[str, Any]


class Site:
    """Paths start from the report's folder.

    Every page is the `index.md` of its own folder. A relative link is then the same in the source
    and in the built site, whether or not the site builder rewrites links in raw HTML.
    """

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}  # by path from `docs/`
        self.pages: list[PlannedPage] = []

    def page(self, folder: str, template: str, **variables: Any) -> None:
        """`templates/pages/TEMPLATE.md.j2` gets these, and the section's result as `result`."""
        self.pages.append(PlannedPage(folder, template, variables))

    def add(self, path: str, content: bytes | str) -> None:
        self.files[from_docs(path)] = content.encode() if isinstance(content, str) else content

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


def from_docs(path: str) -> str:
    joined = posixpath.normpath(posixpath.join(REPORT_FOLDER, path))
    if joined.startswith(("..", "/")) or "\\" in joined:
        raise ShadowsError(f"A template asks for {path!r}, which is outside the site.")
    return joined
