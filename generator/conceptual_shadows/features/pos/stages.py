"""The tagger, and which of its pixels each tag needs."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.texts import Sentence, in_batches, up_to
from conceptual_shadows.core.threads import alongside
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.overview.stages import embeddings, seed
from conceptual_shadows.features.pos.prototypes import Prototypes, Source, summarise
from conceptual_shadows.features.pos.study import PosStudy, study_pos
from conceptual_shadows.features.pos.tally import TagTally
from conceptual_shadows.features.register.stages import study as register
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.pipeline.stages import corpus, lazily, probe, setting, stage, use
from conceptual_shadows.progress import step
from conceptual_shadows.readers.brown import PAPER_CHARACTERS, read_brown
from conceptual_shadows.readers.corpora import read_corpus
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.taggers import Tagger, identify_tagger, load_tagger

CHUNK_CELLS = 1 << 21  # tokens x dimensions or labels
BROWN_TOKENS = 192_000  # roughly, for the progress bar
TRANSFORMER_TOKENS = 20_000


_spec = setting(lambda settings: settings.tagger.source)
_component = setting(lambda settings: settings.tagger.component)


@probe
def tagger_identity(spec: str = use(_spec)) -> Provenance:
    return identify_tagger(spec)


@stage("Loading the tagger", store=False)
def tagger(
    spec: str = use(_spec),
    component: str | None = use(_component),
    identity: Provenance = use(tagger_identity),
) -> Tagger:
    return load_tagger(spec, component)


_brown = corpus("brown")
_corpus_file = setting(lambda settings: settings.pos.corpus)
_max_tokens = setting(lambda settings: settings.pos.max_tokens)


@stage(None)
def prototypes(
    tagger: Tagger = use(tagger),
    file: Path | None = use(_corpus_file),
    brown: Callable[[], Path] = lazily(_brown),
    max_tokens: int | None = use(_max_tokens),
    seed: int = use(seed),
) -> Prototypes:
    if file:
        sentences = iter(read_corpus(file, tagger.head.labels, tagger.tokenize))
    elif tagger.language in (None, "en"):
        sentences = map(tagger.tokenize, read_brown(brown()))
    else:
        raise NotApplicableError(
            f"{tagger.name} is for the language '{tagger.language}', and the default corpus is "
            "English. Name a text in that language as `corpus` under [pos] in the settings."
        )
    transformer = tagger.kind == "transformer"
    limit = max_tokens or (TRANSFORMER_TOKENS if transformer else None)
    total = limit if file else min(limit or BROWN_TOKENS, BROWN_TOKENS)
    tally = tally_corpus(tagger, up_to(sentences, limit) if limit else sentences, total)
    if tally.tokens.sum() < 2:
        raise NotApplicableError("The corpus has fewer than two words, apart from punctuation.")
    source = Source(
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


def tally_corpus(
    tagger: Tagger, sentences: Iterable[Sentence], total: int | None = None
) -> TagTally:
    tally = TagTally(tagger.head)
    chunks = in_batches(sentences, CHUNK_CELLS // max(tagger.head.weights.shape))
    with step("Tagging and occluding the corpus", total) as advance:

        def tag(chunk: list[Sentence]) -> tuple[list[str], np.ndarray]:
            words, vectors = (
                [w for sentence in chunk for w in sentence.words],
                tagger.vectors(chunk),
            )
            advance(len(words))
            return words, vectors

        alongside(lambda tagged: tally.add(*tagged), map(tag, chunks))
    return tally


_typical = setting(lambda settings: settings.pos.typical)


@stage(None)
def study(
    found: Prototypes = use(prototypes),
    typical: list[str] | None = use(_typical),
    register: RegisterStudy = use(register),
    raw: DimensionMap = use(dimension_map),
    embeddings: Embeddings = use(embeddings),
) -> PosStudy:
    return study_pos(found, typical, register, raw, embeddings)
