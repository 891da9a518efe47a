"""The paper's claims, for whichever of its two models this report uses."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from conceptual_shadows.analysis.cases import CasesStudy
from conceptual_shadows.analysis.claims.tagger import case_claims, occlusion_claims
from conceptual_shadows.analysis.claims.vectors import applies, vector_claims
from conceptual_shadows.analysis.claims.verdict import Claim
from conceptual_shadows.analysis.dimensions import DimensionStudy
from conceptual_shadows.analysis.layout_study import DimensionMap
from conceptual_shadows.analysis.pos.study import PosStudy
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.sections import cases, dimensions, pos
from conceptual_shadows.sections.inputs import seed, vocabulary
from conceptual_shadows.sections.layout import dimension_map
from conceptual_shadows.stages import lazily, stage, use


@stage("Checking the paper's claims")
def study(
    vocabulary: Vocabulary = use(vocabulary),
    raw: DimensionMap = use(dimension_map),
    dimensions: DimensionStudy = use(dimensions.study),
    pos: Callable[[], PosStudy] = lazily(pos.study),
    cases: Callable[[], CasesStudy] = lazily(cases.study),
    seed: int = use(seed),
) -> list[Claim]:
    claims = list(vector_claims(vocabulary, raw, dimensions, seed)) if applies(vocabulary) else []
    with suppress(NotApplicableError):
        if pos().is_paper and pos().confident_tokens:
            found = [*occlusion_claims(pos(), seed), *case_claims(cases().cases)]
            claims += [replace(claim, subject="tagger") for claim in found]
    if not claims:
        raise NotApplicableError("It uses neither the paper's vectors nor its tagger and corpus.")
    return claims
