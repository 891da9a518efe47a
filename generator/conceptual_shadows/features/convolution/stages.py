"""A text convolution on the report's embedding: trained, compared with controls, and read."""

from pathlib import Path

import numpy as np

from conceptual_shadows.core.basis import ReadableAxes
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.features.axes.stages import readable_axes
from conceptual_shadows.features.convolution.comparison import Comparison, compare
from conceptual_shadows.features.convolution.dataset import Dataset, prepare
from conceptual_shadows.features.convolution.files import embedding_bytes, model_bytes
from conceptual_shadows.features.convolution.study import (
    CnnStudy,
    Downloads,
    ModelReading,
    read_model,
)
from conceptual_shadows.features.convolution.training import Model, Recipe, train_model
from conceptual_shadows.features.convolution.transfer import export_size, transfer
from conceptual_shadows.features.explore.settings import ExploreSettings
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.overview.stages import embeddings, seed, vocabulary
from conceptual_shadows.pipeline.stages import probe, setting, stage, use
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.reviews import identify_reviews, read_reviews
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts
from conceptual_shadows.storage import content_hash

_file = setting(lambda s: s.cnn.data)
_corpus = setting(lambda s: s.cnn.corpus)
_columns = setting(lambda s: Columns(s.cnn.text, s.cnn.score, s.cnn.total, s.cnn.labels))
_scale = setting(lambda s: str(s.cnn.scale))
_recipe = setting(lambda s: Recipe(s.cnn.kernels, s.cnn.width, s.cnn.epochs))
_dreams = setting(lambda s: s.cnn.dreams)
_export_words = setting(lambda s: s.cnn.export_words)
_explore = setting(lambda s: s.explore)


@probe
def texts_identity(file: Path | None = use(_file), corpus: str = use(_corpus)) -> Provenance:
    """So that only the corpus in use is fetched and credited."""
    return (
        Provenance("file", file.name, None, content_hash(file))
        if file
        else identify_reviews(corpus)
    )


@stage("Reading the scored texts")
def dataset(
    embeddings: Embeddings = use(embeddings),
    file: Path | None = use(_file),
    corpus: str = use(_corpus),
    identity: Provenance = use(texts_identity),
    columns: Columns = use(_columns),
    scale: str = use(_scale),
    seed: int = use(seed),
) -> Dataset:
    data = read_scored_texts(file, columns) if file else read_reviews(corpus)
    return prepare(data, embeddings, scale, seed)


@stage("Training the convolution")
def model(
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    recipe: Recipe = use(_recipe),
    seed: int = use(seed),
) -> Model:
    return train_model(dataset, embeddings, recipe, seed)


@stage("Training the convolution's controls")
def comparison(
    model: Model = use(model),
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    recipe: Recipe = use(_recipe),
    seed: int = use(seed),
) -> Comparison:
    return compare(model.network, dataset, embeddings, recipe, seed)


@stage("Reading the kernels")
def reading(
    model: Model = use(model),
    dataset: Dataset = use(dataset),
    embeddings: Embeddings = use(embeddings),
    axes: ReadableAxes = use(readable_axes),
    dreams: list[str] | None = use(_dreams),
) -> ModelReading:
    return read_model(model, dataset, embeddings, axes, dreams)


@stage(None, store=False)
def downloads(
    model: Model = use(model),
    embeddings: Embeddings = use(embeddings),
    vocabulary: Items = use(vocabulary),
    count: int | None = use(_export_words),
    explore: ExploreSettings = use(_explore),
) -> Downloads | None:
    if not explore.enabled:
        return None
    count = count or min(export_size(model), explore.max_words)
    exported = transfer(model, embeddings, vocabulary.words, count)
    files = embedding_bytes(exported), model_bytes(model)
    return Downloads(len(exported), *(np.frombuffer(file, np.uint8) for file in files))


@stage(None)
def study(
    dataset: Dataset = use(dataset),
    model: Model = use(model),
    comparison: Comparison = use(comparison),
    reading: ModelReading = use(reading),
    downloads: Downloads | None = use(downloads),
    raw: DimensionMap = use(dimension_map),
    axes: ReadableAxes = use(readable_axes),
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
        layout=raw.layout,
        axes=axes,
    )
