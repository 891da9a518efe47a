"""What the outlier dimensions respond to."""

from conceptual_shadows.analysis.dimensions import DimensionStudy, study_dimensions
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.inputs import seed, vocabulary
from conceptual_shadows.stages import stage, use


@stage("Profiling the outliers")
def study(vocabulary: Vocabulary = use(vocabulary), seed: int = use(seed)) -> DimensionStudy:
    return study_dimensions(vocabulary, seed)
