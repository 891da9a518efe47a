"""The explorer's data."""

from typing import Any, cast

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.axes.fit import Fit
from conceptual_shadows.features.axes.stages import bases, components
from conceptual_shadows.features.explore.settings import ExploreSettings
from conceptual_shadows.features.explore.study import Explorer, explore
from conceptual_shadows.features.explore.texts import TextExplorer, explore_texts
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.features.texts.sample import TextSample
from conceptual_shadows.features.texts.stages import for_texts, sample
from conceptual_shadows.pipeline.stages import Node, setting, stage, use


@stage("Preparing the explorer")
def text_study(
    settings: ExploreSettings = setting("explore"),
    sample: TextSample = use(sample),
    bases: dict[str, Basis] = use(bases),
    fit: Fit = use(components),
    seed: int = setting("seed"),
) -> TextExplorer:
    _require_enabled(settings)
    numbers, ties = sample.numbers[sample.row_of_item], {"axes": fit.similarity()}
    return explore_texts(sample.items, numbers, bases, ties, settings.max_words, seed)


@for_texts(cast("Node[Any]", text_study))
@stage("Preparing the explorer")
def study(
    settings: ExploreSettings = setting("explore"),
    items: Items = use(items),
    model: Embeddings = use(embeddings),
    bases: dict[str, Basis] = use(bases),
    fit: Fit = use(components),
) -> Explorer:
    _require_enabled(settings)
    return explore(items, model, bases, {"axes": fit.similarity()}, settings.max_words)


def _require_enabled(settings: ExploreSettings) -> None:
    if not settings.enabled:
        raise NotApplicableError("The explorer is turned off in the settings.")
