from typing import Literal

from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable


class LayoutSettings(SettingsTable):
    files_hold = ()  # a saved layout is there to be shown

    method: Literal["polished", "som", "paper"] = "polished"
    file: InputPath | None = None
    gallery: list[str] | None = Field(default=None, min_length=1, max_length=100)


TABLES = {"layout": LayoutSettings}
