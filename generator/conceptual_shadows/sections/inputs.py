"""The stages that most sections start from: the embedding and its analysed words."""

from collections.abc import Callable
from pathlib import Path

from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.vocabulary import Vocabulary, choose_vocabulary
from conceptual_shadows.sources.embeddings import identify_embeddings, load_embeddings
from conceptual_shadows.sources.provenance import Provenance
from conceptual_shadows.sources.word_lists import read_words
from conceptual_shadows.sources.wordnet import read_lemmas
from conceptual_shadows.stages import corpus, lazily, probe, setting, stage, use

seed = setting(lambda settings: settings.seed)
wordnet = corpus("wordnet")
_spec = setting(lambda settings: settings.embeddings.source)
_labels = setting(lambda settings: settings.embeddings.labels)
_word_list = setting(lambda settings: settings.embeddings.words)
_max_words = setting(lambda settings: settings.embeddings.max_words)


@probe
def embeddings_identity(spec: str = use(_spec)) -> Provenance:
    return identify_embeddings(spec)


@stage("Loading the embedding", store=False)
def embeddings(
    spec: str = use(_spec),
    labels: Path | None = use(_labels),
    identity: Provenance = use(embeddings_identity),
) -> Embeddings:
    return load_embeddings(spec, labels)


@stage("Choosing the words")
def vocabulary(
    embeddings: Embeddings = use(embeddings),
    wordnet: Callable[[], Path] = lazily(wordnet),
    word_list: Path | None = use(_word_list),
    max_words: int = use(_max_words),
) -> Vocabulary:
    listed = read_words(word_list) if word_list else None
    return choose_vocabulary(embeddings, lambda: read_lemmas(wordnet()), listed, max_words)
