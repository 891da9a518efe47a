"""Tags as users name them: one of a head's labels, or the part of speech that several share.

A morphologizer's labels are composite, such as `Case=Acc|Number=Sing|POS=NOUN`.
"""

from collections.abc import Sequence

import numpy as np

from conceptual_shadows.errors import ShadowsError, did_you_mean

LISTED_TAGS = 100


def part_of_speech(label: str) -> str:
    """NOUN for a composite label that holds POS=NOUN. Any other label is its own."""
    return next((part[4:] for part in label.split("|") if part.startswith("POS=")), label)


def known_tags(labels: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*map(part_of_speech, labels), *labels]))


def labels_with(tag: str, labels: Sequence[str]) -> np.ndarray:
    """Whether each label counts as this tag."""
    return np.array([tag in (label, part_of_speech(label)) for label in labels])


def find_tag(typed: str, labels: Sequence[str]) -> str:
    """The tag that a user means, in any letter case."""
    tags, typed = known_tags(labels), typed.strip()
    if typed in tags:
        return typed
    if len(same := [tag for tag in tags if tag.casefold() == typed.casefold()]) == 1:
        return same[0]
    short = sorted(set(map(part_of_speech, labels)))
    more = f" and {len(short) - LISTED_TAGS:,} more" if len(short) > LISTED_TAGS else ""
    if len(tags) > len(labels):
        more += f", or a whole label such as {max(labels, key=len)}"
    raise ShadowsError(
        f"The tagger has no tag {typed!r}.{did_you_mean(typed, tags, 2)} "
        f"Its tags are: {' '.join(short[:LISTED_TAGS])}{more}"
    )
