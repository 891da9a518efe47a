"""A project's settings: its own `shadows.toml`, over the file that this names as `extends`.

Flags, and a file given with `-c` or found nearby, become changes to that one file. They are
saved only when the build has succeeded.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.settings import SETTINGS_FILE, Settings, parse_settings
from conceptual_shadows.pipeline.settings_file import (
    EXTENDS,
    LABELS,
    SOURCE,
    Values,
    checked,
    edit,
    nested,
    overlay,
    read_extended,
    read_file,
    relative,
)
from conceptual_shadows.pipeline.tables import absolute
from conceptual_shadows.progress import say
from conceptual_shadows.storage import remove, staged

MEMORY_FORMAT = 2
NO_CONSENT = {"publish.vectors": False, "publish.texts": False}
OPT_OUTS = ("explore.enabled", "errors.sentences")


@dataclass(frozen=True)
class Choice:
    """The settings to use now, and what to write into the project's file for them to last."""

    settings: Settings
    changes: Mapping[str, Any]
    only: list[str] | None
    note: str | None = None


def current_settings(file: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """What `shadows build` would use from this folder, for the commands that build nothing."""
    return choose(Project.locate(None), file, flags, look_nearby=True).settings


def word_settings(file: Path | None, flags: Mapping[str, Any]) -> Settings:
    """The same, for the commands that only know words, even in a project on texts."""
    settings = current_settings(file, flags)
    return settings.model_copy(update={"texts": type(settings.texts)()})


def choose(
    project: Project,
    file: Path | None = None,
    flags: Mapping[str, Any] | None = None,
    *,
    look_nearby: bool = False,
    seen: list[Path] | None = None,
) -> Choice:
    """Writes nothing. `seen` collects the settings files, also if one of them is at fault."""
    own_file, memory = project.settings_file, _recall(project)
    seen = [] if seen is None else seen
    seen.append(own_file)
    written, named = read_file(own_file) if own_file.exists() else ({}, None)
    own, extends, note = written, named, None
    if memory["format"] == 1:
        own, extends = _migrated(project, memory, written, named)
    flags = flags or {}
    flagged = checked(nested(flags), Path.cwd(), "The command line")

    unflagged = {key: value for key, value in own.items() if key not in flagged}
    nearby = Path(SETTINGS_FILE).absolute()
    if file is not None:
        file = absolute(file, Path.cwd())
        if file.resolve() != own_file.resolve():
            if clashes := _clashes(file, own_file, unflagged):
                raise ShadowsError(
                    f"{clashes} Change or delete the setting in one of them, or build another "
                    "project with --out."
                )
            extends = extends if _names(extends, file, project) else relative(file, project.root)
    elif look_nearby and nearby.is_file() and nearby.resolve() != own_file.resolve():
        if extends is None:
            extends = relative(nearby, project.root)
            if own_file.exists():  # nobody asked for that file, so it must never give consent
                own, unflagged = NO_CONSENT | own, NO_CONSENT | unflagged
        if not _names(extends, nearby, project):
            note = f"{nearby} is not used, because {own_file} sets `{EXTENDS}`. Give it with -c."
        elif clashes := _clashes(nearby, own_file, unflagged):
            note = f"{clashes} The project's own values win."

    own = overlay(own, flagged)
    changes: Values = {EXTENDS: extends} if extends != named else {}
    for key in [*own, *(key for key in written if key not in own)]:
        if own.get(key) != written.get(key):
            changes[key] = _portable(own.get(key), project, flags.get(key))
    values = overlay(read_extended(own_file, extends, seen), own)
    settings = parse_settings(nested(values), project.root, str(own_file))
    return Choice(settings, changes, memory.get("only"), note)


def save(project: Project, choice: Choice) -> None:
    if choice.changes:
        edit(project.settings_file, choice.changes)
        changes = ", ".join(_describe(*change) for change in choice.changes.items())
        say(f"Saved in {project.settings_file}: {changes}")
    memory = {"format": MEMORY_FORMAT, "only": choice.only}
    if choice.only is None:
        remove(project.memory_file)
    elif memory != _recall(project):
        with staged(project.memory_file) as draft:
            draft.write_text(json.dumps(memory))


def named_files(project: Project) -> list[Path]:
    """The settings files and, if they can be read, every path in them. Some may not exist."""
    files = [project.memory_file]
    with suppress(ShadowsError):
        files += input_paths(choose(project, seen=files).settings, project.root)
    return files


def input_paths(settings: Settings, root: Path) -> list[Path]:
    return list(_paths(settings.model_dump(), root))


def _paths(value: Any, root: Path, name: str = "") -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, root, key)
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, root)
    elif isinstance(value, str):
        spec = value.removeprefix("hf:")
        if name == "source" or Path(spec).is_absolute():  # a model's name may become a folder's
            yield root / (spec if spec == value else spec.rpartition("@")[0] or spec)


