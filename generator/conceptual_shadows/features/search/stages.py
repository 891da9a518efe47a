"""The index of every row. Only a search needs it, so a build never makes it."""

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.units import times
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.features.search.index import Index, index_of, index_words
from conceptual_shadows.features.texts import stages as texts
from conceptual_shadows.features.texts.sample import Vectors, first_rows, lots, texts_at
from conceptual_shadows.pipeline.stages import stage, use
from conceptual_shadows.readers.text_tables import TextTable


@stage()
def unit(items: Items = use(items)) -> float:
    """On its own, so that a query need not load the items."""
    return items.unit


@stage("Indexing every text")
def text_index(
    table: TextTable = use(texts.table),
    vectors: Vectors = use(texts.vectors),
    unit: float = use(unit),
) -> Index:
    rows = first_rows(lots(table.texts(), 0))
    labels = texts_at(table, rows)
    matrix = times(vectors.take(rows, labels)[0], 1 / unit)
    return index_of(vectors.name, labels, matrix, np.zeros(0, np.intp))


@texts.for_texts(text_index)
@stage("Indexing every word")
def index(table: Embeddings = use(embeddings)) -> Index:
    return index_words(table)
