"""Readable axes: their fit, their names and their atlas."""

from dataclasses import replace
from typing import Any

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.features.axes.fit import Fit, fit
from conceptual_shadows.features.axes.naming import Naming, name_axes
from conceptual_shadows.features.axes.regions import Atlas, make_atlas
from conceptual_shadows.features.axes.study import AxesStudy, study_axes
from conceptual_shadows.features.axes.topics import Topics, find_topics
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.overview.stages import embeddings, items, word_classes
from conceptual_shadows.features.texts.axes import study_text_axes
from conceptual_shadows.features.texts.keywords import Keywords
from conceptual_shadows.features.texts.naming import KeywordNaming, map_topics, name_by_keywords
from conceptual_shadows.features.texts.stages import for_texts, keywords
from conceptual_shadows.pipeline.stages import setting, stage, use


@stage("Finding readable axes")
def components(
    items: Items = use(items),
    count: int | None = setting("axes.count"),
    seed: int = setting("seed"),
) -> Fit:
    return fit(items.vectors, seed, count, items.are_texts)


@stage("Testing the axes for topics")
def topics(
    fit: Fit = use(components), items: Items = use(items), seed: int = setting("seed")
) -> Topics:
    return find_topics(fit, items.vectors, seed)


@stage("Naming the axes")
def text_naming(
    fit: Fit = use(components),
    items: Items = use(items),
    keywords: Keywords = use(keywords),
    seed: int = setting("seed"),
) -> Any:
    return name_by_keywords(fit, items.vectors, keywords, seed)


@stage("Drawing the atlas")
def text_atlas(
    fit: Fit = use(components),
    naming: KeywordNaming = use(text_naming),
    items: Items = use(items),
    keywords: Keywords = use(keywords),
    seed: int = setting("seed"),
) -> Atlas:
    return map_topics(fit, naming, items.vectors, keywords, seed)


@for_texts(text_naming)
@stage("Naming the axes")
def naming(
    fit: Fit = use(components),
    topics: Topics = use(topics),
    items: Items = use(items),
    taxonomy: Taxonomy | None = use(word_classes),
    seed: int = setting("seed"),
) -> Naming:
    return name_axes(fit, topics, items, taxonomy, seed)


@for_texts(text_atlas)
@stage("Drawing the atlas")
def atlas(
    fit: Fit = use(components),
    naming: Naming = use(naming),
    items: Items = use(items),
    taxonomy: Taxonomy | None = use(word_classes),
    seed: int = setting("seed"),
) -> Atlas:
    return make_atlas(fit, naming.names, items, taxonomy, seed)


@stage()
def axes_basis(
    fit: Fit = use(components),
    naming: Naming = use(naming),
    atlas: Atlas = use(atlas),
    own_names: dict[str, str] = setting("axes.names"),
) -> Basis:
    return fit.basis(atlas.layout, naming.names).renamed(own_names)


@stage(store=False)
def bases(raw: Basis = use(raw_basis), axes: Basis = use(axes_basis)) -> dict[str, Basis]:
    """Every basis of the embedding, by name."""
    return {basis.name: basis for basis in (raw, axes)}


@stage()
def text_study(
    embeddings: Embeddings = use(embeddings),
    items: Items = use(items),
    keywords: Keywords = use(keywords),
    fit: Fit = use(components),
    axes: Basis = use(axes_basis),
    naming: KeywordNaming = use(text_naming),
    atlas: Atlas = use(atlas),
    texts: list[str] | None = setting("axes.words"),
) -> Any:
    return study_text_axes(embeddings, items, keywords, fit, axes, naming, atlas.regions, texts)


@for_texts(text_study)
@stage()
def study(
    embeddings: Embeddings = use(embeddings),
    items: Items = use(items),
    fit: Fit = use(components),
    axes: Basis = use(axes_basis),
    naming: Naming = use(naming),
    atlas: Atlas = use(atlas),
    words: list[str] | None = setting("axes.words"),
    senses: list[str] | None = setting("axes.senses"),
    seed: int = setting("seed"),
) -> AxesStudy:
    naming = replace(naming, names=axes.names)
    return study_axes(embeddings, items, fit, axes, naming, atlas.regions, words, senses, seed)
