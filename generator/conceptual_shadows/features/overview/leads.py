"""Choosing the findings that the home page leads with.

Each chooser takes a section's result as the site shows it, and gives what to picture: nothing,
unless that result stands clear of its control.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.columns.study import ColumnResult, ColumnsStudy
from conceptual_shadows.features.concepts.study import ConceptResult, ConceptsStudy
from conceptual_shadows.features.convolution.study import CnnStudy
from conceptual_shadows.features.dimensions.study import DimensionStudy, Profile
from conceptual_shadows.features.fixes.slices import WeakSlices
from conceptual_shadows.features.fixes.study import FixesStudy
from conceptual_shadows.features.layout.study import DimensionMap, LayoutStudy
from conceptual_shadows.features.mistakes.study import MistakesStudy
from conceptual_shadows.features.mistakes.worked import Worked
from conceptual_shadows.features.pos.prototypes import TagShadow
from conceptual_shadows.features.pos.study import PosStudy
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.features.texts.axes import TextAxes
from conceptual_shadows.render.site import Outcome

LEADS = 3
RECOGNISED = 0.75  # where chance is a half
FEW_PIXELS = 3
SHARED_PIXELS = 1 / 3  # by two tokens of a tag; under a random last layer, up to a fifth are
PICTURED_TAGS = 4
TOKENS_PER_TAG = 20
ON_THE_TAGGER = ("errors", "pos")  # these say nothing of the embedding


@dataclass(frozen=True)
class Lead:
    section: Outcome
    subject: Any

    @property
    def on_the_embedding(self) -> bool:
        return self.section.name not in ON_THE_TAGGER


def choose_leads(sections: Iterable[Outcome]) -> list[Lead]:
    shown = {section.name: section for section in sections if section.result is not None}
    found = (
        Lead(shown[name], pick(shown[name].result)) for name, pick in CHOOSERS if name in shown
    )
    return [lead for lead in found if lead.subject][:LEADS]


def _topics(study: AxesStudy | TextAxes) -> bool:
    """A name that the user gave is no evidence, and neither are words that are out of order."""
    if isinstance(study, TextAxes):
        return any(study.naming.evidence)
    naming = study.naming
    in_order = not naming.agreement or naming.agreement.above_chance
    tested = naming.clusters.separate or max(naming.coherence) > naming.threshold
    return bool(in_order and tested and any(naming.names))


def _column(study: ColumnsStudy) -> ColumnResult | None:
    """Of the user's own columns if possible: a text's length is always there."""
    encoded = [column for column in study.columns if column.encoded]
    return max(
        encoded,
        key=lambda c: (c.kind != "length", (c.score - c.chance) / (1 - c.chance)),
        default=None,
    )


def _weak_slices(study: FixesStudy) -> WeakSlices | None:
    return study.mistakes if study.mistakes and study.mistakes.slices else None


def _register(study: RegisterStudy) -> list[int] | None:
    return study.pair


def _mended_token(study: MistakesStudy) -> Worked | None:
    """Only if what was learned mends other words: well above chance, and more than it breaks."""
    mended, broken = study.mended, study.broken
    if mended.changed < 2 * mended.by_chance + 3 * (mended.by_chance + 1) ** 0.5:
        return None
    if broken.tokens:
        lead = mended.changed / mended.tokens - broken.changed / broken.tokens
        if lead <= 1.5 * (1 / mended.tokens + 1 / broken.tokens) ** 0.5:  # three standard errors
            return None
    examples = (example for confusion in study.confusions for example in confusion.examples)
    mendable = [e for e in examples if e.inversions and not is_explicit(e.token)]
    return min(mendable, key=lambda e: max(len(e.inversions or ()), FEW_PIXELS), default=None)


def _concept(study: ConceptsStudy) -> ConceptResult | None:
    """Among many concepts one can pass by luck, so most must have a significant axis."""
    sets = [concept for concept in study.concepts if not concept.is_rated]
    carried = [concept for concept in sets if concept.pixels["axes"].significant]
    clear = [
        concept
        for concept in (carried if 2 * len(carried) > len(sets) else ())
        if concept.pixels["axes"].recognition.three >= RECOGNISED
        and not is_explicit(concept.definition.name)
    ]
    return max(
        clear, key=lambda c: (c.definition.group == "yours", c.pixels["axes"].focus), default=None
    )


def _outliers(study: DimensionStudy) -> list[Profile]:
    return study.outliers


def _learned(study: CnnStudy) -> bool:
    return study.comparison.constant.gain.verdict == "better"


def _tags(study: PosStudy) -> list[TagShadow]:
    within, overall = study.concentration_within_tags, study.concentration
    if within is None or overall is None or within < max(2 * overall, SHARED_PIXELS):
        return []
    return [tag for tag in study.tags if tag.tokens >= TOKENS_PER_TAG][:PICTURED_TAGS]


def _map(study: LayoutStudy) -> DimensionMap | None:
    return study.map if study.map.scores.used >= study.map.scores.noise else None


# What a newcomer gains most from comes first. `templates/findings/leads/` words each.
CHOOSERS: tuple[tuple[str, Callable[[Any], object]], ...] = (
    ("axes", _topics),
    ("columns", _column),
    ("fixes", _weak_slices),
    ("register", _register),
    ("errors", _mended_token),
    ("concepts", _concept),
    ("dimensions", _outliers),
    ("cnn", _learned),
    ("layout", _map),
    ("pos", _tags),
)
