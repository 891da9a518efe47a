from typing import Literal

from pydantic import Field

from conceptual_shadows.settings.base import InputPath, Table


class LayoutSettings(Table):
    method: Literal["polished", "paper"] = "polished"
    file: InputPath | None = None
    gallery: list[str] | None = Field(default=None, min_length=1, max_length=100)
