from pydantic import Field

from conceptual_shadows.pipeline.tables import SettingsTable


class AxesSettings(SettingsTable):
    count: int | None = Field(default=None, ge=2, le=2048)  # fewer axes than dimensions
    words: list[str] | None = Field(default=None, min_length=1, max_length=100)
    senses: list[str] | None = Field(default=None, min_length=1, max_length=24)
    names: dict[str, str] = Field(default_factory=dict)  # by an axis's number or present name


TABLES = {"axes": AxesSettings}
