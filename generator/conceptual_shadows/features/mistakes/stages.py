"""A tagger's mistakes over a corpus: the user's own, or NLTK's treebank sample."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conceptual_shadows.core.arranging import fit_layout
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.texts import Corpus
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.mistakes.study import MistakesStudy, study_mistakes
from conceptual_shadows.features.mistakes.tally import MistakeTally, tally_corpus
from conceptual_shadows.features.overview.stages import seed
from conceptual_shadows.features.pos.prototypes import Prototypes
from conceptual_shadows.features.pos.stages import prototypes, tagger
from conceptual_shadows.pipeline.stages import corpus, lazily, setting, stage, use
from conceptual_shadows.readers.corpora import searchable
from conceptual_shadows.readers.corpora.searchable import contrast_corpora
from conceptual_shadows.readers.taggers import Tagger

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


_confusions = setting(lambda settings: settings.errors.confusions)
_examples = setting(lambda settings: settings.errors.examples)


@stage(None, store=False)
def gold_corpus(
    tagger: Tagger = use(tagger),
    file: Path | None = use(corpus_file),
    column: str | None = use(column),
    treebank: Callable[[], Path] = lazily(treebank),
) -> Corpus:
    if file:
        return searchable.own_corpus(file, tagger, column)
    if not searchable.uses_penn_tags(tagger):
        raise NotApplicableError(
            f"The default corpus is English with Penn Treebank tags, which {tagger.name} does not "
            "give. Name a corpus of your own as `corpus` under [errors] in the settings."
        )
    return searchable.treebank_corpus(treebank, tagger)


@stage("Finding the tagger's mistakes")
def tally(
    corpus: Corpus = use(gold_corpus), tagger: Tagger = use(tagger), seed: int = use(seed)
) -> MistakeTally:
    return tally_corpus(corpus.sentences(()), tagger, seed)


@stage(None)
def canvas(
    prototypes: Callable[[], Prototypes] = lazily(prototypes),
    tally: Callable[[], MistakeTally] = lazily(tally),
    seed: int = use(seed),
) -> tuple[Layout, float]:
    """The layout and colour scale of Parts of speech, or where that is skipped, fitted anew."""
    with suppress(NotApplicableError):
        return prototypes().layout, prototypes().scale
    if len(vectors := tally().pairs.samples) < 2:
        raise NotApplicableError("The corpus has only one token. Name a longer one.")
    return fit_layout(vectors, seed), colour_scale(vectors, 0.99)


@stage("Explaining the mistakes")
def study(
    tally: MistakeTally = use(tally),
    corpus: Corpus = use(gold_corpus),
    tagger: Tagger = use(tagger),
    canvas: tuple[Layout, float] = use(canvas),
    file: Path | None = use(corpus_file),
    quotable: bool = use(quotable),
    confusions: int = use(_confusions),
    examples: int = use(_examples),
    seed: int = use(seed),
) -> MistakesStudy:
    return study_mistakes(
        tally,
        replace(corpus, quotable=quotable),
        tagger,
        canvas,
        own_corpus=file is not None,
        confusions=confusions,
        examples=examples,
        seed=seed,
    )
