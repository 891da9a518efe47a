from pydantic import Field

from conceptual_shadows.settings.base import InputPath, Table


class RegisterSettings(Table):
    formal: list[str] | InputPath | None = None
    informal: list[str] | InputPath | None = None
    swaps: list[str] | None = Field(default=None, min_length=1, max_length=100)
