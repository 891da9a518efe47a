"""The numbered lines of a text file, and blocks of them."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import open_bytes

Line = tuple[int, str]
MAX_LINE_CHARACTERS = 1_000_000
MAX_BLOCK_LINES = 100_000
_NOT_TEXT = re.compile(r"[\x00\udc80-\udcff]")


def numbered_lines(file: Path) -> Iterator[Line]:
    with open_bytes(file) as content:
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
