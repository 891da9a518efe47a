"""The explorer: pages on which readers look up, compare and edit any word."""

from collections.abc import Callable

from conceptual_shadows.core.basis import ReadableAxes
from conceptual_shadows.core.items import Items
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.axes.fit import Fit
from conceptual_shadows.features.axes.stages import components, readable_axes
from conceptual_shadows.features.explore.settings import ExploreSettings
from conceptual_shadows.features.explore.study import Explorer, explore
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.overview.stages import vocabulary
from conceptual_shadows.pipeline.stages import lazily, setting, stage, use

_settings = setting(lambda settings: settings.explore)


@stage("Preparing the explorer")
def study(
    settings: ExploreSettings = use(_settings),
    vocabulary: Items = use(vocabulary),
    raw: DimensionMap = use(dimension_map),
    readable: Callable[[], ReadableAxes] = lazily(readable_axes),
    fit: Callable[[], Fit] = lazily(components),
) -> Explorer:
    if not settings.enabled:
        raise NotApplicableError("The explorer is turned off in the settings.")
    return explore(vocabulary, raw, (readable(), fit().profiles), settings.max_words)
