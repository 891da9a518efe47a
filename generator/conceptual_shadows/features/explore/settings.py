from pydantic import Field

from conceptual_shadows.pipeline.tables import SettingsTable


class ExploreSettings(SettingsTable):
    enabled: bool = True
    max_words: int = Field(default=100_000, ge=3)


TABLES = {"explore": ExploreSettings}
