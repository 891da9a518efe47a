"""Settings files as values by dotted name: reading one with those it extends, and editing one."""

import os
import shutil
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.pipeline.tables import absolute
from conceptual_shadows.storage import staged

EXTENDS = "extends"
SOURCE, LABELS = "embeddings.source", "embeddings.labels"
WITH_SOURCE = {
    SOURCE: (LABELS, "embeddings.word_column", "embeddings.vector_column"),
    "compare.against": ("compare.labels", "compare.word_column", "compare.vector_column"),
}
MAX_SETTINGS_BYTES = 1 << 22

Values = dict[str, Any]  # by dotted name, such as "embeddings.source", with absolute paths


def read_file(file: Path) -> tuple[Values, str | None]:
    """What this file itself sets, and the path that it gives for `extends`."""
    data = read_toml(file)
    extends = data.pop(_as_typed(data, EXTENDS), None)
    if extends is not None and (not isinstance(extends, str) or "\0" in extends):
        raise ShadowsError(f"{file}, {EXTENDS}: must be the path of one settings file, in quotes.")
    return checked(data, file.parent, str(file)), extends


def read_extended(file: Path, extends: str | None, seen: list[Path]) -> Values:
    """What `file` inherits. Each file joins `seen` before it is read, and is read only once."""
    if not extends:
        return {}
    base = absolute(extends, file.parent)
    if os.path.realpath(base) in map(os.path.realpath, seen):
        return {}
    seen.append(base)
    if not os.path.exists(base):  # noqa: PTH110
        raise ShadowsError(
            f"{file}, {EXTENDS}: {base} is missing. Put it back, correct the path, or delete that "
            "line and copy the settings that you need into this file."
        )
    values, further = read_file(base)
    return overlay(read_extended(base, further, seen), values)


def read_toml(file: Path) -> dict[str, Any]:
    try:
        if file.stat().st_size > MAX_SETTINGS_BYTES:
            raise ShadowsError(f"{file}: over 4 MB, so it is not a settings file. Check the path.")
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ShadowsError(f"{file}: cannot be read ({error.strerror}). Check the path.") from error
    except UnicodeDecodeError as error:
        raise ShadowsError(f"{file}: not UTF-8 text, as TOML must be. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise ShadowsError(
            f"{file}: not valid TOML: {error}. Put text in straight quotes, and Windows paths in "
            "single quotes."
        ) from error


def checked(tables: dict[str, Any], folder: Path, origin: str) -> Values:
    values: Values = {}
    given = parse_settings(tables, folder, origin).model_dump(mode="json", exclude_unset=True)
    for name, value in given.items():
        inner = value.items() if isinstance(value, dict) else None
        values |= {name: value} if inner is None else {f"{name}.{key}": v for key, v in inner}
    return values


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """As tables. None is no value."""
    tables: dict[str, Any] = {}
    for dotted, value in values.items():
        table, _, name = dotted.rpartition(".")
        if value is not None:
            (tables.setdefault(table, {}) if table else tables)[name] = value
    return tables


def overlay(weaker: Values, stronger: Values) -> Values:
    """Labels and columns belong to the file that they came with, so they go when it is replaced."""
    swapped = [
        key
        for key in WITH_SOURCE.keys() & weaker.keys() & stronger.keys()
        if stronger[key] != weaker[key]
    ]
    retired = {name for key in swapped for name in WITH_SOURCE[key]}
    return {key: v for key, v in weaker.items() if key not in retired} | stronger


def relative(path: Path, folder: Path) -> str:
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(path, folder)).as_posix()
    return str(path)


def edit(file: Path, changes: Mapping[str, Any]) -> None:
    """Set values, and keep all else as it was typed. None turns a setting into a comment."""
    import tomlkit

    read_toml(file)  # it may have been edited, badly, while the build ran
    newline = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
    document, retired = tomlkit.parse(file.read_text("utf-8-sig").rstrip("\n") + "\n"), ""
    for dotted, value in changes.items():
        table, name = _place(document, dotted)
        if value is not None:
            table[name] = value
        elif name in table:
            lines = tomlkit.dumps({dotted: table.pop(name)}).strip().splitlines()
            retired += "\n# No longer in use:\n" + "".join(f"# {line}\n" for line in lines)
        document = tomlkit.parse(document.as_string())  # its views of dotted keys go stale
    edited = document.as_string().lstrip("\n") + retired
    try:  # a C locale hands over a path's accents as escaped bytes
        edited = edited.encode(errors="surrogateescape").decode()
    except UnicodeError as error:
        raise ShadowsError(f"{file} cannot hold a path that is not UTF-8. Rename it.") from error
    with staged(file.resolve()) as draft:
        draft.write_text(edited, encoding="utf-8", newline=newline)
        shutil.copymode(file, draft)


def _place(document: Any, dotted: str) -> tuple[MutableMapping[str, Any], str]:
    """The table that holds a setting, and its name there."""
    import tomlkit

    heading, _, name = dotted.rpartition(".")
    if not heading:
        return document, _as_typed(document, name)
    heading = _as_typed(document, heading)
    if isinstance(short := document.setdefault(heading, {}), str):  # embeddings = "x"
        if name == "source":
            return document, heading
        document[heading] = tomlkit.inline_table().append("source", str(short))
    return document[heading], _as_typed(document[heading], name)


def _as_typed(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if key.strip().lower().replace("-", "_") == name), name)
