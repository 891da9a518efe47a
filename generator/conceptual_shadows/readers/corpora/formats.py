"""The formats of corpora other than columns: CoNLL-U, word/TAG, trees, DocBin and plain text."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.corpora.gold import (
    MAX_BLOCK_LINES,
    MAX_LINE_CHARACTERS,
    Annotated,
    Line,
    blocks,
    broken,
    spellings,
    tag_like,
)
from conceptual_shadows.readers.files import reading
from conceptual_shadows.readers.nltk_corpora import printed_leaves

CONLLU_COLUMNS = 10
_ID = re.compile(r"\d{1,6}([-.]\d{1,6})?")
MARKS = "/_|"
_CHUNK = re.compile(r"\s*\[ [^][]* \]\s*")
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+) ?\)")
_OPENING = re.compile(r"\s*\((?:[A-Z]+\b)?\s*(?:\([A-Z]|$)")
MAX_UNPACKED_BYTES = 1 << 30  # about ten million tokens; a DocBin can only be read whole
WRAPPED_WIDTHS = range(55, 121)
_STOP = re.compile(r"[.!?…。！？]+")


def is_conllu(sample: list[str]) -> bool:
    rows = [_conllu_fields(text) for text in sample if not text.startswith("#")]
    fitting = sum(
        len(row) == CONLLU_COLUMNS
        and bool(_ID.fullmatch(row[0]) and re.fullmatch(r"_|\d+", row[6]))
        for row in rows
    )
    return 2 * fitting > len(rows)


def read_conllu(lines: Iterable[Line], file: Path) -> Iterator[Annotated]:
    for block in blocks(lines, file):
        words: list[Any] = []
        spaces: list[bool] = []
        multiword_end, multiword_space = 0, True
        for number, token in _conllu_tokens(block, file):
            first, mark, last = (
                token["id"] if isinstance(token["id"], tuple) else (token["id"], "", 0)
            )
            if mark == ".":  # an empty node is not in the text
                continue
            if first == 1 and words:  # the empty line between two sentences was lost
                yield _from_conllu(words, spaces)
                words, spaces, multiword_end = [], [], 0
            if first != len(words) + 1:
                problem = f"has word {first} where word {len(words) + 1} should be."
                raise broken(file, number, f"{problem} Number each sentence's words from 1.")
            misc = {key.lower(): str(value).lower() for key, value in (token["misc"] or {}).items()}
            space = misc.get("spaceafter") != "no"
            if mark:
                multiword_end, multiword_space = last, space
            else:
                words.append(token)
                spaces.append(
                    space if first > multiword_end else first == multiword_end and multiword_space
                )
        if words:
            yield _from_conllu(words, spaces)


def _conllu_tokens(block: list[Line], file: Path) -> Iterator[tuple[int, Any]]:
    """The library gets one line at a time, as its errors name none."""
    from conllu import parser
    from conllu.exceptions import ParseException

    parsers = {name: parser.DEFAULT_FIELD_PARSERS[name] for name in ("id", "misc")}
    for number, text in block:
        if text.lstrip(' "').startswith("#"):
            continue
        row = _conllu_fields(text)
        if len(row) != CONLLU_COLUMNS:
            raise broken(
                file,
                number,
                f"CoNLL-U has {CONLLU_COLUMNS} columns between tabs, and this line has {len(row)}. "
                "Write _ in an empty column; start a comment with #.",
            )
        if not row[1]:
            raise broken(file, number, "the word, in column 2, is empty. Fill it in.")
        try:
            token = parser.parse_line("\t".join(row), parser.DEFAULT_FIELDS, parsers)
        except (ParseException, ValueError):
            problem = f"{row[0]!r:.30} is not an ID such as 3, 3-4 or 3.1. Correct it."
            raise broken(file, number, problem) from None
        yield number, token


def _conllu_fields(text: str) -> list[str]:
    if "\t" not in text:  # an editor turned the tabs into spaces
        return text.split()
    row = text.rstrip(" \t").split("\t")
    return [field.strip() or field for field in row] if " " in text else row


def _from_conllu(tokens: list[Any], spaces: list[bool]) -> Annotated:
    words, xpos, upos = ([token[name] for token in tokens] for name in ("form", "xpos", "upos"))
    return Annotated(words, spaces, {"XPOS": xpos, "UPOS": upos})


@dataclass(frozen=True)
class Marking:
    """How tokens such as word/TAG are written."""

    mark: str = "/"
    tags: int = 1  # word|POS|entity has two
    by_block: bool = False  # a line is a chunk or a token, and an empty line ends the sentence


def find_marking(opening: list[str], labels: Sequence[str]) -> Marking | None:
    """None unless most tokens have a mark between word and tag."""
    known = spellings(labels)
    lines = [text[:2000] for text in opening if not text.startswith(("# ", "*x*"))]
    tokens = [token for text in lines for token in _marked_tokens(text)]
    for mark in MARKS:
        parts = [token.rpartition(mark) for token in tokens]
        marked = [tag for word, _, tag in parts if word and tag]
        unknown_tags = len(parts) > 1 and 10 * len(marked) > 9 * len(parts)
        if unknown_tags or 2 * sum(tag_like(tag, known) for tag in marked) > len(parts):
            counts = sorted(token[1:].count(mark) for token in tokens)
            by_block = any(map(_CHUNK.fullmatch, lines)) or len(tokens) <= sum(map(bool, lines))
            parted = "\n\n" in "\n".join(map(str.strip, lines)).strip()
            return Marking(mark, max(counts[len(counts) // 10], 1), by_block and parted)
    return None


def read_marked(lines: Iterable[Line], file: Path, marking: Marking) -> Iterator[Annotated]:
    """Tokens written as word/TAG, word_TAG or word|TAG."""
    mark, count = marking.mark, marking.tags
    names = ["TAG"] if count == 1 else [str(at + 2) for at in range(count)]
    for block in blocks(lines, file, " \t=") if marking.by_block else ([line] for line in lines):
        rows = []
        for number, text in block:
            for token in [] if text.startswith(("# ", "*x*")) else _marked_tokens(text):
                rows.append(token.rsplit(mark, count))
                if len(rows[-1]) <= count or not all(rows[-1]):
                    problem = f"{token!r:.40} is not written as word{f'{mark}TAG' * count}."
                    raise broken(file, number, f"{problem} Correct it; a comment starts with '# '.")
        if rows:
            words, *tags = zip(*rows, strict=True)
            unescaped = [word.replace("\\/", "/") for word in words]
            yield Annotated(unescaped, [True] * len(rows), dict(zip(names, tags, strict=True)))


def _marked_tokens(text: str) -> list[str]:
    return [token for token in text.split() if token not in ("[", "]") and token.strip("=")]


def is_trees(sample: list[str]) -> bool:
    trees = [text for text in sample if not text.startswith("*x*")]  # the copyright notice
    return bool(trees and _OPENING.match(trees[0]) and any(map(_LEAF.search, trees[:9])))


def read_trees(lines: Iterable[Line], file: Path) -> Iterator[Annotated]:
    """The tagged words of Penn Treebank trees."""
    leaves: list[tuple[str, str]] = []
    depth = start = 0
    for number, text in lines:
        start = start if depth else number
        depth += text.count("(") - text.count(")")
        leaves += printed_leaves((word, tag) for tag, word in _LEAF.findall(text))
        if depth < 0 or len(leaves) > MAX_BLOCK_LINES:
            break
        if leaves and not depth:
            words, tags = zip(*leaves, strict=True)
            yield Annotated(list(words), [True] * len(words), {"TAG": tags})
            leaves = []
    if depth:
        raise broken(
            file, start, "the brackets of the tree that starts here do not match. Mend them."
        )


def read_docbin(file: Path) -> Iterator[Annotated]:
    with reading(file):
        _check_size(file)
        content = file.read_bytes()
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        for doc in DocBin().from_bytes(content).get_docs(Vocab()):
            for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc]:
                if len(sentence):
                    yield _from_span(sentence)
    except Exception as error:  # spaCy, NumPy and msgpack each have their own
        raise ShadowsError(
            f"{file}: not a spaCy DocBin, or a damaged one. Save it again with DocBin.to_disk."
        ) from error


def _check_size(file: Path) -> None:
    unpacker, size = zlib.decompressobj(), 0
    with file.open("rb") as stream:
        while not unpacker.eof and (block := stream.read(1 << 14)):
            size += len(unpacker.decompress(block))
            if size > MAX_UNPACKED_BYTES:
                raise ShadowsError(
                    f"{file}: unpacks to over {MAX_UNPACKED_BYTES >> 30} GB. Save it as several "
                    "smaller DocBins in one folder, and name that folder."
                )


def _from_span(tokens: Any) -> Annotated:
    entities = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type_ else t.ent_iob_ for t in tokens]
    return Annotated(
        [token.text for token in tokens],
        [bool(token.whitespace_) for token in tokens],
        {"XPOS": [t.tag_ for t in tokens], "UPOS": [t.pos_ for t in tokens], "ENTITY": entities},
    )


def read_plain(lines: Iterable[Line], tokenize: Callable[[str], Sentence]) -> Iterator[Annotated]:
    """A sentence ends with its paragraph, or with a full stop that the tokenizer set apart."""
    for paragraph in _paragraphs(lines):
        tokens, start, stopped = tokenize(paragraph), 0, False
        for end, (word, space) in enumerate(zip(tokens.words, tokens.spaces, strict=True), 1):
            stopped = bool(_STOP.fullmatch(word)) or (stopped and not word[:1].isalnum())
            last = end == len(tokens.words)
            breaks = stopped and (space or not word.isascii())
            if last or (breaks and not tokens.words[end][:1].islower()):
                yield Annotated(tokens.words[start:end], tokens.spaces[start:end])
                start, stopped = end, False
            stopped = stopped and not space


def _paragraphs(lines: Iterable[Line]) -> Iterator[str]:
    """Each line, but joined to the next where an editor has wrapped it in mid-sentence."""
    parts: list[str] = []
    for _, line in lines:
        text = " ".join(line.split())
        cut = parts and len(parts[-1]) in WRAPPED_WIDTHS and not _STOP.match(parts[-1][-1])
        wrapped = cut and text[:1].islower()
        if parts and not (wrapped and len(parts) * WRAPPED_WIDTHS.stop < MAX_LINE_CHARACTERS):
            yield " ".join(parts)
            parts = []
        if text:
            parts.append(text)
    if parts:
        yield " ".join(parts)
