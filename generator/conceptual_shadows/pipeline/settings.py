"""All settings, gathered from the features, and checking them."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_origin

from pydantic import Field, ValidationError, create_model

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.sections import OVERVIEW, SECTIONS
from conceptual_shadows.pipeline.tables import InputPath, SettingsTable

SETTINGS_FILE = "shadows.toml"
MAX_ENTRIES = 200  # of one [[list]]


class PublishSettings(SettingsTable):
    """Consent to put the user's own data on the site."""

    vectors: bool = False
    texts: bool = False


class _General(SettingsTable):
    seed: int = Field(default=0, ge=0, lt=2**31)
    templates: InputPath | None = None
    publish: PublishSettings = Field(default_factory=PublishSettings)


def _tables() -> dict[str, Any]:
    found = (section.find("settings", "TABLES", {}) for section in (OVERVIEW, *SECTIONS))
    kinds = {name: kind for tables in found for name, kind in tables.items()}
    return {
        name: (kind, Field(default_factory=list, max_length=MAX_ENTRIES))
        if get_origin(kind) is list
        else (kind, Field(default_factory=kind))
        for name, kind in kinds.items()
    }


if TYPE_CHECKING:

    class Settings(_General):
        def __getattr__(self, table: str) -> Any: ...

else:
    # `register` is also the name of a method of pydantic's metaclass, which we never call.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        Settings = create_model("Settings", __base__=_General, **_tables())


def parse_settings(data: dict[str, Any], folder: Path, origin: str) -> Settings:
    """Check settings whose paths start from `folder`. Messages name `origin` as the place."""
    try:
        return Settings.model_validate(data, context={"folder": folder})
    except ValidationError as error:
        raise ShadowsError("\n".join(_describe(p, origin) for p in error.errors()[:5])) from error


def _describe(problem: Any, origin: str) -> str:
    names = [f"entry {p + 1}" if isinstance(p, int) else p for p in problem["loc"]]
    place = ", ".join([origin, *(name for name in names if "[" not in name)])
    if problem["type"] == "value_error":
        return f"{place}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        return f"{place}: this setting is missing. Add it."
    return f"{place}: {problem['msg']}, but it is {problem['input']!r:.60}."
