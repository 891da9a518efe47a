"""Running MkDocs on a project."""

import os
from contextvars import ContextVar
from importlib import metadata

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.progress import step
from conceptual_shadows.storage import content_hash, digest

# True while we run MkDocs ourselves: the report is fresh, so the hook has nothing to do.
building = ContextVar("building", default=False)


def build_site(project: Project) -> None:
    """Build `site/`, unless it already shows these pages."""
    theme = metadata.version("mkdocs-material")
    address = os.environ.get("SITE_URL", "")  # which mkdocs.yml reads
    stamp = digest(content_hash(project.docs), content_hash(project.config_file), theme, address)
    if project.site.is_current(stamp):
        return
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")  # we pin MkDocs 1, so it does not apply
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    draft = project.site.draft()
    token = building.set(True)
    try:
        with step("Building the site"):
            build(load_config(str(project.config_file), site_dir=str(draft)))
    except MkDocsException as error:
        raise ShadowsError(f"{project.config_file}: MkDocs stopped: {error}") from error
    finally:
        building.reset(token)
    # Another site builder may have written here; if it built our report, the files are ours.
    project.site.complete(draft, stamp, adopt=(project.site.path / "report/results.json").exists())
    project.site.replace(draft)
