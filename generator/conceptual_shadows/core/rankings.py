"""Words ranked by a score, with near-duplicates folded."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import top_indices


@dataclass(frozen=True)
class RankedWord:
    word: str
    value: float
    variants: list[str] = field(default_factory=list)  # spellings and compounds folded into it
    context: str | None = None


@dataclass(frozen=True)
class Ends:
    high: list[RankedWord]
    low: list[RankedWord]


@dataclass(frozen=True)
class Ranking:
    """Unfolded, for a download."""

    ranks: np.ndarray
    words: list[str]
    values: np.ndarray
    noun: str

    def columns(self, score: str) -> dict[str, Any]:
        return {"rank": self.ranks, self.noun: self.words, score: self.values}


def full_ranking(items: Items, scores: np.ndarray, per_end: int | None = None) -> Ranking:
    """Every word from highest to lowest, or only `per_end` from each end."""
    order = np.argsort(-scores, kind="stable")
    places = np.arange(len(order))
    if per_end:
        places = places[(places < per_end) | (places >= len(order) - per_end)]
    rows, noun = order[places], "text" if items.are_texts else "word"
    return Ranking(places + 1, [items.labels[row] for row in rows], scores[rows], noun)


def both_ends(items: Items, scores: np.ndarray, count: int = 10) -> Ends:
    count = min(count, max(1, len(scores) // 2))
    return Ends(top_words(items, scores, count), top_words(items, scores, count, -1))


def top_words(
    items: Items, scores: np.ndarray, count: int = 10, sign: int = 1, rows: np.ndarray | None = None
) -> list[RankedWord]:
    """The highest items (lowest, if `sign` is -1), of all or of these `rows`."""
    contexts = None if items.are_texts else items.columns.get("context")
    scores = scores if rows is None else scores[rows]
    ranked: list[RankedWord] = []
    for index in top_indices(sign * scores, count * 6):
        row = index if rows is None else rows[index]
        label = items.labels[row]
        if earlier := next((r for r in ranked if items.variants(r.word, label)), None):
            earlier.variants.append(label)
        elif len(ranked) == count or not np.isfinite(scores[index]):
            break
        else:
            context = contexts[row] if contexts else None
            ranked.append(RankedWord(label, float(scores[index]), context=context))
    return ranked
