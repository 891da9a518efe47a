"""The stages that most sections start from: the embedding, its analysed words and WordNet."""

from collections.abc import Callable
from pathlib import Path

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.features.overview import health
from conceptual_shadows.features.overview.selection import choose_vocabulary
from conceptual_shadows.pipeline.stages import corpus, lazily, probe, setting, stage, use
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors import identify_embeddings, load_embeddings
from conceptual_shadows.readers.word_lists import read_words
from conceptual_shadows.readers.wordnet import read_lemmas, read_taxonomy

EARLY_CELLS = 1 << 24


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
) -> Items:
    listed = read_words(word_list) if word_list else None
    return choose_vocabulary(embeddings, lambda: read_lemmas(wordnet()), listed, max_words)


@stage("Reading WordNet")
def taxonomy(folder: Path = use(wordnet)) -> Taxonomy:
    return read_taxonomy(folder)


@stage(None)
def likely_words(
    table: Embeddings = use(embeddings), vocabulary: Items = use(vocabulary)
) -> Embeddings:
    """The analysed words, and the model's first, which are usually its commonest."""
    early = EARLY_CELLS // table.dimensions
    analysed = set(vocabulary.words)
    kept = [at for at, word in enumerate(table.words) if at < early or word in analysed]
    return Embeddings(table.name, [table.words[at] for at in kept], table.take(kept))


@stage("Checking the embedding's health")
def overview(
    embeddings: Embeddings = use(embeddings), vocabulary: Items = use(vocabulary)
) -> health.Overview:
    return health.overview(embeddings, vocabulary)
