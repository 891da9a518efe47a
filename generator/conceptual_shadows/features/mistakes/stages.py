"""A tagger's mistakes over a corpus: the user's own, or NLTK's treebank sample."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conceptual_shadows.core.arranging import fit_layout
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.privacy import CommonWords, common_words, words_outside_addresses
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.core.texts import Corpus
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.mistakes.study import MistakesStudy, study_mistakes
from conceptual_shadows.features.mistakes.tally import MistakeTally, tally_corpus
from conceptual_shadows.features.mistakes.worked import Worked, ask, work_through
from conceptual_shadows.features.overview.stages import tagger
from conceptual_shadows.features.pos.prototypes import Prototypes
from conceptual_shadows.features.pos.stages import prototypes
from conceptual_shadows.pipeline.stages import corpus, lazily, setting, stage, use
from conceptual_shadows.readers.corpora import searchable
from conceptual_shadows.readers.corpora.searchable import contrast_corpora
from conceptual_shadows.readers.taggers import Tagger

treebank = corpus("treebank")


@stage(store=False)
def own_corpus(
    tagger: Tagger = use(tagger),
    file: Path | None = setting("errors.corpus"),
    column: str | None = setting("errors.column"),
    words: str | int | None = setting("errors.word_column"),
    sentences: str | int | None = setting("errors.sentence_column"),
) -> Corpus | None:
    return searchable.own_corpus(file, tagger, column, words, sentences) if file else None


@stage(store=False)
def corpora(
    tagger: Tagger = use(tagger),
    own: Corpus | None = use(own_corpus),
    quotable: bool = setting("errors.sentences"),
    treebank: Callable[[], Path] = lazily(treebank),
    brown: Callable[[], Path] = lazily(corpus("brown")),
) -> list[Corpus]:
    """Where contrasts are looked for."""
    return [replace(c, quotable=quotable) for c in contrast_corpora(tagger, own, treebank, brown)]


def explain_token(
    sentence: str,
    token: str | None,
    position: int | None,
    expect: str,
    tagger: Tagger = use(tagger),
    corpora: list[Corpus] = use(corpora),
    seed: int = setting("seed"),
) -> Worked:
    question = ask(tagger, sentence, token, position, expect)
    return work_through([question], tagger, corpora, seed)[0]


@stage(store=False)
def gold_corpus(
    tagger: Tagger = use(tagger),
    own: Corpus | None = use(own_corpus),
    treebank: Callable[[], Path] = lazily(treebank),
) -> Corpus:
    if own:
        return own
    if not searchable.uses_penn_tags(tagger):
        raise NotApplicableError(
            f"The default corpus is English with Penn Treebank tags, which {tagger.name} does not "
            "give. Name a corpus of your own as `corpus` under [errors] in the settings."
        )
    return searchable.treebank_corpus(treebank, tagger)


@stage("Finding the tagger's mistakes")
def tally(
    corpus: Corpus = use(gold_corpus), tagger: Tagger = use(tagger), seed: int = setting("seed")
) -> MistakeTally:
    return tally_corpus(corpus.sentences(()), tagger, seed, ner=tagger.tagset == "ner")


@stage()
def canvas(
    prototypes: Callable[[], Prototypes] = lazily(prototypes),
    tally: Callable[[], MistakeTally] = lazily(tally),
    seed: int = setting("seed"),
) -> tuple[Layout, float]:
    """The layout and colour scale of Parts of speech, or where that is skipped, fitted anew."""
    with suppress(NotApplicableError):
        return prototypes().layout, prototypes().scale
    if len(vectors := tally().pairs.samples) < 2:
        raise NotApplicableError("The corpus has only one token. Name a longer one.")
    return fit_layout(vectors, seed), colour_scale(vectors, 0.99)


@stage("Finding the words that may be published")
def publishable_words(corpus: Corpus = use(gold_corpus)) -> CommonWords:
    """A gold tag counts as a word of its sentence: the wrong column can hold anything."""
    return common_words(
        [*words_outside_addresses(sentence), *filter(None, sentence.tags or ())]
        for sentence in corpus.sentences(())
    )


@stage("Explaining the mistakes")
def study(
    tally: MistakeTally = use(tally),
    corpus: Corpus = use(gold_corpus),
    tagger: Tagger = use(tagger),
    canvas: tuple[Layout, float] = use(canvas),
    quotable: bool = setting("errors.sentences"),
    confusions: int = setting("errors.confusions"),
    examples: int = setting("errors.examples"),
    seed: int = setting("seed"),
) -> MistakesStudy:
    corpus = replace(corpus, quotable=quotable)
    return study_mistakes(tally, corpus, tagger, canvas, confusions, examples, seed)
