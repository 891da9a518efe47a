"""Readable axes: their fit, their names and their atlas."""

from collections.abc import Callable

from conceptual_shadows.core.basis import ReadableAxes
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.features.axes.fit import Fit, fit
from conceptual_shadows.features.axes.naming import Naming, name_axes
from conceptual_shadows.features.axes.regions import Atlas, make_atlas
from conceptual_shadows.features.axes.study import AxesStudy, study_axes
from conceptual_shadows.features.overview.stages import embeddings, seed, taxonomy, vocabulary
from conceptual_shadows.pipeline.stages import lazily, setting, stage, use

SCALE_QUANTILE = 0.9  # of the top words' values


_count = setting(lambda settings: settings.axes.count)


@stage("Finding readable axes")
def components(
    vocabulary: Items = use(vocabulary), count: int | None = use(_count), seed: int = use(seed)
) -> Fit:
    return fit(vocabulary.vectors, seed, count)


_words = setting(lambda settings: settings.axes.words)
_senses = setting(lambda settings: settings.axes.senses)


@stage("Naming the axes")
def naming(
    fit: Fit = use(components),
    vocabulary: Items = use(vocabulary),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    seed: int = use(seed),
) -> Naming:
    return name_axes(fit, vocabulary, taxonomy() if vocabulary.english else None, seed)


@stage("Drawing the atlas")
def atlas(
    fit: Fit = use(components),
    naming: Naming = use(naming),
    vocabulary: Items = use(vocabulary),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    seed: int = use(seed),
) -> Atlas:
    return make_atlas(
        fit, naming.names, vocabulary, taxonomy() if vocabulary.english else None, seed
    )


@stage(None)
def readable_axes(
    fit: Fit = use(components), naming: Naming = use(naming), atlas: Atlas = use(atlas)
) -> ReadableAxes:
    return ReadableAxes(atlas.axes, naming.names, colour_scale(fit.heights, SCALE_QUANTILE))


@stage(None)
def study(
    embeddings: Embeddings = use(embeddings),
    vocabulary: Items = use(vocabulary),
    fit: Fit = use(components),
    readable: ReadableAxes = use(readable_axes),
    naming: Naming = use(naming),
    atlas: Atlas = use(atlas),
    words: list[str] | None = use(_words),
    senses: list[str] | None = use(_senses),
    seed: int = use(seed),
) -> AxesStudy:
    return study_axes(
        embeddings, vocabulary, fit, readable, naming, atlas.regions, words, senses, seed
    )
