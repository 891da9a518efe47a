"""Whether two dimensions carry formality."""

from pathlib import Path

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.features.register.settings import RegisterSettings
from conceptual_shadows.features.register.study import RegisterStudy, study_register
from conceptual_shadows.pipeline.stages import setting, stage, use
from conceptual_shadows.readers.word_lists import read_words


@stage("Looking for register")
def study(
    embeddings: Embeddings = use(embeddings),
    items: Items = use(items),
    settings: RegisterSettings = setting("register"),
    seed: int = setting("seed"),
) -> RegisterStudy:
    formal, informal = (
        read_words(words, settings.word_column, "word_column = {} under [register]")
        if isinstance(words, Path)
        else words
        for words in (settings.formal, settings.informal)
    )
    return study_register(embeddings, items, formal, informal, settings.swaps, seed)
