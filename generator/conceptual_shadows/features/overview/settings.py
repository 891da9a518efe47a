from typing import Annotated

from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable, Spec

DEFAULT_EMBEDDING = "en_core_web_lg"


class EmbeddingsSettings(SettingsTable):
    files_hold = ("embedding",)

    source: Spec = DEFAULT_EMBEDDING
    labels: InputPath | None = None  # the word of each row, for a bare matrix
    word_column: str | int | None = None  # of a table of vectors, or of `labels`
    vector_column: str | int | None = None
    words: InputPath | None = None  # the words to analyse
    list_column: str | int | None = None  # of `words`
    max_words: int = Field(default=100_000, ge=10)


class TaggerSettings(SettingsTable):
    source: Spec = "en_core_web_sm"
    component: str | None = None  # of a spaCy pipeline with both a tagger and a morphologizer


class TextsSettings(SettingsTable):
    file: Spec | None = None  # or a built-in corpus
    text_column: str | Annotated[int, Field(ge=1)] | None = None
    vector_column: str | Annotated[int, Field(ge=1)] | None = None
    label_column: str | None = None
    prediction_column: str | None = None  # a model's answers for that label
    max_texts: int = Field(default=100_000, ge=10)
    prompt: str | None = None  # in place of the encoder's own
    query_prompt: str | None = None


TABLES = {"embeddings": EmbeddingsSettings, "texts": TextsSettings, "tagger": TaggerSettings}
