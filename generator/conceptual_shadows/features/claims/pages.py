"""The page of the paper's claims."""

from conceptual_shadows.features.claims.checks import Claim
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.render.site import Site


def write(site: Site, result: list[Claim]) -> None:
    site.page("claims", "claims")


# Claims are checked only on the paper's own models, words and sentences.
PUBLIC = dict.fromkeys(("embedding", "tagger", "lists", "texts"), findings_only)
