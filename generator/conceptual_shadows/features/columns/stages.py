"""The table's columns, and the groups of duplicates that every split keeps together."""

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.columns.kinds import LeftOut, Variable, recognise_all
from conceptual_shadows.features.columns.neighbourhood import Neighbourhood, find_neighbourhood
from conceptual_shadows.features.columns.study import ColumnsStudy, TextRows, study_columns
from conceptual_shadows.features.texts.sample import TextSample
from conceptual_shadows.features.texts.stages import sample
from conceptual_shadows.pipeline.stages import setting, stage, use


@stage("Finding each text's neighbours")
def neighbourhood(sample: TextSample = use(sample), seed: int = setting("seed")) -> Neighbourhood:
    return find_neighbourhood(sample.items.vectors, seed)


@stage(store=False)
def variables(sample: TextSample = use(sample)) -> list[Variable | LeftOut]:
    return recognise_all(sample.columns, sample.texts)


@stage(store=False)
def rows(
    sample: TextSample = use(sample),
    axes: Basis = use(axes_basis),
    near: Neighbourhood = use(neighbourhood),
) -> TextRows:
    items = sample.item_of_row
    return TextRows(sample.items.vectors, axes.encode, items, near.groups[items], sample.texts)


@stage("Testing the columns")
def study(
    rows: TextRows = use(rows),
    variables: list[Variable | LeftOut] = use(variables),
    seed: int = setting("seed"),
) -> ColumnsStudy:
    return study_columns(rows, variables, seed)
