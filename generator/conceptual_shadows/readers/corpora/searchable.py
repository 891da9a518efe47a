"""Corpora that can be searched again and again: the user's own, and NLTK's English ones."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path

from conceptual_shadows.core.texts import Corpus, Sentence
from conceptual_shadows.readers.corpora import read_corpus, word_tag
from conceptual_shadows.readers.corpora.gold import with_gold_tags
from conceptual_shadows.readers.taggers import Tagger

TREEBANK = "NLTK's Penn Treebank sample"
BROWN = "the Brown corpus"
PENN_TAGS = {"NN", "NNP", "DT", "IN", "JJ", "VB", "VBZ"}


def uses_penn_tags(tagger: Tagger) -> bool:
    return set(tagger.head.labels) >= PENN_TAGS and tagger.language in ("en", None)


def own_corpus(path: Path, tagger: Tagger, column: str | None) -> Corpus:
    def sentences(words: Collection[str]) -> Iterator[Sentence]:
        return read_corpus(path, tagger.head.labels, tagger.tokenize, column)

    return Corpus(path.name, sentences)


def treebank_corpus(folder: Callable[[], Path], tagger: Tagger) -> Corpus:
    @cache  # the sample is small, and the Mistakes page goes through it three times
    def read(file: Path) -> list[Sentence]:
        return list(read_corpus(file, tagger.head.labels, tagger.tokenize, "TAG"))

    def sentences(words: Collection[str]) -> Iterator[Sentence]:
        for file in sorted(folder().glob("combined/*.mrg")):
            text = file.read_text("latin-1").lower() if words else ""
            if not words or any(f" {word})" in text for word in words):
                yield from read(file)

    return Corpus(TREEBANK, sentences)


def brown_corpus(folder: Callable[[], Path], tagger: Tagger) -> Corpus:
    """Brown has its own tags, but shares the commonest with Penn's, and is far larger."""

    def sentences(words: Collection[str]) -> Iterator[Sentence]:
        marked = [f"{word}/" for word in words]
        for file in sorted(folder().glob("c[a-r][0-9][0-9]")):
            text = file.read_text("latin-1")
            if here := list(filter(text.lower().__contains__, marked)):
                lines = enumerate(text.splitlines(), 1)
                hits = [(n, line) for n, line in lines if any(map(line.lower().__contains__, here))]
                annotated = word_tag.read(hits, file, "/")
                yield from with_gold_tags(annotated, file, tagger.head.labels, "TAG")

    return Corpus(BROWN, sentences)


def contrast_corpora(
    tagger: Tagger,
    own: Path | None,
    column: str | None,
    treebank: Callable[[], Path],
    brown: Callable[[], Path],
) -> list[Corpus]:
    """An NLTK corpus's folder is asked for, and so downloaded, only if that corpus is searched."""
    corpora = [own_corpus(own, tagger, column)] if own else []
    if uses_penn_tags(tagger):
        corpora.append(treebank_corpus(treebank, tagger))
        corpora.append(brown_corpus(brown, tagger))
    return corpora
