from pydantic import Field

from conceptual_shadows.pipeline.tables import InputPath, SettingsTable, Spec


class EmbeddingsSettings(SettingsTable):
    source: Spec = "en_core_web_lg"
    labels: InputPath | None = None  # the word of each row, for a bare matrix
    words: InputPath | None = None  # the words to analyse
    max_words: int = Field(default=100_000, ge=10)
