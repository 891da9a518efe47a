"""From settings to a report: sources, then analyses, then pages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any

from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.pipeline.memory import Memory, recall, remember, settings_nearby
from conceptual_shadows.pipeline.mkdocs_site import build_site
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.sections import SECTIONS, select
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.progress import say
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.render.environment import project_files

TEMPLATES = Path(str(resources.files("conceptual_shadows.templates")))


def build(
    out: Path | None = None,
    config: Path | None = None,
    flags: Mapping[str, Any] | None = None,
    only: Sequence[str] | None = None,
) -> Project:
    """Bring a project's report and site up to date. `flags` are settings by dotted name."""
    project = Project.locate(out)
    project.check_ours()
    config = config or settings_nearby(project)
    select(only), recall(project, config, flags)  # fail before the folder is made
    with project.locked():
        settings, memory = recall(project, config, flags)
        _update(project, settings, replace(memory, only=list(only) if only else None))
        build_site(project)
    return project


def refresh(project: Project) -> list[Path]:
    """Update a project's report as it was last built. Returns the paths that it depends on."""
    project.check_ours()
    with project.locked():
        settings, memory = recall(project)
        _update(project, settings, memory)
    paths = [TEMPLATES, settings.templates, memory.file and project.root / memory.file]
    return [path for path in paths if path and path.exists()]


def _update(project: Project, settings: Settings, memory: Memory) -> None:
    report = Report(settings, memory.only)
    say("Inputs: " + "; ".join(map(_describe, report.inputs)))
    files = None if project.is_current(report.stamp) else report.files()
    project.add_missing(project_files(SECTIONS))
    if files is None:
        remember(project, memory)
        say("The report is up to date.")
    else:
        with project.installing(files, report.stamp):
            remember(project, memory)
        stage_cache.prune()


def _describe(source: Provenance) -> str:
    return " ".join(filter(None, [source.role, source.name, source.version]))
