"""The stages that comparing and editing both start from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.core.units import times
from conceptual_shadows.features.compare.matching import Side
from conceptual_shadows.features.compare.yardsticks import Knowledge
from conceptual_shadows.features.concepts.membership import Definition
from conceptual_shadows.features.concepts.stages import definitions
from conceptual_shadows.features.overview.stages import embeddings, items, taxonomy
from conceptual_shadows.features.texts import stages as texts
from conceptual_shadows.features.texts.sample import Vectors
from conceptual_shadows.pipeline.stages import lazily, setting, stage, use
from conceptual_shadows.readers.encoders import Encoder
from conceptual_shadows.readers.pairs import read_queries, read_rated_pairs
from conceptual_shadows.readers.text_tables import TextTable


@stage(store=False)
def text_side(
    items: Items = use(items),
    analysed: Callable[[], Embeddings] = lazily(embeddings),
    table: Callable[[], TextTable] = lazily(texts.table),
    vectors: Callable[[], Vectors] = lazily(texts.vectors),
    encoder: Encoder | None = use(texts.encoder),
) -> Side:
    def fetch(labels: Sequence[str], role: str) -> np.ndarray:
        """From rows outside the sample. An answer must be in the table; the rest may be new."""
        found = np.zeros((len(labels), items.dimensions), np.float32)
        if encoder and role != "answer":
            return times(encoder.encode(labels, query=role == "query").vectors, 1 / items.unit)
        waiting = {label: at for at, label in enumerate(labels)}
        rows = {r: waiting.pop(text) for r, text in enumerate(table().texts()) if text in waiting}
        if places := list(rows.values()):
            found[places] = vectors().take(np.array(list(rows)), [labels[at] for at in places])[0]
        return times(found, 1 / items.unit)

    return Side(items, analysed, fetch)


@texts.for_texts(text_side)
@stage(store=False)
def side(items: Items = use(items), table: Callable[[], Embeddings] = lazily(embeddings)) -> Side:
    return Side(items, table)


@stage(store=False)
def general_knowledge(
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    pairs: Path | None = setting("compare.pairs"),
    rating_column: str | int | None = setting("compare.rating_column"),
    queries: Path | None = setting("compare.queries"),
) -> Knowledge:
    judgements = [read_rated_pairs(pairs, rating_column)] if pairs else []
    judgements += [read_queries(queries)] if queries else []
    return Knowledge(taxonomy, [], judgements)


@texts.for_texts(general_knowledge)
@stage(store=False)
def knowledge(
    general: Knowledge = use(general_knowledge), concepts: list[Definition] = use(definitions)
) -> Knowledge:
    return replace(general, concepts=concepts)
