from typing import Annotated

from pydantic import Field, StringConstraints

from conceptual_shadows.pipeline.tables import SettingsTable

MAX_SENTENCE_CHARACTERS = 10_000

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class CaseSettings(SettingsTable):
    sentence: Annotated[Text, Field(max_length=MAX_SENTENCE_CHARACTERS)]
    token: Text | None = None
    position: int | None = Field(default=None, ge=1)  # of the token, where its word occurs twice
    expect: Text


TABLES = {"cases": list[CaseSettings]}
