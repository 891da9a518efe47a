"""The settings, and reading them from `shadows.toml`."""

import tomllib
import warnings
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes.settings import AxesSettings
from conceptual_shadows.features.cases.settings import CaseSettings
from conceptual_shadows.features.concepts.settings import ConceptSettings
from conceptual_shadows.features.convolution.settings import CnnSettings
from conceptual_shadows.features.explore.settings import ExploreSettings
from conceptual_shadows.features.layout.settings import LayoutSettings
from conceptual_shadows.features.mistakes.settings import MistakesSettings
from conceptual_shadows.features.overview.settings import EmbeddingsSettings
from conceptual_shadows.features.pos.settings import PosSettings, TaggerSettings
from conceptual_shadows.features.register.settings import RegisterSettings
from conceptual_shadows.pipeline.tables import InputPath, SettingsTable

SETTINGS_FILE = "shadows.toml"
MAX_SETTINGS_BYTES = 1 << 22


class PublishSettings(SettingsTable):
    """Consent to put the user's own data on the site."""

    vectors: bool = False
    texts: bool = False


with warnings.catch_warnings():
    # `register` is also the name of a method of pydantic's metaclass, which we never call.
    warnings.filterwarnings("ignore", 'Field name "register"')

    class Settings(SettingsTable):
        seed: int = Field(default=0, ge=0, lt=2**31)
        templates: InputPath | None = None
        publish: PublishSettings = Field(default_factory=PublishSettings)
        embeddings: EmbeddingsSettings = Field(default_factory=EmbeddingsSettings)
        tagger: TaggerSettings = Field(default_factory=TaggerSettings)
        layout: LayoutSettings = Field(default_factory=LayoutSettings)
        register: RegisterSettings = Field(default_factory=RegisterSettings)
        pos: PosSettings = Field(default_factory=PosSettings)
        cases: list[CaseSettings] = Field(default_factory=list, max_length=200)
        axes: AxesSettings = Field(default_factory=AxesSettings)
        concepts: list[ConceptSettings] = Field(default_factory=list, max_length=200)
        errors: MistakesSettings = Field(default_factory=MistakesSettings)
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
