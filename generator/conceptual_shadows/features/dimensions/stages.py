"""What the outlier dimensions respond to."""

from conceptual_shadows.core.items import Items
from conceptual_shadows.features.dimensions.study import DimensionStudy, study_dimensions
from conceptual_shadows.features.overview.stages import seed, vocabulary
from conceptual_shadows.pipeline.stages import stage, use


@stage("Profiling the outliers")
def study(vocabulary: Items = use(vocabulary), seed: int = use(seed)) -> DimensionStudy:
    return study_dimensions(vocabulary, seed)
