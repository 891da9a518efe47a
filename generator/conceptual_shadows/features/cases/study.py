"""Case studies: the paper's five sentences and the user's own, grouped by their word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.head import LinearHead, known_tags, part_of_speech
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.texts import Corpus, Sentence, folded
from conceptual_shadows.features.mistakes.worked import (
    Question,
    TaggingModel,
    Worked,
    ask,
    work_through,
)
from conceptual_shadows.features.pos.occlusion import removal_curve
from conceptual_shadows.features.pos.prototypes import Prototypes, TagShadow

PAPER_CASES = (
    ("Add the garlic to the pan.", "garlic", "NN"),
    ("Add cauliflower and garlic mixture to the pot, mixing carefully to combine.", "garlic", "NN"),
    ("You have to garlic and salt the food.", "garlic", "VB"),
    ("Heat oil in a deep frying pan or wok until very hot.", "Heat", "VB"),
    ("Heat some vegetable oil in the same frying pan you used before.", "Heat", "VB"),
)
REDUCED_TO = 0.5
MASKED_PER_TAG = 6
SIDE_BY_SIDE = 6


@dataclass(frozen=True, eq=False)
class Case(Worked):
    number: int  # the paper's cases keep the paper's numbers
    from_paper: bool
    kept: np.ndarray  # the pixels that survive occlusion


@dataclass(frozen=True, eq=False)
class WordStudy:
    word: str
    numbers: list[int]
    prototypes: list[TagShadow]  # of the tags that its cases expect or get
    mask: np.ndarray | None  # the pixels that most often survive in those tags


@dataclass(frozen=True, eq=False)
class CasesStudy:
    cases: list[Case]
    words: list[WordStudy]
    left_out: dict[str, list[int]]  # the paper's cases, by the unknown tag; "" for the language
    layout: Layout
    scale: float
    head: LinearHead = field(metadata=BULK)
    head_is_public: bool = field(default=True, metadata=BULK)

    def cases_of(self, word: WordStudy) -> list[Case]:
        return [case for case in self.cases if case.number in word.numbers]


def paper_questions(
    model: TaggingModel, english: bool
) -> tuple[dict[int, Question], dict[str, list[int]]]:
    """Those that suit the tagger, by number, and those that are left out."""
    questions: dict[int, Question] = {}
    left_out: dict[str, list[int]] = {}
    for number, (text, word, tag) in enumerate(PAPER_CASES, 1):
        if english and tag in known_tags(model.head.labels):
            questions[number] = ask(model, text, word, None, tag)
        else:
            left_out.setdefault(tag if english else "", []).append(number)
    return questions, left_out


def work_cases(
    questions: Mapping[int, Question], model: TaggingModel, corpora: Sequence[Corpus], seed: int
) -> list[Case]:
    """The cases are each other's first contrasts, as in the paper."""
    fellows = Corpus("the other cases", lambda words: map(_as_gold, questions.values()))
    explained = work_through(list(questions.values()), model, [fellows, *corpora], seed)
    return [
        Case(
            **vars(worked),
            number=number,
            from_paper=number <= len(PAPER_CASES),
            kept=removal_curve(worked.vector, model.head).kept(REDUCED_TO),
        )
        for number, worked in zip(questions, explained, strict=True)
    ]


def _as_gold(question: Question) -> Sentence:
    token = question.token
    tags: list[str | None] = [""] * len(token.sentence.words)  # these match no tag
    tags[token.index] = question.expected
    return replace(token.sentence, tags=tags)


def by_word(cases: Sequence[Case], prototypes: Prototypes | None) -> list[WordStudy]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(folded(case.token), []).append(case)
    return [
        _word_study(group[start : start + SIDE_BY_SIDE], prototypes)
        for group in groups.values()
        for start in range(0, len(group), SIDE_BY_SIDE)
    ]


def _word_study(cases: list[Case], prototypes: Prototypes | None) -> WordStudy:
    tags = (tag for case in cases for tag in (case.expected, part_of_speech(case.predicted)))
    shown = list(filter(None, map(prototypes.find, dict.fromkeys(tags)))) if prototypes else []
    mask = np.zeros(len(cases[0].vector), bool)
    for prototype in shown:
        commonest = np.argsort(-prototype.mask, kind="stable")[:MASKED_PER_TAG]
        mask[commonest] |= prototype.mask[commonest] > 0
    numbers = [case.number for case in cases]
    return WordStudy(cases[0].token, numbers, shown, mask if shown else None)
