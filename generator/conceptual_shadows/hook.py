"""The MkDocs hook. It writes nothing when nothing changed, or `mkdocs serve` would loop."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.build import refresh
from conceptual_shadows.pipeline.mkdocs_site import building
from conceptual_shadows.pipeline.owned import list_files, write_manifest
from conceptual_shadows.pipeline.project import Project


def on_config(config: MkDocsConfig) -> None:
    if building.get():
        return
    try:
        watched = refresh(_project(config))
    except ShadowsError as error:
        raise PluginError(str(error)) from error
    config.watch += [str(path) for path in watched if str(path) not in config.watch]


def on_post_build(config: MkDocsConfig) -> None:
    """Record what MkDocs wrote, so that a later `shadows build` may replace it."""
    site = _project(config).site.path
    if Path(config.site_dir) == site:
        write_manifest(site, (name for name in list_files(site) if not name.startswith(".")), None)


def _project(config: MkDocsConfig) -> Project:
    return Project(Path(config.config_file_path).absolute().parent)
