"""Sparing MkDocs the work that it did in the last build.

Most of its time goes into turning Markdown into HTML, and HTML into search entries. Its own
`--dirty` skips both, but leaves the navigation and the search index wrong.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, get_toc

from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.render.compiled import CompiledTemplates
from conceptual_shadows.storage import digest

LIBRARIES = ("mkdocs", "mkdocs-material", "markdown", "pymdown-extensions")
# These read nothing but the page. Others, such as snippets, may read any file.
SELF_CONTAINED = {
    *("abbr", "admonition", "attr_list", "def_list", "fenced_code", "footnotes", "md_in_html"),
    *("tables", "toc", "pymdownx.details", "pymdownx.highlight", "pymdownx.superfences"),
}


def reuse_conversions(config: MkDocsConfig) -> None:
    """A strict build converts every page, so that no warning is missed."""
    if not config.strict and SELF_CONTAINED.issuperset(config.markdown_extensions):
        config.plugins["conceptual-shadows-conversions"] = _Conversions(config)  # type: ignore[assignment]


@dataclass(frozen=True)
class Converted:
    """What `Page.render` sets."""

    content: str | None
    toc: list[Any]
    title: str | None
    anchors: list[str]
    links: dict[str, str | None]  # each linked file's address, by its path
    links_to_anchors: dict[str, dict[str, str]]


class _Conversions:
    """A MkDocs plugin for one build."""

    def __init__(self, config: MkDocsConfig) -> None:
        options = config.markdown_extensions, config.mdx_configs, dict(config.validation.links)
        self._versions = digest(*map(metadata.version, LIBRARIES))
        code = stage_cache.package_version()
        self._key = f"site-{digest(code, config.config_file_path, repr(options), self._versions)}"
        self._before: dict[str, Any] = {}
        self._now: dict[str, Any] = {}
        with suppress(KeyError):
            self._before = stage_cache.load(self._key)

    def on_pre_page(self, page: Page, **_: object) -> None:
        page.render = partial(self._render, page, page.render)  # type: ignore[method-assign]

    def on_env(self, env: Any, config: MkDocsConfig, **_: object) -> None:
        env.bytecode_cache = CompiledTemplates(repr((self._versions, sorted(env.extensions))))
        if index := getattr(config.plugins.get("material/search"), "search_index", None):
            index.add_entry_from_context = partial(self._index, index, index.add_entry_from_context)

    def on_post_build(self, **_: object) -> None:
        if self._now != self._before:
            stage_cache.save(self._key, self._now)

    def _render(
        self, page: Page, render: Callable[..., None], config: MkDocsConfig, files: Files
    ) -> None:
        key = digest(page.file.src_uri, page.url, page.markdown or "")
        known = self._before.get(key)
        if known and all(url == _address(files, path) for path, url in known.links.items()):
            _restore(page, known, files)
        else:
            render(config, linked := _LinkedFiles(files))
            known = _record(page, {path: _address(files, path) for path in linked.asked})
        if None not in known.links.values():  # a broken link is warned of every time
            self._now[key] = known

    def _index(self, index: Any, add: Callable[[Page], None], page: Page) -> None:
        about = repr((page.url, page.title, page.meta, str(page.toc), index.config))
        key, start = digest(about, page.content or ""), len(index.entries)
        if key in self._before:
            index.entries += self._before[key]
        else:
            add(page)
        self._now[key] = index.entries[start:]


class _LinkedFiles(Files):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.asked: list[str] = []

    def get_file_from_path(self, path: str) -> File | None:
        self.asked.append(path)
        return super().get_file_from_path(path)


def _address(files: Files, path: str) -> str | None:
    file = files.get_file_from_path(path)
    return file.url if file and not file.inclusion.is_excluded() else None


def _record(page: Page, links: dict[str, str | None]) -> Converted:
    def tokens(items: Iterable[AnchorLink]) -> list[Any]:
        return [vars(a) | {"name": a.title, "children": tokens(a.children)} for a in items]

    anchors = sorted(page.present_anchor_ids or ())
    targets = {file.src_uri: found for file, found in (page.links_to_anchors or {}).items()}
    return Converted(
        page.content, tokens(page.toc), page._title_from_render, anchors, links, targets
    )


def _restore(page: Page, known: Converted, files: Files) -> None:
    page.content, page.toc = known.content, get_toc(known.toc)
    page._title_from_render, page.present_anchor_ids = known.title, set(known.anchors)
    page.links_to_anchors = {files.src_uris[path]: a for path, a in known.links_to_anchors.items()}
