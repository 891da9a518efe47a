"""The Brown corpus (Francis and Kučera), read from NLTK's files without NLTK's slow readers."""

from collections.abc import Iterator
from pathlib import Path

from conceptual_shadows.errors import ShadowsError

PAPER_CHARACTERS = 1_000_000


def read_brown(folder: Path, characters: int = PAPER_CHARACTERS) -> Iterator[str]:
    """The whole sentences among the first characters, with a space between any two words."""
    files = sorted(folder.glob("c[a-r][0-9][0-9]"))
    if not files:
        raise ShadowsError(f"{folder}: the Brown corpus's files are missing. Delete this folder.")
    for file in files:
        for line in file.read_text(encoding="latin-1").splitlines():
            if text := " ".join(token.rpartition("/")[0] for token in line.split()):
                if len(text) > characters:
                    return
                characters -= len(text) + 1
                yield text
