from conceptual_shadows.pipeline.tables import InputPath, SettingsTable, Spec


class CompareSettings(SettingsTable):
    files_hold = ("lists",)  # of pairs and queries, only scores are ever shown

    against: Spec | None = None
    labels: InputPath | None = None  # these three are for `against`, as under [embeddings]
    word_column: str | int | None = None
    vector_column: str | int | None = None
    prompt: str | None = None  # and these two as under [texts]
    query_prompt: str | None = None
    pairs: InputPath | None = None  # two items, and a rating of how alike they are
    rating_column: str | int | None = None
    queries: InputPath | None = None  # a query, and a right answer


TABLES = {"compare": CompareSettings}
