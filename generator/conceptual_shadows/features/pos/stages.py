"""Which of a tagger's pixels each tag needs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.privacy import CommonWords, common_words, words_outside_addresses
from conceptual_shadows.core.texts import Sentence, in_batches, up_to
from conceptual_shadows.core.threads import alongside
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.overview.stages import embeddings, tagger
from conceptual_shadows.features.pos.prototypes import Prototypes, TaggedText, summarise
from conceptual_shadows.features.pos.study import PosStudy, study_pos
from conceptual_shadows.features.pos.tally import TagTally
from conceptual_shadows.features.register.stages import study as register
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.pipeline.stages import corpus, lazily, setting, stage, use
from conceptual_shadows.progress import step
from conceptual_shadows.readers.corpora import read_corpus
from conceptual_shadows.readers.nltk_corpora import PAPER_CHARACTERS, read_brown
from conceptual_shadows.readers.taggers import Tagger

CHUNK_CELLS = 1 << 21  # tokens x dimensions or labels
BROWN_TOKENS = 192_000  # roughly, for the progress bar
TRANSFORMER_TOKENS = 20_000

CorpusColumns = tuple[str | int | None, str | int | None]  # of the words and the sentence numbers


@stage(store=False)
def corpus_columns(
    words: str | int | None = setting("pos.word_column"),
    sentences: str | int | None = setting("pos.sentence_column"),
) -> CorpusColumns:
    return words, sentences


def _sentences(
    tagger: Tagger, file: Path | None, columns: CorpusColumns, brown: Callable[[], Path]
) -> Iterator[Sentence]:
    if file:
        return read_corpus(file, tagger.head.labels, tagger.tokenize, None, *columns, gold=False)
    if tagger.language not in (None, "en"):
        raise NotApplicableError(
            f"{tagger.name} is for the language '{tagger.language}', and the default corpus is "
            "English. Name a text in that language as `corpus` under [pos] in the settings."
        )
    return map(tagger.tokenize, read_brown(brown()))


@stage()
def prototypes(
    tagger: Tagger = use(tagger),
    file: Path | None = setting("pos.corpus"),
    columns: CorpusColumns = use(corpus_columns),
    brown: Callable[[], Path] = lazily(corpus("brown")),
    max_tokens: int | None = setting("pos.max_tokens"),
    seed: int = setting("seed"),
) -> Prototypes:
    sentences, transformer = _sentences(tagger, file, columns, brown), tagger.kind == "transformer"
    limit = max_tokens or (TRANSFORMER_TOKENS if transformer else None)
    total = limit if file else min(limit or BROWN_TOKENS, BROWN_TOKENS)
    tally = tally_corpus(tagger, up_to(sentences, limit) if limit else sentences, total)
    if tally.tokens.sum() < 2:
        raise NotApplicableError("The corpus has fewer than two words, apart from punctuation.")
    source = TaggedText(
        tagger=tagger.name,
        transformer=transformer,
        language=tagger.language,
        tagset=tagger.tagset,
        corpus=file.name if file else None,
        characters=None if file else PAPER_CHARACTERS,
        cut_short=next(sentences, None) is not None,
    )
    with step("Laying out the tagger's dimensions"):
        return summarise(tally, source, seed)


@stage("Finding the words that may be published")
def publishable_words(
    found: Prototypes = use(prototypes),
    tagger: Tagger = use(tagger),
    file: Path | None = setting("pos.corpus"),
    columns: CorpusColumns = use(corpus_columns),
    brown: Callable[[], Path] = lazily(corpus("brown")),
) -> CommonWords:
    tagged = up_to(_sentences(tagger, file, columns, brown), found.tokens_read)
    return common_words(map(words_outside_addresses, tagged))


def tally_corpus(
    tagger: Tagger, sentences: Iterable[Sentence], total: int | None = None
) -> TagTally:
    tally = TagTally(tagger.head)
    chunks = in_batches(sentences, CHUNK_CELLS // max(tagger.head.weights.shape))
    with step("Tagging and occluding the corpus", total) as advance:

        def tag(chunk: list[Sentence]) -> tuple[list[str], np.ndarray]:
            words, vectors = [w for each in chunk for w in each.words], tagger.vectors(chunk)
            advance(len(words))
            return words, vectors

        alongside(lambda tagged: tally.add(*tagged), map(tag, chunks))
    return tally


@stage()
def study(
    found: Prototypes = use(prototypes),
    spec: str = setting("tagger.source"),
    typical: list[str] | None = setting("pos.typical"),
    register: RegisterStudy = use(register),
    raw: Basis = use(raw_basis),
    embeddings: Embeddings = use(embeddings),
) -> PosStudy:
    return study_pos(found, spec, typical, register, raw, embeddings)
