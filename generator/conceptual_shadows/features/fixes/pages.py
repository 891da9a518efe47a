"""The page on what to fix, and its downloads."""

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.fixes.study import FixesStudy, without_rows
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.pipeline.stages import use
from conceptual_shadows.render.site import Site


def write(site: Site, result: FixesStudy, axes: Basis = use(axes_basis)) -> None:
    for name, table in result.downloads.items():
        site.csv(f"fixes/{name}.csv", table)
    site.page("fixes", "fixes", axes=axes)


PUBLIC = {"texts": without_rows, "text_vectors": findings_only, "embedding": findings_only}
