"""Readable axes: their names and their atlas."""

from collections.abc import Callable

from conceptual_shadows.analysis.axes.basis import ReadableAxes
from conceptual_shadows.analysis.axes.fit import Fit
from conceptual_shadows.analysis.axes.naming import Naming, name_axes
from conceptual_shadows.analysis.axes.regions import Atlas, make_atlas
from conceptual_shadows.analysis.axes.study import AxesStudy, study_axes
from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy
from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.scales import colour_scale
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.components import components
from conceptual_shadows.sections.inputs import embeddings, seed, vocabulary
from conceptual_shadows.sections.lexicon import taxonomy
from conceptual_shadows.stages import lazily, setting, stage, use

SCALE_QUANTILE = 0.9  # of the top words' values

_words = setting(lambda settings: settings.axes.words)
_senses = setting(lambda settings: settings.axes.senses)


@stage("Naming the axes")
def naming(
    fit: Fit = use(components),
    vocabulary: Vocabulary = use(vocabulary),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    seed: int = use(seed),
) -> Naming:
    return name_axes(fit, vocabulary, taxonomy() if vocabulary.english else None, seed)


@stage("Drawing the atlas")
def atlas(
    fit: Fit = use(components),
    naming: Naming = use(naming),
    vocabulary: Vocabulary = use(vocabulary),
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
    vocabulary: Vocabulary = use(vocabulary),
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
