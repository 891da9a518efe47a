"""From settings to a report: sources, then analyses, then pages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from conceptual_shadows import stage_cache
from conceptual_shadows.code_version import PACKAGE
from conceptual_shadows.config import Settings
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.progress import say, step
from conceptual_shadows.project.folder import Project
from conceptual_shadows.project.memory import Memory, recall, remember, settings_nearby
from conceptual_shadows.project.site import build_site
from conceptual_shadows.report.render import Outcome, render_report
from conceptual_shadows.report.scaffold import project_files
from conceptual_shadows.sections import SECTIONS, Section, select
from conceptual_shadows.sections.overview import overview
from conceptual_shadows.sources.provenance import Provenance
from conceptual_shadows.stages import Run
from conceptual_shadows.storage import content_hash, digest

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
    if settings.templates and not settings.templates.is_dir():
        raise ShadowsError(f"{settings.templates}: no such folder. Correct `templates`.")
    run, sections = Run(settings), select(memory.only)
    folders = [PACKAGE, TEMPLATES, *filter(None, [settings.templates])]
    keys = [run.key(node) for node in (overview, *(section.study for section in sections))]
    stamp = digest(*keys, *map(content_hash, folders))
    say("Inputs: " + "; ".join(map(_describe, _inputs(run, sections))))
    if settings.explore.enabled and any(section.name == "explore" for section in sections):
        say(
            "The site's explorer publishes the analysed words' vectors. Under [explore] in the "
            "settings, `max_words` limits that and `enabled = false` turns it off."
        )
    files = None if project.is_current(stamp) else _render(run, sections)
    project.add_missing(project_files(SECTIONS))
    if files is None:
        remember(project, memory)
        say("The report is up to date.")
    else:
        with project.installing(files, stamp):
            remember(project, memory)
        stage_cache.prune()


def _render(run: Run, sections: list[Section]) -> dict[str, bytes]:
    summary = run.get(overview)
    outcomes = [_outcome(run, section, section in sections) for section in SECTIONS]
    about = {
        "version": metadata.version("conceptual-shadows"),
        "seed": run.settings.seed,
        "inputs": _inputs(run, sections) + run.corpora,
    }
    with step("Writing the pages"):
        return render_report(summary, outcomes, about, run.settings.templates)


def _outcome(run: Run, section: Section, wanted: bool) -> Outcome:
    try:
        return Outcome(section.name, section.title, run.get(section.study) if wanted else None)
    except NotApplicableError as error:
        say(f"Skipping {section.name}: {error}")
        return Outcome(section.name, section.title, reason=str(error))


def _inputs(run: Run, sections: Iterable[Section]) -> list[Provenance]:
    nodes = (overview, *(section.study for section in sections))
    return list(dict.fromkeys(found for node in nodes for found in node.inputs(run)))


def _describe(source: Provenance) -> str:
    return " ".join(filter(None, [source.role, source.name, source.version]))
