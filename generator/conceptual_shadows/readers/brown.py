"""The Brown corpus (Francis and Kučera), read from NLTK's files without NLTK's slow readers."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError

PAPER_CHARACTERS = 1_000_000
_OPENING = ("``", "(", "[")
_CLOSING = ("''", ")", "]", ".", ",", ";", ":", "?", "!")


def read_brown(folder: Path, characters: int | None = PAPER_CHARACTERS) -> Iterator[str]:
    """The whole sentences among the first characters, with a space between any two words."""
    files = sorted(folder.glob("c[a-r][0-9][0-9]"))
    if not files:
        raise ShadowsError(f"{folder}: the Brown corpus's files are missing. Delete this folder.")
    room = math.inf if characters is None else characters
    for file in files:
        for line in file.read_text(encoding="latin-1").splitlines():
            if text := " ".join(token.rpartition("/")[0] for token in line.split()):
                if len(text) > room:
                    return
                room -= len(text) + 1
                yield text


def as_printed(text: str) -> Sentence:
    """A sentence with ordinary quotes and spacing, and without the marks that Brown doubles."""
    tokens = text.split()
    tokens = [b for a, b in pairwise(["", *tokens]) if a != b or b not in _CLOSING]
    spaces = [a not in _OPENING and b not in _CLOSING for a, b in pairwise([*tokens, "."])]
    return Sentence(['"' if token in ("``", "''") else token for token in tokens], spaces)
