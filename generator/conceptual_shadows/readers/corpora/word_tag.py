"""One sentence a line, each token written as word/TAG, word_TAG or word|TAG."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from conceptual_shadows.readers.corpora.gold import Annotated, spellings, tag_like
from conceptual_shadows.readers.corpora.lines import Line, broken

MARKS = "/_|"
CHUNK_BRACKETS = ("[", "]")


def find_mark(sample: list[str], labels: Sequence[str]) -> str | None:
    """The mark between word and tag, if most tokens have one."""
    known = spellings(labels)
    tokens = [token for text in sample for token in _tokens(text[:2000])]
    for mark in MARKS:
        parts = [token.rpartition(mark) for token in tokens]
        marked = [tag for word, _, tag in parts if word and tag]
        if 2 * sum(tag_like(tag, known) for tag in marked) > len(parts):
            return mark
        if len(parts) > 1 and 10 * len(marked) > 9 * len(parts):  # tags of another kind
            return mark
    return None


def read(lines: Iterable[Line], file: Path, mark: str) -> Iterator[Annotated]:
    for number, text in lines:
        if text.startswith("# "):
            continue
        words, tags = [], []
        for token in _tokens(text):
            word, _, tag = token.rpartition(mark)
            if not (word and tag):
                problem = f"{token!r:.40} is not written as word{mark}TAG."
                raise broken(file, number, f"{problem} Correct it, or start a comment with '# '.")
            words.append(word.replace("\\/", "/"))
            tags.append(tag)
        if words:
            yield Annotated(words, [True] * len(words), {"TAG": tags})


def _tokens(text: str) -> list[str]:
    return [token for token in text.split() if token not in CHUNK_BRACKETS]
