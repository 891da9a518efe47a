"""Readable axes: their names and their atlas."""

from collections.abc import Callable

from conceptual_shadows.analysis.axes.basis import ReadableAxes
from conceptual_shadows.analysis.axes.fit import Fit
from conceptual_shadows.analysis.axes.naming import Naming, name_axes
from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy
from conceptual_shadows.analysis.scales import colour_scale
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.components import components
from conceptual_shadows.sections.inputs import seed, vocabulary
from conceptual_shadows.sections.lexicon import taxonomy
from conceptual_shadows.stages import lazily, stage, use


@stage("Naming the axes")
def naming(
    fit: Fit = use(components),
    vocabulary: Vocabulary = use(vocabulary),
    taxonomy: Callable[[], Taxonomy] = lazily(taxonomy),
    seed: int = use(seed),
) -> Naming:
    return name_axes(fit, vocabulary, taxonomy() if vocabulary.english else None, seed)


@stage(None)
def readable_axes(fit: Fit = use(components), naming: Naming = use(naming)) -> ReadableAxes:
    return ReadableAxes(fit.axes, naming.names, colour_scale(fit.heights, 0.9))
