"""Choosing, of a corpus's columns of tags, the one that suits the tagger."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from conceptual_shadows.core.head import known_tags
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError

SAMPLED_SENTENCES = 300
NO_TAG = ("", "_")
# The Penn Treebank's own files write brackets, and some corpora quotes, in both ways.
SPELLINGS = {"(": "-LRB-", ")": "-RRB-", "-lrb-": "(", "-rrb-": ")", '"': "''"}
_TAG_LIKE = re.compile(r"[A-Z][A-Z\d$|+*(.,=:_-]*|-[A-Z]+-|[BIES]-\w+|[^\w\s]{1,2}")


@dataclass(frozen=True)
class Annotated:
    words: list[str]
    spaces: list[bool]
    columns: dict[str, Sequence[str]] = field(default_factory=dict)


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
        if wanted.upper() not in counts:
            raise ShadowsError(
                f"{file}: has no tags in a column {wanted!r}. Its columns of tags: "
                f"{', '.join(counts) or 'none'}. Correct or remove the setting `column`."
            )
        return wanted.upper()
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
    return best
