"""Whether two dimensions carry formality."""

from pathlib import Path

from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.register import RegisterStudy, study_register
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.inputs import embeddings, seed, vocabulary
from conceptual_shadows.settings.register import RegisterSettings
from conceptual_shadows.sources.word_lists import read_words
from conceptual_shadows.stages import setting, stage, use

_settings = setting(lambda settings: settings.register)


@stage("Looking for register")
def study(
    embeddings: Embeddings = use(embeddings),
    vocabulary: Vocabulary = use(vocabulary),
    settings: RegisterSettings = use(_settings),
    seed: int = use(seed),
) -> RegisterStudy:
    formal, informal = (
        read_words(words) if isinstance(words, Path) else words
        for words in (settings.formal, settings.informal)
    )
    return study_register(embeddings, vocabulary, formal, informal, settings.swaps, seed)
