"""The MkDocs hook. It writes nothing when nothing changed, or `mkdocs serve` would loop.

A project's `hooks.py` imports these two functions only. For other events, they add a plugin.
"""

import gc
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.utils.yaml import yaml_load

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.build import refresh, withheld_notice
from conceptual_shadows.pipeline.conversions import reuse_conversions
from conceptual_shadows.pipeline.mkdocs_site import building, clear_for_mkdocs, record_mkdocs_build
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.serving import Server, is_serving
from conceptual_shadows.progress import say

PLUGIN = "conceptual-shadows"

_servers: dict[str, Server] = {}  # by their temporary folders; each rebuild has a new config


def on_config(config: MkDocsConfig) -> None:
    if building.get():
        return
    gc.set_threshold(100_000)  # results are millions of objects, and little garbage
    reuse_conversions(config)
    project = Project.locate(Path(config.config_file_path).parent)
    if is_serving(config):
        server = _servers.setdefault(config.site_dir, Server(project, config))
        config.plugins[PLUGIN] = server  # type: ignore[assignment]
        update = server.refresh()
    else:
        try:
            update = refresh(project)
            notice = withheld_notice(project, update.report, "mkdocs serve")
            config.plugins[PLUGIN] = _Build(project, config, notice)  # type: ignore[assignment]
        except ShadowsError as error:
            raise PluginError(str(error)) from error
    if update and update.navigation_changed:
        with Path(config.config_file_path).open("rb") as file:
            config.nav = yaml_load(file).get("nav")


def on_post_build(config: MkDocsConfig) -> None:
    plugin: object = config.plugins.get(PLUGIN)
    if isinstance(plugin, _Build):
        plugin.finish()


class _Build:
    """One `mkdocs build` or `gh-deploy`."""

    def __init__(self, project: Project, config: MkDocsConfig, notice: str | None) -> None:
        self._project, self._notice = project, notice
        self._is_in_site = Path(config.site_dir).resolve() == project.site.path.resolve()
        if self._is_in_site:
            with project.locked():
                clear_for_mkdocs(project)

    def finish(self) -> None:
        if self._is_in_site:
            self._is_in_site = False
            with self._project.locked():
                record_mkdocs_build(self._project)

    def on_build_error(self, error: Exception) -> None:
        self._notice = None

    def on_shutdown(self) -> None:
        self.finish()  # after a failure too, so that the user's files come back
        if self._notice:
            say(self._notice)
