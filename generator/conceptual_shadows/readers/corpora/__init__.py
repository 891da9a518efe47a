"""Corpora, read one sentence at a time with the file's own tokens and spacing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.corpora import columns, formats
from conceptual_shadows.readers.corpora.gold import Annotated, numbered_lines, with_gold_tags
from conceptual_shadows.readers.files import suffix_of
from conceptual_shadows.readers.roles import Choice

Tokenize = Callable[[str], Sentence]
SNIFFED_LINES = 200
NOT_CORPORA = {".json", ".jsonl", ".xml", ".html", ".htm", ".rtf", ".pdf", ".csv"}
NOTES = ("readme", "licen", "contributing", "stats.xml", "eval.log")


def read_corpus(
    path: Path,
    labels: Sequence[str],
    tokenize: Tokenize,
    column: str | None = None,
    word_column: Choice = None,
    sentence_column: Choice = None,
    gold: bool = True,
) -> Iterator[Sentence]:
    """The sentences of a file, or of every file in a folder. The content decides the format.

    Of the file's columns of tags, the one that suits the tagger's `labels` is read, unless
    `column` names one or `gold` is false. Plain text is split by `tokenize`, and has no tags.
    """
    empty = True
    for file in _files(path):
        annotated = _read(file, labels, tokenize, word_column, sentence_column)
        if not gold:
            annotated = (Annotated(each.words, each.spaces) for each in annotated)
        for sentence in with_gold_tags(annotated, file, labels, column):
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


def _read(
    file: Path,
    labels: Sequence[str],
    tokenize: Tokenize,
    word_column: Choice,
    sentence_column: Choice,
) -> Iterator[Annotated]:
    suffix = suffix_of(file)
    if suffix == ".spacy":
        return formats.read_docbin(file)
    rest = numbered_lines(file)
    opening = list(islice(rest, SNIFFED_LINES))
    lines = chain(opening, rest)
    sample = [text for _, text in opening if text.strip() and not text.startswith("# ")]
    if suffix == ".conllu" or formats.is_conllu(sample):
        return formats.read_conllu(lines, file)
    if formats.is_trees(sample):
        return formats.read_trees(lines, file)
    if marking := formats.find_marking([text for _, text in opening], labels):
        return formats.read_marked(lines, file, marking)
    if grid := columns.find_grid(sample, labels):
        return columns.read(lines, file, grid, word_column, sentence_column)
    if suffix in NOT_CORPORA:
        raise ShadowsError(
            f"{file}: this {suffix} file is not a corpus that can be read. Save it as CoNLL-U, as "
            "word/TAG text, as one word and its tag per line, or as plain text (.txt)."
        )
    return formats.read_plain(lines, tokenize)
