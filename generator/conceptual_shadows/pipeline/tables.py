"""What all tables of settings share."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, model_validator

from conceptual_shadows.errors import did_you_mean
from conceptual_shadows.readers.provenance import Own
from conceptual_shadows.readers.specs import HUB, is_link

TOP_LEVEL = ("extends", "seed", "templates")


class SettingsTable(BaseModel):
    """Forgives letter case in names and choices. A misspelt name gets the nearest right one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
    # The kinds of own data in the files that this table names. Unless it says, it may be any.
    files_hold: ClassVar[tuple[Own, ...]] = get_args(Own)

    @model_validator(mode="before")
    @classmethod
    def _known_names(cls, data: Any) -> Any:
        if isinstance(data, str) and "source" in cls.model_fields:
            return {"source": data}  # embeddings = "x" is short for [embeddings] source = "x"
        if not isinstance(data, dict):
            return data
        named: dict[str, Any] = {}
        for typed, value in data.items():
            name = typed.strip().lower().replace("-", "_")
            if name not in cls.model_fields:
                hint = did_you_mean(name, cls.model_fields, 1)
                if name in TOP_LEVEL:
                    hint = f" '{name}' belongs at the top of the file, above every [table]."
                hint = hint or f" The settings here are: {', '.join(cls.model_fields)}."
                raise ValueError(f"there is no setting '{typed}'.{hint}")
            if name in named:
                raise ValueError(f"'{name}' is set twice. Keep one.")
            is_choice = get_origin(cls.model_fields[name].annotation) is Literal
            named[name] = value.strip().lower() if is_choice and isinstance(value, str) else value
        return named


def absolute(path: str | Path, folder: str | Path) -> Path:
    """Links are not followed, so that a file keeps the name that the user gave it."""
    if sys.getfilesystemencoding() == "ascii":  # a C locale takes accents only as escaped bytes
        path = os.fsdecode(str(path).encode(errors="surrogateescape"))
    return Path(os.path.abspath(Path(folder, os.path.expanduser(path))))  # noqa: PTH100, PTH111


def _beside_settings(path: str | Path, info: ValidationInfo) -> Path:
    if "\0" in str(path):
        raise ValueError("holds a null character, which no name can.")
    return absolute(path, (info.context or {}).get("folder", "."))


def _anchor_spec(spec: str, info: ValidationInfo) -> str:
    """Make the path in a SPEC absolute, and leave names as they are."""
    spec = spec.strip()
    if not spec:
        raise ValueError("is empty. Name a pipeline, a file or hf:MODEL.")
    prefix = HUB if spec.lower().startswith(HUB) else ""
    body = spec[len(prefix) :].lstrip()
    # A folder's own name may hold the @ that otherwise starts a layer's number.
    for place in [body, body.rpartition("@")[0]] if prefix else [body]:
        path = _beside_settings(place, info)
        is_name = not place.startswith((".", "~")) if prefix else place.isidentifier()
        if place and (os.path.exists(path) or not (is_name or is_link(place))):  # noqa: PTH110
            return f"{prefix}{path}{body[len(place) :]}"
    return prefix + body


InputPath = Annotated[Path, AfterValidator(_beside_settings)]
Spec = Annotated[str, AfterValidator(_anchor_spec)]
