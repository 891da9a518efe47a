"""The settings, and reading them from `shadows.toml`."""

import tomllib
import warnings
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.settings.axes import AxesSettings
from conceptual_shadows.settings.base import InputPath, Table
from conceptual_shadows.settings.cases import Case
from conceptual_shadows.settings.cnn import CnnSettings
from conceptual_shadows.settings.concepts import Concept
from conceptual_shadows.settings.embeddings import EmbeddingsSettings
from conceptual_shadows.settings.errors import ErrorsSettings
from conceptual_shadows.settings.explore import ExploreSettings
from conceptual_shadows.settings.layout import LayoutSettings
from conceptual_shadows.settings.pos import PosSettings
from conceptual_shadows.settings.register import RegisterSettings
from conceptual_shadows.settings.tagger import TaggerSettings

SETTINGS_FILE = "shadows.toml"
MAX_SETTINGS_BYTES = 1 << 22

with warnings.catch_warnings():
    # `register` is also the name of a method of pydantic's metaclass, which we never call.
    warnings.filterwarnings("ignore", 'Field name "register"')

    class Settings(Table):
        seed: int = Field(default=0, ge=0, lt=2**31)
        templates: InputPath | None = None
        embeddings: EmbeddingsSettings = Field(default_factory=EmbeddingsSettings)
        tagger: TaggerSettings = Field(default_factory=TaggerSettings)
        layout: LayoutSettings = Field(default_factory=LayoutSettings)
        register: RegisterSettings = Field(default_factory=RegisterSettings)
        pos: PosSettings = Field(default_factory=PosSettings)
        cases: list[Case] = Field(default_factory=list, max_length=200)
        axes: AxesSettings = Field(default_factory=AxesSettings)
        concepts: list[Concept] = Field(default_factory=list, max_length=200)
        errors: ErrorsSettings = Field(default_factory=ErrorsSettings)
        explore: ExploreSettings = Field(default_factory=ExploreSettings)
        cnn: CnnSettings = Field(default_factory=CnnSettings)


def read_settings(file: Path) -> Settings:
    """The settings in a file, with paths made absolute."""
    try:
        if file.stat().st_size > MAX_SETTINGS_BYTES:
            raise ShadowsError(f"{file}: over 4 MB, so it is not a settings file. Check the path.")
        data = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ShadowsError(f"{file}: cannot be read ({error.strerror}). Check the path.") from error
    except UnicodeDecodeError as error:
        raise ShadowsError(f"{file}: not UTF-8 text, as TOML must be. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise ShadowsError(
            f"{file}: not valid TOML: {error}. Put text in straight quotes, and Windows paths in "
            "single quotes."
        ) from error
    return parse_settings(data, file.parent, str(file))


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
