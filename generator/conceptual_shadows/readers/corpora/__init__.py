"""Corpora, read one sentence at a time with the file's own tokens and spacing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.corpora import columns, conll_u, docbin, plain, trees, word_tag
from conceptual_shadows.readers.corpora.gold import Annotated, with_gold_tags
from conceptual_shadows.readers.corpora.lines import numbered_lines
from conceptual_shadows.readers.files import suffix_of

Tokenize = Callable[[str], Sentence]
SNIFFED_LINES = 200
NOT_CORPORA = {".json", ".jsonl", ".xml", ".html", ".htm", ".rtf", ".pdf", ".csv"}
NOTES = ("readme", "licen", "contributing", "stats.xml", "eval.log")


def read_corpus(
    path: Path, labels: Sequence[str], tokenize: Tokenize, column: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a file, or of every file in a folder. The content decides the format.

    Of the file's columns of tags, the one that suits the tagger's `labels` is read, unless
    `column` names one. Plain text is split by `tokenize`, and its sentences have no tags.
    """
    empty = True
    for file in _files(path):
        for sentence in with_gold_tags(_read(file, labels, tokenize), file, labels, column):
            empty = False
            yield sentence
    if empty:
        raise ShadowsError(f"{path}: holds no sentences. Name a corpus that has some.")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not file.name.lower().startswith(NOTES)
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


def _read(file: Path, labels: Sequence[str], tokenize: Tokenize) -> Iterator[Annotated]:
    suffix = suffix_of(file)
    if suffix == ".spacy":
        return docbin.read(file)
    rest = numbered_lines(file)
    opening = list(islice(rest, SNIFFED_LINES))
    lines = chain(opening, rest)
    sample = [text for _, text in opening if text.strip() and not text.startswith("# ")]
    if suffix == ".conllu" or conll_u.looks_like(sample):
        return conll_u.read(lines, file)
    if trees.looks_like(sample):
        return trees.read(lines, file)
    if mark := word_tag.find_mark(sample, labels):
        return word_tag.read(lines, file, mark)
    if shape := columns.find_shape(sample, labels):
        return columns.read(lines, file, shape)
    if suffix in NOT_CORPORA:
        raise ShadowsError(
            f"{file}: this {suffix} file is not a corpus that can be read. Save it as CoNLL-U, as "
            "word/TAG text, as one word and its tag per line, or as plain text (.txt)."
        )
    return plain.read(lines, tokenize)