def _names(extends: str | None, file: Path, project: Project) -> bool:
    return bool(extends and absolute(extends, project.root).resolve() == file.resolve())


def _clashes(file: Path, own_file: Path, own: Values) -> str:
    values, extends = read_file(file)
    given = overlay(read_extended(file, extends, [own_file, file]), values)
    return "\n".join(
        f"{file} sets {_describe(key, given[key])}, but the project's own {own_file} sets "
        f"{_describe(key, value)}."
        for key, value in own.items()
        if given.get(key, value) != value
    )


def _describe(key: str, value: Any) -> str:
    return f"no {key}" if value is None else f"{key} = {json.dumps(value, ensure_ascii=False):.200}"


def _portable(value: Any, project: Project, typed: Any = None) -> Any:
    """Paths start from the project, except those given in full that lie far from it."""
    if isinstance(value, dict):
        return {key: _portable(item, project) for key, item in value.items()}
    if isinstance(value, list):
        return [_portable(item, project) for item in value]
    if not isinstance(value, str) or not (path := Path(value.removeprefix("hf:"))).is_absolute():
        return value
    in_full = typed is None or str(path) in str(Path(str(typed).removeprefix("hf:")).expanduser())
    if in_full and not any(map(path.is_relative_to, [project.root.parent, Path.cwd()])):
        return value
    start = relative(path, project.root)
    is_marked = start.startswith("../") or Path(start).is_absolute()  # else it could be a name
    return "hf:" * value.startswith("hf:") + "./" * (not is_marked) + start


def _recall(project: Project) -> dict[str, Any]:
    file = project.memory_file
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] > MEMORY_FORMAT:
            raise ShadowsError(f"{file} was written by a newer version. Upgrade this one.")
        kinds = {"format": int, "only": list | None, "file": str | None}
        if not all(isinstance(value, kinds.get(key, dict)) for key, value in stored.items()):
            raise TypeError(file)
        return stored
    except (FileNotFoundError, NotADirectoryError):
        return {"format": MEMORY_FORMAT}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ShadowsError(
            f"{file}: the remembered settings are damaged. Delete this file, and give your "
            "options to `shadows build` again."
        ) from error


def _migrated(
    project: Project, memory: Mapping[str, Any], own: Values, extends: str | None
) -> tuple[Values, str | None]:
    """The project's own values, and `extends`, that give what 0.1.0 would have used."""

    def stored(field: str) -> Values:
        return checked(nested(memory.get(field, {})), project.root, str(project.memory_file))

    inherited: Values = {}
    if memory.get("file"):
        # That file hid the project's own values, except later edits. Hidden opt-outs now count.
        hidden = stored("own_values")
        own = {k: v for k, v in own.items() if v != hidden.get(k) or (k in OPT_OUTS and not v)}
        file = absolute(memory["file"], project.root)
        if file.is_file():
            inherited, extends = read_file(file)[0], extends or relative(file, project.root)
        else:
            own, extends = stored("file_values") | own, extends or ""
    before, flags, under = inherited | own, stored("flags"), stored("under_flags")
    wanted = dict(before)
    for key in memory.get("flags", {}):
        if before.get(key) == under.get(key):  # else the setting was edited, and the flag lapsed
            wanted[key] = flags.get(key)
    own = {k: v for k, v in wanted.items() if v is not None and (k in own or v != inherited.get(k))}
    if wanted.get(LABELS) and SOURCE in own:  # they would not be inherited under another matrix
        own[LABELS] = wanted[LABELS]
    return own, extends
