"""Which edit would help, and fitting the one that the user asks for."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.statistics import Spectrum
from conceptual_shadows.core.taxonomy import PARTS, is_class_name
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError, did_you_mean
from conceptual_shadows.features.compare.matching import Side, in_common, with_typed
from conceptual_shadows.features.compare.sources import general_knowledge, knowledge, side
from conceptual_shadows.features.compare.yardsticks import (
    Exam,
    Knowledge,
    Target,
    column_targets,
    concept_exam,
    concept_target,
    resolver_of,
    set_exam,
)
from conceptual_shadows.features.concepts.membership import Definition, default_definitions
from conceptual_shadows.features.edit.files import BLOCK_CELLS, AllRows
from conceptual_shadows.features.edit.study import QUERIES, HelpStudy, what_would_help
from conceptual_shadows.features.overview.selection import MAX_CELLS
from conceptual_shadows.features.overview.stages import embeddings
from conceptual_shadows.features.texts import stages as texts
from conceptual_shadows.features.texts.sample import Vectors
from conceptual_shadows.pipeline.stages import Recall, lazily, recalling, setting, stage, use
from conceptual_shadows.readers.text_tables import TextTable

HELP_CELLS = 6_000_000  # items x dimensions among which each edit is tried
FEWEST_HELP_ITEMS = 5000
TEXT_BLOCKS = 10


@stage()
def pool(side: Side = use(side)) -> Items:
    """Those among which each edit is tried."""
    return in_common([side], max(FEWEST_HELP_ITEMS, HELP_CELLS // side.items.dimensions))[0]


@stage(store=False)
def general_exam(
    pool: Items = use(pool),
    side: Side = use(side),
    known: Knowledge = use(general_knowledge),
    seed: int = setting("seed"),
) -> Exam:
    return set_exam([pool], [side], known, seed, QUERIES)


@stage("Trying the usual edits")
def study(
    pool: Items = use(pool),
    side: Side = use(side),
    known: Knowledge = use(knowledge),
    general: Callable[[], Exam] = lazily(general_exam),
    recall: Recall = recalling(general_exam),
    seed: int = setting("seed"),
) -> HelpStudy:
    concepts = concept_exam(pool, side, known, seed, QUERIES)
    return what_would_help(Spectrum(side.items.vectors), general, concepts, seed, recall)


@stage(store=False)
def every_text(
    table: TextTable = use(texts.table),
    vectors: Vectors = use(texts.vectors),
    items: Items = use(texts.items),
) -> AllRows:
    labels = list(table.texts())

    def blocks() -> Iterator[np.ndarray]:
        """Few of them, since each may take a pass over the file."""
        count = min(TEXT_BLOCKS, len(labels) * items.dimensions // MAX_CELLS + 1)
        for rows in np.array_split(np.arange(len(labels)), count):
            filled = [row for row in rows.tolist() if labels[row] or vectors.source == "column"]
            block = np.zeros((len(rows), items.dimensions), np.float32)
            if firsts := {labels[row]: row for row in reversed(filled)}:
                wanted = sorted(firsts.values()) if vectors.source == "encoder" else filled
                found = vectors.take(np.array(wanted), [labels[row] for row in wanted])[0]
                block[wanted - rows[0]] = found
                for row in set(filled) - set(wanted):  # an encoder takes a text once
                    block[row - rows[0]] = block[firsts[labels[row]] - rows[0]]
            yield block

    name = table.vectors[0].name if len(table.vectors) == 1 else ""
    return AllRows(labels, blocks, table.other_columns, name or "embedding")


@texts.for_texts(every_text)
@stage(store=False)
def every_row(table: Embeddings = use(embeddings)) -> AllRows:
    parts = np.array_split(np.arange(len(table)), len(table) * table.dimensions // BLOCK_CELLS + 1)
    return AllRows(table.words, lambda: (times(table.take(part), table.unit) for part in parts))


def find_target(name: str, side: Side, known: Knowledge) -> tuple[Items, Target]:
    """A column or a concept, with the analysed items and any other words that it lists."""
    items, key = side.items, name.strip().casefold()
    columns = column_targets(items)
    for target in sorted(columns, key=lambda target: target.name != name):
        if target.name.strip().casefold() == key:
            return items, target
    defaults = default_definitions(known.taxonomy(), items) if items.english else []
    concepts = {found.name.casefold(): found for found in [*defaults, *known.concepts]}
    if items.lexicon and (is_class_name(key) or key in PARTS):
        concepts.setdefault(key, Definition(name, wordnet=key))
    if key not in concepts:
        own = [target.name for target in columns] + [found.name for found in known.concepts]
        raise ShadowsError(
            f"There is no concept or column {name!r} to erase."
            f"{did_you_mean(name, [*own, *concepts], 1)} Name a concept under [[concepts]], a "
            "WordNet class such as noun.food or, with --texts, a column of classes or numbers."
            + f" Yours are: {', '.join(own[:30])}."
            * bool(own)
        )
    (pool,) = with_typed([items], [side], (word for c in known.concepts for word in c.listed))
    resolver = resolver_of(pool, replace(known, concepts=list(concepts.values())))
    return pool, concept_target(resolver.resolve(concepts[key]), len(pool))
