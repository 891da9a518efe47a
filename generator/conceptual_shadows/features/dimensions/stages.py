"""What the outlier dimensions respond to."""

from conceptual_shadows.core.items import Items
from conceptual_shadows.features.dimensions.study import DimensionStudy, study_dimensions
from conceptual_shadows.features.overview.stages import items
from conceptual_shadows.pipeline.stages import setting, stage, use


@stage("Profiling the outliers")
def study(items: Items = use(items), seed: int = setting("seed")) -> DimensionStudy:
    return study_dimensions(items, seed)
