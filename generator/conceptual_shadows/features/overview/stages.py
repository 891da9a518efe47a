"""The stages that sections start from: the embedding, its analysed items, and the tagger."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.features.overview.health import Overview, check_health
from conceptual_shadows.features.overview.selection import choose_words
from conceptual_shadows.features.texts import stages as texts
from conceptual_shadows.features.texts.sample import TextSample
from conceptual_shadows.features.texts.stages import for_texts
from conceptual_shadows.pipeline.stages import corpus, lazily, probe, setting, stage, use
from conceptual_shadows.progress import say
from conceptual_shadows.readers.nltk_corpora import read_taxonomy
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.specs import parse_spec
from conceptual_shadows.readers.taggers import Tagger, identify_tagger, load_tagger
from conceptual_shadows.readers.vectors import identify_embeddings, load_embeddings
from conceptual_shadows.readers.word_lists import read_words

EARLY_CELLS = 1 << 24


@for_texts(texts.vectors_identity)
@probe
def embeddings_identity(spec: str = setting("embeddings.source")) -> Provenance:
    found, source = identify_embeddings(spec), parse_spec(spec)
    if source.kind == "model" and source.layer is None:
        say(f"Reading the token table of {found.name}. To encode texts with it, add --texts FILE.")
    return found.given_as(spec, "embedding")


# A file is quicker to read again than to copy. What knows its language took spaCy or PyTorch.
@for_texts(texts.embeddings)
@stage("Loading the embedding", store=lambda table: table.language is not None)
def embeddings(
    spec: str = setting("embeddings.source"),
    labels: Path | None = setting("embeddings.labels"),
    word_column: str | int | None = setting("embeddings.word_column"),
    vector_column: str | int | None = setting("embeddings.vector_column"),
    identity: Provenance = use(embeddings_identity),
) -> Embeddings:
    return load_embeddings(spec, labels, word_column, vector_column).for_analysis()


@stage("Reading WordNet")
def taxonomy(folder: Path = use(corpus("wordnet"))) -> Taxonomy:
    return read_taxonomy(folder)


@for_texts(texts.items)
@stage("Choosing the words")
def items(
    embeddings: Embeddings = use(embeddings),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    word_list: Path | None = setting("embeddings.words"),
    column: str | int | None = setting("embeddings.list_column"),
    max_words: int = setting("embeddings.max_words"),
) -> Items:
    listed = (
        read_words(word_list, column, "list_column = {} under [embeddings]") if word_list else None
    )
    return choose_words(embeddings, lambda: set(taxonomy().lemmas), listed, max_words)


@for_texts(texts.nothing)
@stage(store=False)
def word_classes(
    items: Items = use(items), taxonomy: Callable[[], Taxonomy] = lazily(taxonomy)
) -> Taxonomy | None:
    """WordNet, for the items that it describes."""
    return taxonomy() if items.english else None


@stage()
def likely_words(table: Embeddings = use(embeddings), items: Items = use(items)) -> Embeddings:
    """The analysed words and the model's first, so that looking one up loads no model."""
    early, analysed = EARLY_CELLS // table.dimensions, set(items.labels)
    kept = [at for at, word in enumerate(table.words) if at < early or word in analysed]
    words = [table.words[at] for at in kept]
    return Embeddings(table.name, words, table.take(kept), unit=table.unit)


@stage("Checking the embedding's health")
def text_study(
    embeddings: Embeddings = use(embeddings), sample: TextSample = use(texts.sample)
) -> Overview:
    return replace(check_health(embeddings, sample.items), texts=sample.counts)


@for_texts(text_study)
@stage("Checking the embedding's health")
def study(embeddings: Embeddings = use(embeddings), items: Items = use(items)) -> Overview:
    return check_health(embeddings, items)


@probe
def tagger_identity(spec: str = setting("tagger.source")) -> Provenance:
    return identify_tagger(spec).given_as(spec, "tagger")


@stage("Loading the tagger", store=False, keep=True)
def tagger(
    spec: str = setting("tagger.source"),
    component: str | None = setting("tagger.component"),
    identity: Provenance = use(tagger_identity),
) -> Tagger:
    return load_tagger(spec, component)
