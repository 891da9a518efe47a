"""The settings that a project was last built with, so that later builds keep to them.

From weakest to strongest: the project's own `shadows.toml`, or a file given with `-c` in its
place; edits to the project's file since then; flags. A remembered flag lapses when its setting
is edited.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.settings import (
    SETTINGS_FILE,
    Settings,
    parse_settings,
    read_settings,
)
from conceptual_shadows.storage import staged

MEMORY_FORMAT = 1
SOURCE, LABELS = "embeddings.source", "embeddings.labels"

Values = dict[str, Any]  # by dotted name, such as "embeddings.source"


@dataclass(frozen=True)
class Memory:
    file: str | None = None  # given with -c
    file_values: Values = field(default_factory=dict)  # stands in if that file disappears
    own_values: Values = field(default_factory=dict)  # the project's file, when -c was given
    flags: Values = field(default_factory=dict)
    under_flags: Values = field(default_factory=dict)  # what the files said beneath each flag
    only: list[str] | None = None


def recall(
    project: Project, file: Path | None = None, flags: Mapping[str, Any] | None = None
) -> tuple[Settings, Memory]:
    """The settings to use now, and what to remember if the build succeeds."""
    old = _load(project)
    own_file = project.root / SETTINGS_FILE
    own = _values(read_settings(own_file), project) if own_file.is_file() else {}
    name, file_values, own_values = old.file, old.file_values, old.own_values
    if file is not None and (given := _portable(str(file.absolute()), project)) != name:
        name, own_values = None if file.resolve() == own_file.resolve() else given, own
    if name and (file or (project.root / name).is_file()):
        file_values = _values(read_settings(file or project.root / name), project)
    edited = {key: value for key, value in own.items() if value != own_values.get(key)}
    values = file_values | edited if name else own

    kept = {key: v for key, v in old.flags.items() if values.get(key) == old.under_flags.get(key)}
    typed = _nested({key: value for key, value in (flags or {}).items() if value is not None})
    new = _values(parse_settings(typed, Path.cwd(), "The command line"), project)
    source = (kept | new).get(SOURCE)
    if source != old.flags.get(SOURCE):  # labels belong to the matrix that they came with
        kept.pop(LABELS, None)
        if source and values.get(SOURCE, source) != source:
            kept[LABELS] = None
    kept |= new
    under = {key: values.get(key) for key in kept}
    memory = Memory(name, file_values if name else {}, own_values, kept, under, old.only)
    return parse_settings(_nested(values | kept), project.root, str(_path(project))), memory


def remember(project: Project, memory: Memory) -> None:
    if memory != _load(project):
        with staged(_path(project)) as draft:
            draft.write_text(json.dumps({"format": MEMORY_FORMAT, **asdict(memory)}, indent=1))


def settings_nearby(project: Project) -> Path | None:
    """A `shadows.toml` in the current folder, for a project that has not been given a file."""
    file = Path(SETTINGS_FILE)
    return file if file.is_file() and _load(project).file is None else None


def current_settings(file: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """What `shadows build` would use from this folder, for the commands that build nothing."""
    project = Project.locate(None)
    return recall(project, file or settings_nearby(project), flags)[0]


def _path(project: Project) -> Path:
    return project.state / "settings.json"


def _load(project: Project) -> Memory:
    file = _path(project)
    try:
        stored = json.loads(file.read_bytes())
        if stored.pop("format") > MEMORY_FORMAT:
            raise ShadowsError(f"{file} was written by a newer version. Upgrade this one.")
        return Memory(**stored)
    except (FileNotFoundError, NotADirectoryError):
        return Memory()
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ShadowsError(
            f"{file}: the remembered settings are damaged. Delete this file, and give your "
            "options to `shadows build` again."
        ) from error


def _values(settings: Settings, project: Project) -> Values:
    values: Values = {}
    for name, value in settings.model_dump(mode="json", exclude_unset=True).items():
        inner = value.items() if isinstance(value, dict) else None
        values |= {name: value} if inner is None else {f"{name}.{key}": v for key, v in inner}
    return _portable(values, project)


def _nested(values: Values) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for dotted, value in values.items():
        table, _, name = dotted.rpartition(".")
        (tables.setdefault(table, {}) if table else tables)[name] = value
    return tables


def _portable(value: Any, project: Project) -> Any:
    """Paths inside the project are kept relative to it, so that it can be moved."""
    if isinstance(value, dict):
        return {key: _portable(item, project) for key, item in value.items()}
    if isinstance(value, list):
        return [_portable(item, project) for item in value]
    if isinstance(value, str) and Path(value).is_relative_to(project.root):
        return f"./{Path(value).relative_to(project.root).as_posix()}"
    return value
