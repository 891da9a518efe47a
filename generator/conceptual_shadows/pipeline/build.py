"""From settings to a project's report and site."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.pipeline.mkdocs_site import (
    build_site,
    clear_zensical_cache,
    record_zensical_build,
)
from conceptual_shadows.pipeline.navigation import update_navigation
from conceptual_shadows.pipeline.owned import folders_in
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import Choice, choose, save
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.sections import SECTIONS, select
from conceptual_shadows.pipeline.stages import Memory
from conceptual_shadows.progress import say
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.render.environment import project_files
from conceptual_shadows.storage import content_hash, digest


@dataclass(frozen=True)
class Update:
    report: Report
    stamp: str
    navigation_changed: bool


def build(
    out: Path | None = None,
    config: Path | None = None,
    flags: Mapping[str, Any] | None = None,
    only: Sequence[str] | None = None,
    tell: Callable[[str], None] = say,
    look_nearby: bool = True,
) -> Project:
    """Bring a project's report and site up to date. `flags` are settings by dotted name."""
    project = Project.locate(out)
    project.check_ours()
    select(only), choose(project, config, flags, look_nearby=look_nearby)  # before making a folder
    with project.locked():
        choice = choose(project, config, flags, look_nearby=look_nearby)
        choice = replace(choice, only=list(only) if only else None)
        report = _update(project, choice).report
        build_site(project)
        save(project, choice)
    serve = "shadows serve" + (f" --out {shlex.quote(str(out))}" if out else "")
    tell(f"The site is in {project.site.path}")
    tell(
        withheld_notice(project, report, serve)
        or f"To open it, run `{serve}` and visit http://127.0.0.1:8000/"
    )
    return project


def refresh(project: Project, memory: Memory | None = None) -> Update:
    """Update a project's report, with the sections that it was last built with."""
    project.check_ours()
    with project.locked():
        choice = choose(project)
        update = _update(project, choice, memory)
        save(project, choice)
    stage_cache.prune()
    return update


def withheld_notice(project: Project, report: Report, serve: str) -> str | None:
    if not report.withheld:
        return None
    consent = " and ".join(f"`{kind} = true`" for kind in report.withheld)
    return (
        f"The site leaves out your {' and '.join(report.withheld)}. See them with `{serve}`, or "
        f"publish them with {consent} under [publish] in {project.settings_file}"
    )


def _update(project: Project, choice: Choice, memory: Memory | None = None) -> Update:
    if choice.note:
        say(choice.note)
    report = Report(choice.settings, choice.only, memory)
    say("Inputs: " + "; ".join(map(_describe, report.inputs)))
    # A folder's hash leaves out the folders that are linked into it.
    folders = folders_in(choice.settings.templates) if choice.settings.templates else []
    stamp = digest(report.stamp, *(content_hash(f) for f in folders if f.is_symlink()))
    files = None if project.is_current(stamp) else report.files()
    project.add_missing(project_files(SECTIONS))
    record_zensical_build(project)
    if files is None:
        say("The report is up to date.")
    else:
        project.install(files, stamp, report.navigation())
        clear_zensical_cache(project)
    titles = project.report.manifest()["navigation"]
    return Update(report, stamp, update_navigation(project.config_file, titles))


def _describe(source: Provenance) -> str:
    return " ".join(filter(None, [source.role, source.name, source.version]))
