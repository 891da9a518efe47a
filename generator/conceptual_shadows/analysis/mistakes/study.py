"""What the Mistakes page shows."""

from collections import Counter
from dataclasses import dataclass, field, replace

from conceptual_shadows.analysis.explaining.contrast import Corpus
from conceptual_shadows.analysis.explaining.tokens import Model
from conceptual_shadows.analysis.explaining.worked import Worked
from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.grid import Layout
from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.inversions import EXACT_UP_TO
from conceptual_shadows.analysis.mistakes.confusions import (
    Confusion,
    describe_confusion,
    main_confusions,
)
from conceptual_shadows.analysis.mistakes.examples import work_examples
from conceptual_shadows.analysis.mistakes.held_out import Effect
from conceptual_shadows.analysis.mistakes.rows import Ledger, Rows, pack
from conceptual_shadows.analysis.mistakes.tally import Tally
from conceptual_shadows.analysis.records import BULK
from conceptual_shadows.analysis.tags import known_tags

LISTED_DOUBTS = 20


@dataclass(frozen=True)
class Sizes:
    """How many mistakes need how many inversions."""

    exact: list[int]  # one, two and three
    more: int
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
    sizes: Sizes
    confusions: list[Confusion]
    mended: Effect  # summed over the confusions' tests, like `broken`
    broken: Effect
    least_confident: Rows
    doubt_examples: list[Worked]
    layout: Layout
    scale: float
    head: LinearHead = field(metadata=BULK)
    all_mistakes: Ledger = field(metadata=BULK)
    all_doubts: Rows = field(metadata=BULK)


def study_mistakes(
    tally: Tally,
    corpus: Corpus,
    model: Model,
    canvas: tuple[Layout, float],
    *,
    own_corpus: bool,
    confusions: int,
    examples: int,
    seed: int,
) -> MistakesStudy:
    if not corpus.quotable:
        bare = pack(rows.without_context() for rows in tally.mistakes)
        tally = replace(tally, mistakes=bare, doubts=tally.doubts.without_context())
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
    return MistakesStudy(
        corpus=corpus.name,
        own_corpus=own_corpus,
        quoted=corpus.quotable,
        sentences=tally.sentences,
        tokens=tagged or untagged,
        untagged=untagged,
        mistakes=mistakes if tagged else None,
        accuracy=1 - mistakes / tagged if tagged else None,
        commonest_tag=next(((tag, n / tagged) for tag, n in gold.most_common(1)), None),
        matrix=matrix,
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


def _sizes(tally: Tally) -> Sizes:
    known = set(known_tags(tally.head.labels))
    unknown: Counter[str] = Counter()
    sizes: Counter[int] = Counter()
    for rows in tally.mistakes:
        unknown.update(tag for tag in rows.expected if tag not in known)
        sizes.update(len(chosen.split()) for chosen in rows.inversions)
    return Sizes(
        exact=[sizes[size] for size in range(1, EXACT_UP_TO + 1)],
        more=sum(count for size, count in sizes.items() if size > EXACT_UP_TO),
        not_found=sizes[0] - unknown.total(),
        unknown_tags=dict(unknown.most_common()),
    )


def _total(effects: list[Effect]) -> Effect:
    return Effect(
        tokens=sum(effect.tokens for effect in effects),
        changed=sum(effect.changed for effect in effects),
        by_chance=sum(effect.by_chance for effect in effects),
    )
