"""The paper's claims, for whichever of its two models this report uses."""

from collections.abc import Callable
from dataclasses import replace

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.cases import stages as cases
from conceptual_shadows.features.cases.study import CasesStudy
from conceptual_shadows.features.claims.checks import (
    Claim,
    applies,
    case_claims,
    occlusion_claims,
    vector_claims,
)
from conceptual_shadows.features.dimensions import stages as dimensions
from conceptual_shadows.features.dimensions.study import DimensionStudy
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.features.pos import stages as pos
from conceptual_shadows.features.pos.study import PosStudy
from conceptual_shadows.features.register import stages as register
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.pipeline.stages import lazily, maybe, setting, stage, use


@stage("Checking the paper's claims")
def on_vectors(
    embeddings: Callable[[], Embeddings] = lazily(embeddings),
    items: Items = use(items),
    raw: DimensionMap = use(dimension_map),
    dimensions: DimensionStudy = use(dimensions.study),
    seed: int = setting("seed"),
) -> list[Claim]:
    return list(vector_claims(embeddings(), items, raw, dimensions, seed)) if applies(items) else []


@stage()
def study(
    on_vectors: list[Claim] = use(on_vectors),
    _evidence: RegisterStudy = use(register.study),  # so that `--only` builds the page linked to
    pos: PosStudy | None = maybe(pos.study),
    cases: CasesStudy | None = maybe(cases.study),
    seed: int = setting("seed"),
) -> list[Claim]:
    claims = list(on_vectors)
    if pos and cases and pos.is_paper and pos.confident_tokens:
        found = [*occlusion_claims(pos, seed), *case_claims(cases.cases)]
        claims += [replace(claim, subject="tagger") for claim in found]
    if not claims:
        raise NotApplicableError("It uses neither the paper's vectors nor its tagger and corpus.")
    return claims
