"""The Jinja environment: where templates come from, and what they can use."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render import markup
from conceptual_shadows.render.compiled import CompiledTemplates
from conceptual_shadows.storage import content_hash, digest


def default_templates() -> Path:
    return Path(str(resources.files("conceptual_shadows.templates")))


def make_environment(
    user_templates: Path | None, tell: Callable[[str, str], object] = lambda kind, name: None
) -> jinja2.Environment:
    """It calls `tell` for each "template" that it looks for and each "variable" that one names."""

    class Context(jinja2.runtime.Context):
        def resolve_or_missing(self, key: str) -> Any:
            tell("variable", key)
            return super().resolve_or_missing(key)

    def find(name: str) -> tuple[str, str | None, None]:
        tell("template", name)
        return *_loader(user_templates).get_source(environment, name)[:2], None

    environment = SandboxedEnvironment(
        loader=jinja2.FunctionLoader(find),
        bytecode_cache=CompiledTemplates(content_hash(Path(__file__))),
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    )
    environment.context_class = Context
    environment.filters.update(
        number=markup.number,
        signed=markup.signed,
        count=markup.count,
        percent=markup.percent,
        series=markup.series,
        join=markup.join,
        text=markup.as_text,
        hide_explicit=markup.hide_explicit,
    )
    environment.tests["explicit"] = is_explicit
    environment.globals.update(colour_scale=colour_scale, zip=zip)
    return environment


def template_version(user_templates: Path | None, name: str) -> str | None:
    try:
        return digest(_loader(user_templates).get_source(jinja2.Environment(), name)[0])
    except (jinja2.TemplateNotFound, OSError, ValueError):  # rendering then says what is wrong
        return None


@cache
def _loader(user_templates: Path | None) -> jinja2.BaseLoader:
    """A user's folder is searched first. Its templates can extend ours as `default/NAME`."""
    ours = jinja2.FileSystemLoader(default_templates())
    theirs = [jinja2.FileSystemLoader(user_templates, "utf-8-sig")] if user_templates else []
    return jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"default": ours})])


@jinja2.pass_context  # so that Jinja leaves the templates' own text alone
def _finalize(context: object, value: object) -> Markup:
    return markup.as_text(value)


def assets(user_templates: Path | None) -> dict[str, bytes]:
    """Scripts as they are, and all styles in one file. A user's files replace or follow ours."""
    folders = [default_templates(), *([user_templates] if user_templates else [])]

    def collect(pattern: str) -> dict[str, bytes]:
        return {f.name: f.read_bytes() for folder in folders for f in sorted(folder.glob(pattern))}

    return collect("js/*.js") | {"shadows.css": b"\n".join(collect("css/*.css").values())}


@contextmanager
def blaming(user_templates: Path | None) -> Iterator[None]:
    """A failure inside one of the user's templates becomes a message with its file and line."""
    try:
        yield
    except Exception as error:
        frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, jinja2.TemplateSyntaxError):
            frames.append((error.filename or "", error.lineno))
        for file, line in reversed(frames):
            if user_templates and Path(file).is_relative_to(user_templates):
                raise ShadowsError(
                    f"{file}, line {line}: {error}. Correct the template."
                ) from error
        raise


def project_files(sections: Sequence[Any]) -> dict[str, bytes]:
    """Each template in `templates/project/`, by its name without `.j2`."""
    environment = make_environment(None).overlay(autoescape=False, finalize=None)
    return {
        file.stem: environment.get_template(f"project/{file.name}")
        .render(sections=sections)
        .encode()
        for file in sorted((default_templates() / "project").glob("*.j2"))
    }
