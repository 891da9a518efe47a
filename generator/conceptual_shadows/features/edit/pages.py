"""The page on what would help."""

from conceptual_shadows.features.edit.study import HelpStudy
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.render.site import Site


def write(site: Site, result: HelpStudy) -> None:
    site.page("edit", "edit")


PUBLIC = dict.fromkeys(
    ("embedding", "lists", "texts", "text_vectors"), findings_only
)  # scores alone
