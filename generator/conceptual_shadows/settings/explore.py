from pydantic import Field

from conceptual_shadows.settings.base import Table


class ExploreSettings(Table):
    enabled: bool = True
    max_words: int = Field(default=100_000, ge=3)
