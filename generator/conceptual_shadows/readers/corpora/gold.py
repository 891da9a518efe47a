"""What all corpora share: numbered lines, sentences with columns of tags, and the gold column."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from conceptual_shadows.core.head import known_tags
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import open_bytes
from conceptual_shadows.readers.roles import Column, Role, choose

Line = tuple[int, str]
MAX_LINE_CHARACTERS = 1_000_000
MAX_BLOCK_LINES = 100_000
_NOT_TEXT = re.compile(r"[\x00\udc80-\udcff]")
SAMPLED_SENTENCES = 300
NO_TAG = ("", "_")
# The Penn Treebank's own files write brackets, and some corpora quotes, in both ways.
SPELLINGS = {"(": "-LRB-", ")": "-RRB-", "-lrb-": "(", "-rrb-": ")", '"': "''"}
_TAG_LIKE = re.compile(r"[A-Z][A-Z\d$|+*(.,=:_-]*|-[A-Z]+-|[BIES]-\w+|[^\w\s]{1,2}")
GOLD = Role("gold tags", "column = {} under [errors]", ["gold.*", "xpos|pos|tags?|postag"], bool)


@dataclass(frozen=True)
class Annotated:
    words: list[str]
    spaces: list[bool]
    columns: dict[str, Sequence[str]] = field(default_factory=dict)


def numbered_lines(file: Path) -> Iterator[Line]:
    with open_bytes(file) as content:
        if content.read(4) == b"PAR1":
            raise ShadowsError(f"{file}: Parquet is not read as a corpus. Save it as TSV.")
        content.seek(0)
        stream = io.TextIOWrapper(content, "utf-8", "surrogateescape")
        for number, text in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS), ""), 1):
            if _NOT_TEXT.search(text):
                raise broken(file, number, "not UTF-8 text. Save the file as UTF-8.")
            if len(text) == MAX_LINE_CHARACTERS:
                cause = f"has {MAX_LINE_CHARACTERS:,} characters or more. Break it into lines."
                raise broken(file, number, cause)
            text = text.rstrip("\n\x1a").lstrip("\ufeff")  # joined files keep their marks
            yield number, unicodedata.normalize("NFC", text)


def blocks(lines: Iterable[Line], file: Path, filler: str = " \t") -> Iterator[list[Line]]:
    """Runs of lines between empty ones. A line of nothing but `filler` is empty."""
    block: list[Line] = []
    for number, text in lines:
        if text.strip(filler):
            block.append((number, text))
            if len(block) > MAX_BLOCK_LINES:
                cause = f"a sentence of over {MAX_BLOCK_LINES:,} lines starts here."
                raise broken(file, block[0][0], f"{cause} Put an empty line after each sentence.")
        elif block:
            yield block
            block = []
    if block:
        yield block


def broken(file: Path, number: int, problem: str) -> ShadowsError:
    return ShadowsError(f"{file}, line {number}: {problem}")


def spellings(labels: Sequence[str]) -> dict[str, str]:
    """The tagger's tags, by each way in which a file may write them."""
    tags = known_tags(labels)
    others = {written: tag for written, tag in SPELLINGS.items() if tag in tags}
    return others | {tag.lower(): tag for tag in tags} | {tag: tag for tag in tags}


def tag_like(text: str, known: dict[str, str]) -> bool:
    return text.lower() in known or bool(_TAG_LIKE.fullmatch(text))


def with_gold_tags(
    sentences: Iterator[Annotated], file: Path, labels: Sequence[str], column: str | None
) -> Iterator[Sentence]:
    known = spellings(labels)
    opening = list(islice(sentences, SAMPLED_SENTENCES))
    chosen = _choose(opening, file, known, column) if opening else None
    for sentence in chain(opening, sentences):
        tags = [
            None if tag in NO_TAG else known.get(tag) or known.get(tag.lower(), tag)
            for tag in sentence.columns.get(chosen or "", ())
        ]
        yield Sentence(sentence.words, sentence.spaces, tags if any(tags) else None)


def _choose(
    opening: list[Annotated], file: Path, known: dict[str, str], wanted: str | None
) -> str | None:
    counts: dict[str, Counter[str]] = {}
    for sentence in opening:
        for name, tags in sentence.columns.items():
            counts.setdefault(name, Counter()).update(tag for tag in tags if tag not in NO_TAG)
    counts = {name: tags for name, tags in counts.items() if tags}
    if wanted:
        if str(wanted).upper() not in counts:
            raise ShadowsError(
                f"{file}: has no tags in a column {wanted!r}. Its columns of tags: "
                f"{', '.join(counts) or 'none'}. Correct or remove the setting `column`."
            )
        return str(wanted).upper()
    if not counts:
        return None
    suited = {
        name: sum(count for tag, count in tags.items() if tag.lower() in known)
        for name, tags in counts.items()
    }
    best = max(suited, key=suited.__getitem__)
    if 2 * suited[best] < counts[best].total():
        found = "; ".join(
            ", ".join(f"{tag!r:.20}" for tag, _ in tags.most_common(4)) for tags in counts.values()
        )
        raise ShadowsError(
            f"{file}: its tags ({found:.300}) are not the tagger's, which are "
            f"{', '.join(list(dict.fromkeys(known.values()))[:60])}. Use a tagger or a "
            "component with the same tags as the corpus."
        )
    rivals = {  # those that suit about as well, each different column once
        tuple(tag for s in opening for tag in s.columns.get(name, ())): name
        for name in reversed(counts)
        if suited[name] >= 0.9 * suited[best]
    }
    columns = [Column(0, name, tags) for tags, name in rivals.items()]
    return choose(file, columns[::-1], GOLD).name
