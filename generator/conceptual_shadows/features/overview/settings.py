from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable, Spec


class EmbeddingsSettings(SettingsTable):
    files_hold = ("embedding",)

    source: Spec = "en_core_web_lg"
    labels: InputPath | None = None  # the word of each row, for a bare matrix
    word_column: str | int | None = None  # of a table of vectors, or of `labels`
    vector_column: str | int | None = None
    words: InputPath | None = None  # the words to analyse
    list_column: str | int | None = None  # of `words`
    max_words: int = Field(default=100_000, ge=10)


class TaggerSettings(SettingsTable):
    source: Spec = "en_core_web_sm"
    component: str | None = None  # of a spaCy pipeline with both a tagger and a morphologizer


TABLES = {"embeddings": EmbeddingsSettings, "tagger": TaggerSettings}
