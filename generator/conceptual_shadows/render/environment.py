"""The Jinja environment: where templates come from, and what they can use."""

import importlib
import inspect
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.render import markup


def default_templates() -> Path:
    return Path(str(resources.files("conceptual_shadows.templates")))


def make_environment(user_templates: Path | None) -> jinja2.Environment:
    """A user's folder is searched first. Its templates can extend ours as `default/NAME`."""
    ours = jinja2.FileSystemLoader(default_templates())
    theirs = [jinja2.FileSystemLoader(user_templates, "utf-8-sig")] if user_templates else []
    environment = SandboxedEnvironment(
        loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"default": ours})]),
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    )
    environment.filters.update(
        number=markup.number,
        signed=markup.signed,
        count=markup.count,
        percent=markup.percent,
        series=markup.series,
        join=markup.join,
        text=markup.as_text,
    )
    environment.tests["explicit"] = is_explicit
    environment.globals.update(figures=_Figures(), colour_scale=colour_scale, zip=zip)
    return environment


@jinja2.pass_context  # so that Jinja leaves the templates' own text alone
def _finalize(context: object, value: object) -> Markup:
    return markup.as_text(value)


class _Figures:
    """The functions of `report/figures/`, imported on use."""

    def __getattr__(self, name: str) -> SimpleNamespace:
        if not name.isidentifier() or name.startswith("_"):
            raise AttributeError(name)
        places = {
            "atlas": "features.axes.atlas",
            "shadows": "render.colours",
            "cnn": "features.convolution.pages",
            "layers": "features.overview.pages",
            "explanations": "features.mistakes.pages",
            "playground": "features.mistakes.playground",
        }
        module = importlib.import_module(
            "conceptual_shadows." + places.get(name, f"features.{name}.pages")
        )
        functions = inspect.getmembers(module, inspect.isfunction)
        return SimpleNamespace(**{n: f for n, f in functions if f.__module__ == module.__name__})


def project_files(sections: Sequence[Any]) -> dict[str, bytes]:
    """Each template in `templates/project/`, by its name without `.j2`."""
    environment = make_environment(None).overlay(autoescape=False, finalize=None)
    return {
        file.stem: environment.get_template(f"project/{file.name}")
        .render(sections=sections)
        .encode()
        for file in sorted((default_templates() / "project").glob("*.j2"))
    }
