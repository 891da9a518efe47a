"""A text convolution on the report's embedding: trained, compared with controls, and read."""

from collections import Counter
from pathlib import Path

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.privacy import (
    FEWEST_TEXTS,
    CommonWords,
    common_words,
    is_plain_word,
    without_addresses,
)
from conceptual_shadows.core.texts import ScoredTexts, folded
from conceptual_shadows.features.axes.stages import bases
from conceptual_shadows.features.convolution.comparison import (
    Baseline,
    Comparison,
    best_baseline,
    compare,
)
from conceptual_shadows.features.convolution.dataset import Dataset, deal, prepare
from conceptual_shadows.features.convolution.dreams import Dream, dream
from conceptual_shadows.features.convolution.files import embedding_bytes, model_bytes
from conceptual_shadows.features.convolution.study import (
    CnnStudy,
    Downloads,
    ModelReading,
    dream_texts,
    read_model,
)
from conceptual_shadows.features.convolution.tokens import encode
from conceptual_shadows.features.convolution.training import Model, Recipe, known_words, train_model
from conceptual_shadows.features.convolution.transfer import export_size, transfer
from conceptual_shadows.features.explore.settings import ExploreSettings
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.pipeline.stages import probe, setting, stage, use
from conceptual_shadows.readers.nltk_corpora import identify_reviews, read_reviews
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts


@probe
def texts_identity(
    file: Path | None = setting("cnn.data"), corpus: str = setting("cnn.corpus")
) -> Provenance | None:
    """So that a built-in corpus is fetched and credited only if it is used."""
    return None if file else identify_reviews(corpus)


@stage(store=False)
def scored_texts(
    file: Path | None = setting("cnn.data"),
    corpus: str = setting("cnn.corpus"),
    identity: Provenance | None = use(texts_identity),
    text: str | int | None = setting("cnn.text"),
    score: str | int | None = setting("cnn.score"),
    total: str | int | None = setting("cnn.total"),
    labels: list[str] | None = setting("cnn.labels"),
) -> ScoredTexts:
    if file:
        return read_scored_texts(file, Columns(text, score, total, labels))
    return read_reviews(corpus)


@stage("Reading the scored texts")
def dealt(
    data: ScoredTexts = use(scored_texts),
    scale: str = setting("cnn.scale"),
    seed: int = setting("seed"),
) -> Dataset:
    return deal(data, scale, seed)


@stage("Training the TF-IDF baselines")
def baseline(dealt: Dataset = use(dealt)) -> tuple[Baseline, np.ndarray]:
    return best_baseline(dealt)


@stage()
def dataset(
    embeddings: Embeddings = use(embeddings),
    data: ScoredTexts = use(scored_texts),
    dealt: Dataset = use(dealt),
) -> Dataset:
    return prepare(dealt, data, embeddings)


@stage(store=False)
def recipe(
    kernels: int = setting("cnn.kernels"),
    width: int = setting("cnn.width"),
    epochs: int = setting("cnn.epochs"),
) -> Recipe:
    return Recipe(kernels, width, epochs)


@stage("Training the convolution")
def model(
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    recipe: Recipe = use(recipe),
    seed: int = setting("seed"),
) -> Model:
    return train_model(dataset, embeddings, recipe, seed)


@stage("Training the convolution's controls")
def comparison(
    model: Model = use(model),
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    baseline: tuple[Baseline, np.ndarray] = use(baseline),
    recipe: Recipe = use(recipe),
    seed: int = setting("seed"),
) -> Comparison:
    return compare(model.network, dataset, embeddings, baseline, recipe, seed)


@stage("Dreaming")
def dreams(
    model: Model = use(model),
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    texts: list[str] | None = setting("cnn.dreams"),
) -> list[Dream]:
    known, starts = known_words(model, embeddings), texts or dream_texts(model, dataset, embeddings)
    return [dream(model, embeddings, known, text) for text in starts]


@stage("Reading the kernels")
def reading(
    model: Model = use(model),
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    bases: dict[str, Basis] = use(bases),
    dreams: list[Dream] = use(dreams),
) -> ModelReading:
    return read_model(model, dataset, embeddings, bases, dreams)


@stage(store=False)
def downloads(
    model: Model = use(model),
    embeddings: Embeddings = use(embeddings),
    items: Items = use(items),
    count: int | None = setting("cnn.export_words"),
    explore: ExploreSettings = setting("explore"),
) -> Downloads | None:
    if not explore.enabled:
        return None
    count = count or min(export_size(model), explore.max_words)
    exported = transfer(model, embeddings, items.labels, count)
    files = embedding_bytes(exported), model_bytes(model)
    return Downloads(len(exported), *(np.frombuffer(file, np.uint8) for file in files))


@stage("Finding the words that may be published")
def publishable_words(
    data: ScoredTexts = use(scored_texts), embeddings: Embeddings = use(embeddings)
) -> CommonWords:
    """A label counts as a word of its texts."""
    texts = encode(map(without_addresses, data.texts), embeddings)
    rows = np.split(texts.tokens, texts.starts[1:-1])
    found = common_words([texts.words[token] for token in row.tolist()] for row in rows)
    counts = Counter(data.labels[int(score)] for score in data.scores) if data.labels else {}
    plain = (name for name in counts if all(map(is_plain_word, name.split())))
    return CommonWords(found.words + [folded(n) for n in plain if counts[n] >= FEWEST_TEXTS])


@stage()
def study(
    dataset: Dataset = use(dataset),
    model: Model = use(model),
    comparison: Comparison = use(comparison),
    reading: ModelReading = use(reading),
    downloads: Downloads | None = use(downloads),
) -> CnnStudy:
    return CnnStudy(
        accuracy=comparison.model.accuracy,
        baseline_accuracy=comparison.tfidf.accuracy,
        kernels=len(model.network.weights),
        width=model.network.width,
        data=dataset.summary,
        scale=model.scale,
        history=model.history,
        comparison=comparison,
        reading=reading,
        downloads=downloads,
    )
