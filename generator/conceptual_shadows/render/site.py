"""The files of one report, gathered as its templates run."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from jinja2 import Environment

from conceptual_shadows.core.layout import Layout
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render.data_files import to_csv, to_json

REPORT_FOLDER = "report"


class Site:
    """Templates see this as `site`. Paths start from the report's folder.

    Every page is the `index.md` of its own folder. A relative link is then the same in the source
    and in the built site, whether or not the site builder rewrites links in raw HTML.
    """

    def __init__(self, environment: Environment) -> None:
        self.files: dict[str, bytes] = {}  # by path from `docs/`
        self._environment = environment
        self._folders: list[str] = []  # of the pages being rendered, innermost last

    def page(self, folder: str, template: str, **variables: Any) -> str:
        """Render a page into `folder`, and return its URL."""
        self._folders.append(_from_docs(folder))
        try:
            text = self._environment.get_template(template).render(**variables)
        finally:
            self._folders.pop()
        self.files[_from_docs(posixpath.join(folder, "index.md"))] = text.encode()
        return self.url(f"{folder}/") if self._folders else ""

    def url(self, path: str) -> str:
        """A URL from the current page, for raw HTML. End a page's path with a slash."""
        path, mark, fragment = path.partition("#")
        relative = posixpath.relpath(f"/{_from_docs(path)}", f"/{self._folders[-1]}")
        return relative + "/" * path.endswith("/") + mark + fragment

    def link(self, page: str) -> str:
        """A page's address for a Markdown link, which the site builder checks."""
        folder, mark, fragment = page.partition("#")
        return self.url(posixpath.join(folder, "index.md")) + mark + fragment

    def file(self, path: str, content: bytes | str) -> str:
        """Add a file under `data/`, and return its URL."""
        path = f"data/{path}"
        self.files[_from_docs(path)] = content.encode() if isinstance(content, str) else content
        return self.url(path)

    def json(self, path: str, value: Any) -> str:
        return self.file(path, to_json(value))

    def csv(self, path: str, columns: Mapping[str, Sequence[Any] | np.ndarray]) -> str:
        return self.file(path, to_csv(columns))

    def basis(self, name: str, layout: Layout) -> str:
        """Publish the layout that shadows of this basis use, for the page's scripts."""
        if _from_docs(f"data/layouts/{name}.json") not in self.files:
            self.json(f"layouts/{name}.json", layout)
        return name


def _from_docs(path: str) -> str:
    joined = posixpath.normpath(posixpath.join(REPORT_FOLDER, path))
    if joined.startswith(("..", "/")) or "\\" in joined:
        raise ShadowsError(f"A template asks for {path!r}, which is outside the site.")
    return joined
