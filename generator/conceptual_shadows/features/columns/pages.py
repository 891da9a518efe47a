"""The Columns page, and a page for each column."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.columns.study import (
    ColumnResult,
    ColumnsStudy,
    without_private_values,
)
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.pipeline.stages import use
from conceptual_shadows.render.site import Site


def write(site: Site, result: ColumnsStudy, axes: Basis = use(axes_basis)) -> None:
    for number, column in enumerate(result.columns, 1):
        site.csv(f"columns/column-{number}-axes.csv", _by_axis(column, axes.names))
        site.page(f"columns/{number}", "column", column=column, number=number, axes=axes)
    site.page("columns", "columns", axes=axes)


def _by_axis(column: ColumnResult, names: Sequence[str | None]) -> dict[str, Any]:
    whole = "variance explained" if column.kind == "category" else "correlation"
    values = {f"{value.place + 1}: {value.name or ''}": value.shadow for value in column.values}
    return {"axis": np.arange(len(names)), "name": names, whole: column.shadow} | values


PUBLIC = {
    "texts": without_private_values,
    "text_vectors": findings_only,
    "embedding": findings_only,
}
