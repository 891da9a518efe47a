"""Turning the results of a run into the files of a report."""

import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render.data_files import plain, to_json
from conceptual_shadows.render.environment import default_templates, make_environment
from conceptual_shadows.render.site import REPORT_FOLDER, Site

RESULTS_FORMAT = 1


@dataclass(frozen=True)
class Outcome:
    """A section's result, or why it has none. No reason means that it was not asked for."""

    name: str
    title: str
    result: Any = None
    reason: str | None = None


def render_report(
    overview: Any,
    outcomes: Sequence[Outcome],
    about: Mapping[str, Any],
    user_templates: Path | None,
) -> dict[str, bytes]:
    """Every file of the report, by its path from `docs/`."""
    environment = make_environment(user_templates)
    site = Site(environment)
    results = {outcome.name: outcome.result for outcome in outcomes}
    environment.globals.update(
        site=site, results=results, sections=outcomes, embeddings=overview, about=about
    )
    try:
        for outcome in outcomes:
            template = "skipped" if outcome.result is None else outcome.name
            site.page(
                outcome.name, f"pages/{template}.md.j2", section=outcome, result=outcome.result
            )
        site.page(".", "pages/embeddings.md.j2")
        site.page("..", "pages/home.md.j2")
    except Exception as error:
        if place := _place_in(user_templates, error):
            raise ShadowsError(f"{place}: {error}. Correct the template.") from error
        raise
    summary = {
        "format": RESULTS_FORMAT,
        **about,
        "embeddings": overview,
        "outliers": overview.outliers,
        **results,
        "skipped": {outcome.name: outcome.reason for outcome in outcomes if outcome.reason},
    }
    summary["register"] = plain(results.get("register")) or {"pair": None}
    summary["claims"] = results.get("claims") or []
    extras = {"results.json": to_json(summary).encode(), **_assets(user_templates)}
    return site.files | {f"{REPORT_FOLDER}/{path}": data for path, data in extras.items()}


def _assets(user_templates: Path | None) -> dict[str, bytes]:
    """Scripts as they are, and all styles in one file. A user's files replace or follow ours."""
    folders = [default_templates(), *([user_templates] if user_templates else [])]

    def collect(pattern: str) -> dict[str, bytes]:
        return {f.name: f.read_bytes() for folder in folders for f in sorted(folder.glob(pattern))}

    scripts = {f"assets/{name}": data for name, data in collect("js/*.js").items()}
    return scripts | {"assets/shadows.css": b"\n".join(collect("css/*.css").values())}


def _place_in(folder: Path | None, error: Exception) -> str | None:
    """The file and line at which a user's template failed, if one did."""
    frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, jinja2.TemplateSyntaxError):
        frames.append((error.filename or "", error.lineno))
    theirs = [(f, line) for f, line in frames if folder and Path(f).is_relative_to(folder)]
    return "{}, line {}".format(*theirs[-1]) if theirs else None
