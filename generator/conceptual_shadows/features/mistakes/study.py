"""What the Mistakes page shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import median_low

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.head import LinearHead, known_tags
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.texts import Corpus, Token
from conceptual_shadows.features.mistakes.confusions import (
    Confusion,
    Effect,
    Place,
    describe_confusion,
    main_confusions,
)
from conceptual_shadows.features.mistakes.entities import Entities
from conceptual_shadows.features.mistakes.inversions import EXACT_UP_TO
from conceptual_shadows.features.mistakes.patterns import Convention, Trait, compare_traits
from conceptual_shadows.features.mistakes.tally import Ledger, MistakeTally, TokenRows, pack
from conceptual_shadows.features.mistakes.worked import Question, TaggingModel, Worked, work_through

LISTED_DOUBTS = 20


@dataclass(frozen=True)
class Sizes:
    """How many mistakes need how many inversions."""

    exact: list[int]  # one, two and three
    more: int
    median_of_more: int | None
    not_found: int
    unknown_tags: dict[str, int]  # gold tags that the tagger cannot give


@dataclass(frozen=True, eq=False)
class MistakesStudy:
    corpus: str
    own_corpus: bool
    quoted: bool
    sentences: int
    tokens: int  # with a gold tag; in a corpus with none, all
    untagged: int
    mistakes: int | None  # None, like `accuracy`, without gold tags
    accuracy: float | None
    commonest_tag: tuple[str, float] | None  # and the accuracy of always giving it
    matrix: list[tuple[str, str, int]]  # gold, predicted, count; commonest first
    entities: Entities | None
    conventions: list[Convention]  # counted as mistakes, but in no confusion, trait or test
    traits: list[Trait]
    sizes: Sizes
    confusions: list[Confusion]
    mended: Effect  # summed over the confusions' tests, like `broken`
    broken: Effect
    least_confident: TokenRows
    doubt_examples: list[Worked]
    layout: Layout
    scale: float
    head: LinearHead = field(metadata=BULK)
    all_mistakes: Ledger = field(metadata=BULK)
    all_doubts: TokenRows = field(metadata=BULK)
    head_is_public: bool = field(default=True, metadata=BULK)

    def without_sentences(self) -> "MistakesStudy":
        """Only single words are left, with nothing that says where they stood."""

        def bare(examples: list[Worked]) -> list[Worked]:
            return [example.without_sentence() for example in examples]

        return replace(
            self,
            quoted=False,
            confusions=[replace(each, examples=bare(each.examples)) for each in self.confusions],
            least_confident=self.least_confident.without_places(),
            doubt_examples=bare(self.doubt_examples),
            all_mistakes=pack(rows.without_places() for rows in self.all_mistakes),
            all_doubts=self.all_doubts.without_places(),
        )


def study_mistakes(
    tally: MistakeTally,
    corpus: Corpus,
    model: TaggingModel,
    canvas: tuple[Layout, float],
    confusions: int,
    examples: int,
    seed: int,
) -> MistakesStudy:
    matrix = [(g, p, count) for (g, p), count in tally.pairs.counts.items() if g is not None]
    gold: Counter[str] = Counter()
    for tag, _, count in matrix:
        gold[tag] += count
    tagged, mistakes = gold.total(), sum(count for g, p, count in matrix if g != p)
    untagged = sum(tally.pairs.counts.values()) - tagged
    main = main_confusions(tally, confusions)
    doubts = tally.doubts.take(range(min(LISTED_DOUBTS, len(tally.doubts))))
    places = zip(doubts.sentence, doubts.position, doubts.expected, strict=True)
    showable = [at for at, word in zip(places, doubts.word, strict=True) if not is_explicit(word)]
    chosen = [showable[:examples], *(counts.typical(examples) for counts in main)]
    doubt_examples, *worked = work_examples(chosen, corpus, model, seed)
    described = [
        describe_confusion(counts, tally, cases, seed)
        for counts, cases in zip(main, worked, strict=True)
    ]
    tests = [confusion.test for confusion in described if confusion.test]
    found = MistakesStudy(
        corpus=corpus.name,
        own_corpus=corpus.own,
        quoted=True,
        sentences=tally.sentences,
        tokens=tagged or untagged,
        untagged=untagged,
        mistakes=mistakes if tagged else None,
        accuracy=1 - mistakes / tagged if tagged else None,
        commonest_tag=next(((tag, n / tagged) for tag, n in gold.most_common(1)), None),
        matrix=matrix,
        entities=tally.entities,
        conventions=tally.conventions,
        traits=compare_traits(tally.traits, [(g, p) for g, p in tally.traits if g != p]),
        sizes=_sizes(tally),
        confusions=described,
        mended=_total([test.mended for test in tests]),
        broken=_total([test.broken for test in tests]),
        least_confident=doubts,
        doubt_examples=doubt_examples,
        layout=canvas[0],
        scale=canvas[1],
        head=tally.head,
        all_mistakes=tally.mistakes,
        all_doubts=tally.doubts,
    )
    return found if corpus.quotable else found.without_sentences()


def _sizes(tally: MistakeTally) -> Sizes:
    known = set(known_tags(tally.head.labels))
    unknown: Counter[str] = Counter()
    sizes: Counter[int] = Counter()
    for rows in tally.mistakes:
        unknown.update(tag for tag in rows.expected if tag not in known)
        sizes.update(len(chosen.split()) for chosen in rows.inversions)
    larger = [size for size in sizes.elements() if size > EXACT_UP_TO]
    return Sizes(
        exact=[sizes[size] for size in range(1, EXACT_UP_TO + 1)],
        more=len(larger),
        median_of_more=median_low(larger) if larger else None,
        not_found=sizes[0] - unknown.total(),
        unknown_tags=dict(unknown.most_common()),
    )


def _total(effects: list[Effect]) -> Effect:
    return Effect(
        tokens=sum(effect.tokens for effect in effects),
        changed=sum(effect.changed for effect in effects),
        by_chance=sum(effect.by_chance for effect in effects),
    )


def work_examples(
    groups: Sequence[list[Place]], corpus: Corpus, model: TaggingModel, seed: int
) -> list[list[Worked]]:
    numbers = {number for places in groups for number, _, _ in places}
    opening = islice(corpus.sentences(()), max(numbers, default=0))
    sentences = {n: sentence for n, sentence in enumerate(opening, 1) if n in numbers}
    questions = [
        Question(Token(sentences[number], position - 1), expected)
        for places in groups
        for number, position, expected in places
    ]
    worked = iter(work_through(questions, model, [corpus], seed))
    return [list(islice(worked, len(places))) for places in groups]
