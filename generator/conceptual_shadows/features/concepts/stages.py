"""The shadows of WordNet classes, word lists and ratings."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes.stages import bases
from conceptual_shadows.features.concepts.membership import (
    Definition,
    Resolver,
    default_definitions,
)
from conceptual_shadows.features.concepts.pixels import Pool
from conceptual_shadows.features.concepts.settings import ConceptSettings
from conceptual_shadows.features.concepts.study import (
    ConceptsStudy,
    Drawn,
    draw_concepts,
    study_concepts,
)
from conceptual_shadows.features.overview.stages import embeddings, items, taxonomy
from conceptual_shadows.pipeline.stages import Recall, lazily, recalling, setting, stage, use
from conceptual_shadows.readers.pairs import read_pairs
from conceptual_shadows.readers.ratings import read_ratings
from conceptual_shadows.readers.word_lists import read_words


@stage(store=False)
def definitions(entries: list[ConceptSettings] = setting("concepts")) -> list[Definition]:
    """The user's own."""
    found: dict[str, Definition] = {}
    for definition in map(define, entries):
        if found.setdefault(definition.name.casefold(), definition) is not definition:
            raise ShadowsError(
                f"Two concepts are called {definition.name!r}. Give one a new `name`."
            )
    return list(found.values())


@stage()
def defaults(
    items: Items = use(items), taxonomy: Callable[[], Taxonomy] = lazily(taxonomy)
) -> list[Definition]:
    return default_definitions(taxonomy(), items) if items.english else []


@stage("Drawing the concepts")
def drawn_defaults(
    defaults: list[Definition] = use(defaults),
    items: Items = use(items),
    embeddings: Callable[[], Embeddings] = lazily(embeddings),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    bases: dict[str, Basis] = use(bases),
    recall: Recall = recalling(bases),
    seed: int = setting("seed"),
) -> Drawn:
    resolver = Resolver(defaults, items, embeddings, taxonomy)
    return draw_concepts(defaults, resolver, bases, seed, recall)


@stage("Drawing your concepts")
def drawn_own(
    own: list[Definition] = use(definitions),
    defaults: list[Definition] = use(defaults),
    items: Items = use(items),
    embeddings: Callable[[], Embeddings] = lazily(embeddings),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    bases: dict[str, Basis] = use(bases),
    recall: Recall = recalling(bases),
    seed: int = setting("seed"),
) -> Drawn:
    """With the default concepts that refer to a name that the user has taken."""
    taken = {definition.name.casefold() for definition in own}
    others = [definition for definition in defaults if definition.name not in taken]
    changed = [definition for definition in others if taken.intersection(definition.parts)]
    resolver = Resolver([*own, *others], items, embeddings, taxonomy)
    return draw_concepts([*own, *changed], resolver, bases, seed, recall)


@stage(store=False)
def study(
    own: list[Definition] = use(definitions),
    drawn_own: Callable[[], Drawn] = lazily(drawn_own),
    drawn_defaults: Drawn = use(drawn_defaults),
) -> ConceptsStudy:
    return study_concepts(drawn_own() if own else {}, drawn_defaults)


def draw_concept(
    definitions: list[Definition],
    items: Items = use(items),
    embeddings: Callable[[], Embeddings] = lazily(embeddings),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    bases: Callable[[], dict[str, Basis]] = lazily(bases),
) -> tuple[dict[str, np.ndarray], list[str]]:
    """The first concept's shadow by basis, and its members. A mistake fails before any fit."""
    resolver = Resolver(definitions, items, embeddings, taxonomy)
    found, pool = resolver.resolve(definitions[0]), resolver.pool
    values = {
        name: Pool(basis.encode(pool.vectors), resolver.analysed).shadow(found)
        for name, basis in bases().items()
    }
    return values, [pool.labels[row] for row in found.rows]


def define(entry: ConceptSettings) -> Definition:
    """An entry of the settings, with its files read and a name."""
    words, ratings = entry.words, entry.ratings
    if isinstance(words, Path):
        words = read_words(words, entry.word_column, "word_column = {} in the concept's entry")
    if isinstance(ratings, Path):
        ratings = read_ratings(ratings, entry.word_column, entry.rating_column)
    if ratings and entry.reverse:
        ratings = {word: -rating for word, rating in ratings.items()}
    return Definition(
        name=entry.name or _default_name(entry),
        wordnet=entry.wordnet,
        words=words and [*map(str.strip, words)],
        pairs=read_pairs(entry.pairs) if isinstance(entry.pairs, Path) else entry.pairs,
        ratings=ratings,
        all_of=entry.all_of,
        any_of=entry.any_of,
        against=entry.against,
        targets=entry.targets,
    )


def _default_name(entry: ConceptSettings) -> str:
    pairs = [*map("–".join, entry.pairs)] if isinstance(entry.pairs, list) else entry.pairs
    listed = entry.words or entry.ratings or pairs or ["no words"]
    name = (
        entry.wordnet
        or " and ".join(entry.all_of or ())
        or " or ".join(entry.any_of or ())
        or (listed.stem if isinstance(listed, Path) else ", ".join(list(listed)[:3]) + "…")
    )
    if entry.against:
        return f"{name} against {entry.against}"
    return f"all of {name}" if [name] in (entry.all_of, entry.any_of) else name
