"""Tagging and occluding a corpus: the costly stage behind every picture of a tag."""

from collections.abc import Callable, Iterable
from pathlib import Path

from conceptual_shadows.analysis.pos.prototypes import Prototypes, Source, summarise
from conceptual_shadows.analysis.pos.tally import Tally
from conceptual_shadows.analysis.sentences import Sentence, in_batches, up_to
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.progress import step
from conceptual_shadows.sections.inputs import seed
from conceptual_shadows.sections.tagging import tagger
from conceptual_shadows.sources.brown import PAPER_CHARACTERS, read_brown
from conceptual_shadows.sources.corpora import read_corpus
from conceptual_shadows.sources.taggers import Tagger
from conceptual_shadows.stages import corpus, lazily, setting, stage, use

CHUNK_CELLS = 1 << 21  # tokens x dimensions or labels
TRANSFORMER_TOKENS = 20_000

_brown = corpus("brown")
_corpus = setting(lambda settings: settings.pos.corpus)
_max_tokens = setting(lambda settings: settings.pos.max_tokens)


@stage(None)
def prototypes(
    tagger: Tagger = use(tagger),
    file: Path | None = use(_corpus),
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
    tally = tally_corpus(tagger, up_to(sentences, limit) if limit else sentences, limit)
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


def tally_corpus(tagger: Tagger, sentences: Iterable[Sentence], total: int | None = None) -> Tally:
    tally = Tally(tagger.head)
    with step("Tagging and occluding the corpus", total) as advance:
        for chunk in in_batches(sentences, CHUNK_CELLS // max(tagger.head.weights.shape)):
            words = [word for sentence in chunk for word in sentence.words]
            tally.add(words, tagger.vectors(chunk))
            advance(len(words))
    return tally
