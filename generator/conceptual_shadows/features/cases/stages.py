"""Single tokens under the microscope: the paper's sentences, and those in the settings."""

from collections.abc import Callable

from conceptual_shadows.core.arranging import fit_layout
from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.texts import Corpus
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.features.cases.settings import CaseSettings
from conceptual_shadows.features.cases.study import (
    PAPER_CASES,
    Case,
    CasesStudy,
    by_word,
    paper_questions,
    work_cases,
)
from conceptual_shadows.features.mistakes import stages as errors
from conceptual_shadows.features.mistakes.stages import (
    corpora,
)
from conceptual_shadows.features.mistakes.worked import Worked, ask
from conceptual_shadows.features.overview.stages import tagger
from conceptual_shadows.features.pos.prototypes import Prototypes
from conceptual_shadows.features.pos.stages import prototypes
from conceptual_shadows.pipeline.stages import lazily, maybe, setting, stage, use
from conceptual_shadows.readers.taggers import Tagger

Explained = tuple[list[Case], dict[str, list[int]], LinearHead]


@stage()
def first_case(
    tagger: Tagger = use(tagger),
    own: list[CaseSettings] = setting("cases"),
    corpora: list[Corpus] = use(corpora),
    seed: int = setting("seed"),
) -> Worked:
    """For `shadows explain`. As a stage it is cached, so asking again loads no model."""
    return errors.explain_token(**dict(own[0]), tagger=tagger, corpora=corpora, seed=seed)


@stage("Explaining the cases")
def explained(
    tagger: Tagger = use(tagger),
    own: list[CaseSettings] = setting("cases"),
    corpora: Callable[[], list[Corpus]] = lazily(corpora),
    seed: int = setting("seed"),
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
    return work_cases(questions, tagger, corpora(), seed), left_out, tagger.head


@stage()
def study(
    explained: Explained = use(explained),
    found: Prototypes | None = maybe(prototypes),
    canvas: Callable[[], tuple[Layout, float]] = lazily(errors.canvas),
    seed: int = setting("seed"),
) -> CasesStudy:
    cases, left_out, head = explained
    try:
        layout, scale = canvas()
    except NotApplicableError:  # no corpus at all, so dimensions with like weights go together
        layout = fit_layout(head.weights, seed)
        scale = colour_scale([case.vector for case in cases], 0.99)
    return CasesStudy(cases, by_word(cases, found), left_out, layout, scale, head)
