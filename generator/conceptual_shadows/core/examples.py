"""Choosing the words that pages use as examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, near_spellings
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import unit_rows

STAND_IN_POOL = 4000
FEWEST_SIFTED = 400
APART = 0.1  # a cosine
CIRCLE = 10  # nearest words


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
    """The defaults that are analysed words, topped up with telling words that are far apart."""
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
            farthest = int(np.maximum(closeness, APART).argmin())  # of those apart, the first
            by_row[pool[farthest]] = items.labels[pool[farthest]]
            closeness = np.maximum(closeness, units @ units[farthest])
            closeness[farthest] = np.inf
    return list(by_row.values())


def short_rows(items: Items, rows: Sequence[int]) -> list[int]:
    """The shorter half of these texts, and of those the ones that are fit to show."""
    short = sorted(rows, key=lambda row: abs(len(items.labels[row]) - 35))[: len(rows) // 2 + 4]
    return [row for row in short if not is_explicit(items.labels[row])] or short


def _plain_rows(items: Items) -> list[int]:
    """Common words that have a subject and are fit to show; or texts from all over the table."""
    if items.are_texts:
        return short_rows(items, range(0, len(items), len(items) // 500 + 1))
    first = items.labels[:STAND_IN_POOL]
    explicit = np.array(list(map(is_explicit, first)))
    plain = np.flatnonzero([word.isalpha() and 4 <= len(word) <= 11 for word in first] | explicit)
    if len(plain) >= FEWEST_SIFTED:
        plain = plain[_telling(items.vectors[plain], explicit[plain])]
    showable = plain[~explicit[plain]]
    return (showable if len(showable) >= 20 else np.flatnonzero(~explicit)).tolist()


def _telling(vectors: np.ndarray, explicit: np.ndarray) -> np.ndarray:
    """The eighth of these rows that have a subject, in any language; the most telling first.

    Such a word has close neighbours, but not among the very commonest words, which are grammar.
    One with an explicit neighbour is passed over, as our list knows few words of other languages.
    """
    units = unit_rows(vectors)
    units = unit_rows(units - units.mean(axis=0))
    cosines = units @ units.T
    np.fill_diagonal(cosines, -1)
    nearest = np.sort(cosines, axis=1)
    grammar = np.sort(cosines[:, : len(units) // 10], axis=1)[:, -CIRCLE // 2 :]
    scores = nearest[:, -CIRCLE:].mean(axis=1) - grammar.mean(axis=1)
    scores[cosines[:, explicit].max(axis=1, initial=-1) >= nearest[:, -3 * CIRCLE]] = -np.inf
    return np.argsort(-scores, kind="stable")[: len(units) // 8]
