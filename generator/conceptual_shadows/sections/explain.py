"""Not a section: the stages that explain single tokens, for Case studies and `shadows explain`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from conceptual_shadows.analysis.explaining.contrast import Corpus
from conceptual_shadows.analysis.explaining.worked import Worked, ask, work_through
from conceptual_shadows.sections.inputs import seed
from conceptual_shadows.sections.tagging import tagger
from conceptual_shadows.settings.cases import Case
from conceptual_shadows.sources.corpora.searchable import contrast_corpora
from conceptual_shadows.sources.taggers import Tagger
from conceptual_shadows.stages import corpus, lazily, setting, stage, use

cases = setting(lambda settings: settings.cases)
corpus_file = setting(lambda settings: settings.errors.corpus)
column = setting(lambda settings: settings.errors.column)
quotable = setting(lambda settings: settings.errors.sentences)
treebank = corpus("treebank")
_brown = corpus("brown")


@stage(None, store=False)
def corpora(
    tagger: Tagger = use(tagger),
    own: Path | None = use(corpus_file),
    column: str | None = use(column),
    quotable: bool = use(quotable),
    treebank: Callable[[], Path] = lazily(treebank),
    brown: Callable[[], Path] = lazily(_brown),
) -> list[Corpus]:
    """Where contrasts are looked for."""
    found = contrast_corpora(tagger, own, column, treebank, brown)
    return [replace(each, quotable=quotable) for each in found]


@stage("Explaining the token")
def first_case(
    tagger: Tagger = use(tagger),
    cases: list[Case] = use(cases),
    corpora: list[Corpus] = use(corpora),
    seed: int = use(seed),
) -> Worked:
    case = cases[0]
    question = ask(tagger, case.sentence, case.token, case.position, case.expect)
    return work_through([question], tagger, corpora, seed)[0]
