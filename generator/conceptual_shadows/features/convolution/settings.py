from typing import Annotated, Literal

from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable

Column = str | Annotated[int, Field(ge=1)]  # a name, or a number counted from 1


class CnnSettings(SettingsTable):
    files_hold = ("texts",)

    corpus: Literal["sentence_polarity", "product_reviews"] = "sentence_polarity"
    data: InputPath | None = None
    text: Column | None = None
    score: Column | None = None
    total: Column | None = None
    labels: list[str] | None = Field(default=None, min_length=2, max_length=100)
    scale: Literal["auto", "linear", "log"] = "auto"
    kernels: int = Field(default=256, ge=2, le=4096)
    width: int = Field(default=3, ge=1, le=9)
    epochs: int = Field(default=10, ge=1, le=1000)
    dreams: list[str] | None = Field(default=None, min_length=1, max_length=12)
    export_words: int | None = Field(default=None, ge=3, le=1_000_000)


TABLES = {"cnn": CnnSettings}
