"""Which pixels a tagger needs for each tag."""

from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.layout_study import DimensionMap
from conceptual_shadows.analysis.pos.prototypes import Prototypes
from conceptual_shadows.analysis.pos.study import PosStudy, study_pos
from conceptual_shadows.analysis.register import RegisterStudy
from conceptual_shadows.sections.inputs import embeddings
from conceptual_shadows.sections.layout import dimension_map
from conceptual_shadows.sections.prototypes import prototypes
from conceptual_shadows.sections.register import study as register
from conceptual_shadows.stages import setting, stage, use

_typical = setting(lambda settings: settings.pos.typical)


@stage(None)
def study(
    found: Prototypes = use(prototypes),
    typical: list[str] | None = use(_typical),
    register: RegisterStudy = use(register),
    raw: DimensionMap = use(dimension_map),
    embeddings: Embeddings = use(embeddings),
) -> PosStudy:
    return study_pos(found, typical, register, raw, embeddings)
