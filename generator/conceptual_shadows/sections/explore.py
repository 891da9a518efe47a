"""The explorer: pages on which readers look up, compare and edit any word."""

from collections.abc import Callable

from conceptual_shadows.analysis.axes.basis import ReadableAxes
from conceptual_shadows.analysis.axes.fit import Fit
from conceptual_shadows.analysis.explore.study import Explorer, explore
from conceptual_shadows.analysis.layout_study import DimensionMap
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.sections.axes import readable_axes
from conceptual_shadows.sections.components import components
from conceptual_shadows.sections.inputs import vocabulary
from conceptual_shadows.sections.layout import dimension_map
from conceptual_shadows.settings.explore import ExploreSettings
from conceptual_shadows.stages import lazily, setting, stage, use

_settings = setting(lambda settings: settings.explore)


@stage("Preparing the explorer")
def study(
    settings: ExploreSettings = use(_settings),
    vocabulary: Vocabulary = use(vocabulary),
    raw: DimensionMap = use(dimension_map),
    readable: Callable[[], ReadableAxes] = lazily(readable_axes),
    fit: Callable[[], Fit] = lazily(components),
) -> Explorer:
    if not settings.enabled:
        raise NotApplicableError("The explorer is turned off in the settings.")
    return explore(vocabulary, raw, (readable(), fit().profiles), settings.max_words)
