"""Plain text, cut into sentences."""

import re
from collections.abc import Callable, Iterable, Iterator

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.readers.corpora.gold import Annotated
from conceptual_shadows.readers.corpora.lines import MAX_LINE_CHARACTERS, Line

WRAPPED_WIDTHS = range(55, 121)
_STOP = re.compile(r"[.!?…。！？]+")


def read(lines: Iterable[Line], tokenize: Callable[[str], Sentence]) -> Iterator[Annotated]:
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
