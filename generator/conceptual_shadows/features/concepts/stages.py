"""The shadows of WordNet classes, word lists and ratings."""

from collections.abc import Callable
from pathlib import Path

from conceptual_shadows.core.basis import ReadableAxes
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes.stages import readable_axes
from conceptual_shadows.features.concepts.membership import (
    Definition,
    Resolver,
    default_definitions,
)
from conceptual_shadows.features.concepts.settings import ConceptSettings
from conceptual_shadows.features.concepts.study import ConceptsStudy, study_concepts
from conceptual_shadows.features.overview.stages import embeddings, seed, taxonomy, vocabulary
from conceptual_shadows.pipeline.stages import lazily, setting, stage, use
from conceptual_shadows.readers.ratings import read_ratings
from conceptual_shadows.readers.word_lists import read_words

_entries = setting(lambda settings: settings.concepts)


@stage("Drawing the concepts")
def study(
    entries: list[ConceptSettings] = use(_entries),
    vocabulary: Items = use(vocabulary),
    embeddings: Callable[[], Embeddings] = lazily(embeddings),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    readable: ReadableAxes = use(readable_axes),
    seed: int = use(seed),
) -> ConceptsStudy:
    yours: dict[str, Definition] = {}
    for definition in map(define, entries):
        if yours.setdefault(definition.name.casefold(), definition) is not definition:
            raise ShadowsError(
                f"Two concepts are called {definition.name!r}. Give one a new `name`."
            )
    defaults = default_definitions(taxonomy(), vocabulary) if vocabulary.english else []
    definitions = [*yours.values(), *(d for d in defaults if d.name not in yours)]
    resolver = Resolver(definitions, vocabulary, embeddings, taxonomy)
    return study_concepts(definitions, resolver, readable.axes, seed)


def define(entry: ConceptSettings) -> Definition:
    """An entry of the settings, with its files read and a name."""
    words, ratings = entry.words, entry.ratings
    if isinstance(ratings, Path):
        ratings = read_ratings(ratings, entry.word_column, entry.rating_column)
    if ratings and entry.reverse:
        ratings = {word: -rating for word, rating in ratings.items()}
    return Definition(
        name=entry.name or _default_name(entry),
        wordnet=entry.wordnet,
        words=read_words(words) if isinstance(words, Path) else words and [*map(str.strip, words)],
        ratings=ratings,
        all_of=entry.all_of,
        any_of=entry.any_of,
        against=entry.against,
    )


def _default_name(entry: ConceptSettings) -> str:
    listed = entry.words or entry.ratings or ["no words"]
    name = (
        entry.wordnet
        or " and ".join(entry.all_of or ())
        or " or ".join(entry.any_of or ())
        or (listed.stem if isinstance(listed, Path) else ", ".join(list(listed)[:3]) + "…")
    )
    if entry.against:
        return f"{name} against {entry.against}"
    return f"all of {name}" if [name] in (entry.all_of, entry.any_of) else name
