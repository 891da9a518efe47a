from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable


class RegisterSettings(SettingsTable):
    files_hold = ("lists",)

    formal: list[str] | InputPath | None = None
    informal: list[str] | InputPath | None = None
    word_column: str | int | None = None  # where those files are tables
    swaps: list[str] | None = Field(default=None, min_length=1, max_length=100)


TABLES = {"register": RegisterSettings}
