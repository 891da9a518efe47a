"""Single tokens under the microscope: the paper's sentences, and those in the settings."""

from collections.abc import Callable
from contextlib import suppress

from conceptual_shadows.analysis.cases import (
    PAPER_CASES,
    Case,
    CasesStudy,
    by_word,
    paper_questions,
    work_cases,
)
from conceptual_shadows.analysis.explaining.contrast import Corpus
from conceptual_shadows.analysis.explaining.worked import ask
from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.layout import fit_layout
from conceptual_shadows.analysis.pos.prototypes import Prototypes
from conceptual_shadows.analysis.scales import colour_scale
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.sections import errors, explain
from conceptual_shadows.sections.inputs import seed
from conceptual_shadows.sections.prototypes import prototypes
from conceptual_shadows.sections.tagging import tagger
from conceptual_shadows.settings.cases import Case as CaseSettings
from conceptual_shadows.sources.taggers import Tagger
from conceptual_shadows.stages import lazily, stage, use

Explained = tuple[list[Case], dict[str, list[int]], LinearHead]


@stage("Explaining the cases")
def explained(
    tagger: Tagger = use(tagger),
    own: list[CaseSettings] = use(explain.cases),
    corpora: list[Corpus] = use(explain.corpora),
    seed: int = use(seed),
) -> Explained:
    english = tagger.language in ("en", None)
    questions, left_out = paper_questions(tagger, english)
    for entry, case in enumerate(own, 1):
        try:
            question = ask(tagger, case.sentence, case.token, case.position, case.expect)
        except ShadowsError as error:
            raise ShadowsError(f"The settings, [[cases]], entry {entry}: {error}") from error
        questions[len(PAPER_CASES) + entry] = question
    if not questions:
        cause = f"has no tag {' or '.join(left_out)}" if english else "is not for English"
        raise NotApplicableError(
            f"The paper's sentences are left out, because {tagger.name} {cause}. Add sentences "
            "of your own as [[cases]] in the settings."
        )
    return work_cases(questions, tagger, corpora, seed), left_out, tagger.head


@stage(None)
def study(
    explained: Explained = use(explained),
    prototypes: Callable[[], Prototypes] = lazily(prototypes),
    canvas: Callable[[], tuple[Layout, float]] = lazily(errors.canvas),
    seed: int = use(seed),
) -> CasesStudy:
    cases, left_out, head = explained
    found = None
    with suppress(NotApplicableError):
        found = prototypes()
    try:
        layout, scale = canvas()
    except NotApplicableError:  # no corpus at all, so dimensions with like weights go together
        layout = fit_layout(head.weights, seed)
        scale = colour_scale([case.vector for case in cases], 0.99)
    return CasesStudy(cases, by_word(cases, found), left_out, layout, scale, head)
