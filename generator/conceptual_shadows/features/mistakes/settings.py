from typing import Annotated

from pydantic import BeforeValidator, Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable

_number_as_name = BeforeValidator(lambda value: str(value) if type(value) is int else value)


class MistakesSettings(SettingsTable):
    files_hold = ("texts",)

    corpus: InputPath | None = None
    column: Annotated[str | None, _number_as_name] = None  # of gold tags, where several would suit
    word_column: str | int | None = None  # of a corpus in columns
    sentence_column: str | int | None = None
    sentences: bool = True  # whether the site may quote the corpus's sentences
    confusions: int = Field(default=6, ge=1, le=50)  # how many get a page
    examples: int = Field(default=2, ge=0, le=8)  # worked through on each of those pages


TABLES = {"errors": MistakesSettings}
