"""Corpora that can be searched again and again: the user's own, and NLTK's English ones."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path

from conceptual_shadows.core.texts import Corpus, Sentence
from conceptual_shadows.readers.corpora import read_corpus
from conceptual_shadows.readers.corpora.gold import spellings
from conceptual_shadows.readers.nltk_corpora import Tagged, tagged_brown, tagged_treebank
from conceptual_shadows.readers.roles import Choice
from conceptual_shadows.readers.taggers import Tagger

TREEBANK = "NLTK's Penn Treebank sample"
BROWN = "the Brown corpus"
PENN_TAGS = {"NN", "NNP", "DT", "IN", "JJ", "VB", "VBZ"}


def uses_penn_tags(tagger: Tagger) -> bool:
    return set(tagger.head.labels) >= PENN_TAGS and tagger.language in ("en", None)


def own_corpus(
    path: Path, tagger: Tagger, column: str | None, words: Choice = None, sentences: Choice = None
) -> Corpus:
    labels, tokenize = tagger.head.labels, tagger.tokenize
    return Corpus(
        path.name, lambda _: read_corpus(path, labels, tokenize, column, words, sentences), own=True
    )


def treebank_corpus(folder: Callable[[], Path], tagger: Tagger) -> Corpus:
    return _nltk_corpus(TREEBANK, lambda: tagged_treebank(folder()), tagger)


def brown_corpus(folder: Callable[[], Path], tagger: Tagger) -> Corpus:
    """Brown has its own tags, but shares the commonest with Penn's, and is far larger."""
    return _nltk_corpus(BROWN, lambda: tagged_brown(folder()), tagger)


def _nltk_corpus(name: str, read: Callable[[], list[Tagged]], tagger: Tagger) -> Corpus:
    read, known = cache(read), spellings(tagger.head.labels)

    def sentences(words: Collection[str]) -> Iterator[Sentence]:
        wanted = set(words)
        for text, tags in read():
            if not wanted or not wanted.isdisjoint(text.lower().split()):
                gold = [known.get(tag) or known.get(tag.lower(), tag) for tag in tags.split()]
                yield Sentence(text.split(), [True] * len(gold), list(gold))

    return Corpus(name, sentences)


def contrast_corpora(
    tagger: Tagger,
    own: Corpus | None,
    treebank: Callable[[], Path],
    brown: Callable[[], Path],
) -> list[Corpus]:
    """An NLTK corpus's folder is asked for, and so downloaded, only if that corpus is searched."""
    corpora = [own] if own else []
    if uses_penn_tags(tagger):
        corpora.append(treebank_corpus(treebank, tagger))
        corpora.append(brown_corpus(brown, tagger))
    return corpora
