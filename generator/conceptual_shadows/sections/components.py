"""The costly stage behind the readable axes."""

from conceptual_shadows.analysis.axes.fit import Fit, fit
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.inputs import seed, vocabulary
from conceptual_shadows.stages import setting, stage, use

_count = setting(lambda settings: settings.axes.count)


@stage("Finding readable axes")
def components(
    vocabulary: Vocabulary = use(vocabulary), count: int | None = use(_count), seed: int = use(seed)
) -> Fit:
    return fit(vocabulary.vectors, seed, count)
