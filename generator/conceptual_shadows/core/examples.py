"""Choosing the words that pages use as examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, near_spellings
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import unit_rows

STAND_IN_POOL = 3000


@dataclass(frozen=True)
class Example:
    word: str
    vector: np.ndarray
    shares_with: str | None = None  # the earlier word whose vector this is


@dataclass(frozen=True)
class MissingWord:
    word: str
    suggestion: str  # a sentence that names near spellings, or nothing


@dataclass(frozen=True)
class Examples:
    found: list[Example]
    missing: list[MissingWord]


def report_missing(word: str, embeddings: Embeddings) -> MissingWord:
    return MissingWord(word, near_spellings(word, embeddings.words))


def choose_examples(
    embeddings: Embeddings,
    items: Items,
    asked: Sequence[str] | None,
    defaults: Sequence[str],
) -> Examples:
    """The words asked for, with missing ones reported; else the defaults, with stand-ins."""
    found = {w: embeddings.find(w) for w in asked or ()}
    missing = [report_missing(w, embeddings) for w in found if found[w] is None]
    places = list(dict.fromkeys(at for at in found.values() if at is not None))
    if places:
        words, vectors = [embeddings.words[at] for at in places], embeddings.take(places)
    else:
        words = example_words(items, defaults)
        vectors = items.vectors[items.rows(words)]
    owners = (embeddings.shares_with(word) if word in embeddings else None for word in words)
    return Examples(list(map(Example, words, vectors, owners)), missing)


def example_words(items: Items, defaults: Sequence[str]) -> list[str]:
    """The defaults that are analysed words, topped up with common words that are far apart."""
    by_row: dict[int, str] = {}
    usable = items.english or items.selection.source == "list" or len(items) < 200
    for word in defaults if usable else ():
        if (row := items.find(word)) is not None:
            by_row.setdefault(row, word)
    if len(by_row) < len(defaults):
        pool = _plain_rows(items)
        units = (
            unit_rows(items.vectors[pool] - items.vectors[pool].mean(axis=0))
            if pool
            else np.zeros((0, 0))
        )
        closeness = np.where(np.isin(pool, list(by_row)), np.inf, -1.0)
        for _ in range(min(len(defaults) - len(by_row), int(np.isfinite(closeness).sum()))):
            farthest = int(closeness.argmin())
            by_row[pool[farthest]] = items.labels[pool[farthest]]
            closeness = np.maximum(closeness, units @ units[farthest])
            closeness[farthest] = np.inf
    return list(by_row.values())


def short_rows(items: Items, rows: Sequence[int]) -> list[int]:
    """The shorter half of these texts, and of those the ones that are fit to show."""
    short = sorted(rows, key=lambda row: abs(len(items.labels[row]) - 35))[: len(rows) // 2 + 4]
    return [row for row in short if not is_explicit(items.labels[row])] or short


def _plain_rows(items: Items) -> list[int]:
    """Early, so usually frequent, words that are fit to show; or texts from all over the table."""
    if items.are_texts:
        return short_rows(items, range(0, len(items), len(items) // 500 + 1))
    first = items.labels[:STAND_IN_POOL]
    showable = [row for row, word in enumerate(first) if not is_explicit(word)]
    plain = [row for row in showable if first[row].isalpha() and 4 <= len(first[row]) <= 11]
    return plain if len(plain) >= 20 else showable
