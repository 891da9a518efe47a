from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable


class PosSettings(SettingsTable):
    files_hold = ("texts",)

    corpus: InputPath | None = None  # in place of Brown
    word_column: str | int | None = None  # of a corpus in columns
    sentence_column: str | int | None = None
    max_tokens: int | None = Field(default=None, ge=100)  # unset: all, or fewer for a transformer
    typical: list[str] | None = Field(default=None, min_length=1, max_length=12)  # tags


TABLES = {"pos": PosSettings}
