"""What to fix in the table."""

from conceptual_shadows.features.columns.kinds import LeftOut, Variable
from conceptual_shadows.features.columns.neighbourhood import Neighbourhood
from conceptual_shadows.features.columns.stages import neighbourhood, rows, variables
from conceptual_shadows.features.columns.study import TextRows
from conceptual_shadows.features.fixes.slices import named_column
from conceptual_shadows.features.fixes.study import FixesStudy, study_fixes
from conceptual_shadows.features.texts.sample import TextSample
from conceptual_shadows.features.texts.stages import sample
from conceptual_shadows.pipeline.stages import setting, stage, use


@stage("Looking for faults in the data")
def study(
    sample: TextSample = use(sample),
    rows: TextRows = use(rows),
    near: Neighbourhood = use(neighbourhood),
    variables: list[Variable | LeftOut] = use(variables),
    label: str | None = setting("texts.label_column"),
    prediction: str | None = setting("texts.prediction_column"),
    seed: int = setting("seed"),
) -> FixesStudy:
    named = (
        named_column(sample.columns, label, "label_column"),
        named_column(sample.columns, prediction, "prediction_column"),
    )
    return study_fixes(rows, near, sample.numbers, sample.columns, variables, named, seed)
