"""A sentence as a corpus gives it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sentence:
    words: list[str]
    spaces: list[bool]  # whether a space follows each word
    tags: list[str | None] | None = None  # gold tags, where the corpus has them

    @property
    def text(self) -> str:
        pairs = zip(self.words, self.spaces, strict=True)
        return "".join(word + " " * space for word, space in pairs).rstrip()
