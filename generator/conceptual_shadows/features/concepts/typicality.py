"""A concept's most and least typical members, and the other words that look like it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import top_indices, unit_rows
from conceptual_shadows.core.rankings import RankedWord, top_words
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import rank_scores
from conceptual_shadows.features.concepts.membership import Membership

SHOWN = 10
SAVED = 250  # of each list, for download
BATCH = 64


@dataclass(frozen=True)
class Typicality:
    """By the cosine between the concept's direction and a word less the average word."""

    most: list[RankedWord]
    least: list[RankedWord]
    lookalikes: list[RankedWord]
    rival_most: list[RankedWord]  # for a contrast: the most typical of the other side
    opposites: list[RankedWord]  # and the other words that look like those
    longer_lists: dict[str, Any] | None = field(metadata=BULK)


def rank_words(
    pool: Items,
    concepts: Sequence[Membership],
    shadows: Sequence[np.ndarray],
    mean: np.ndarray,
) -> Iterator[Typicality]:
    """`shadows` are in raw dimensions."""
    centred = pool.vectors - mean
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred)).clip(1e-30)
    directions = [
        shadow if c.ratings is None else rank_scores(c.ratings) @ centred[c.rows]
        for c, shadow in zip(concepts, shadows, strict=True)
    ]
    for start in range(0, len(concepts), BATCH):
        batch = unit_rows(np.array(directions[start : start + BATCH])).astype(np.float32)
        for concept, cosines in zip(concepts[start:], batch @ centred.T / lengths, strict=False):
            yield _ranked(pool, concept, cosines)


def _ranked(pool: Items, concept: Membership, cosines: np.ndarray) -> Typicality:
    def listed(rows: np.ndarray, count: int, sign: int = 1) -> list[RankedWord]:
        return top_words(replace(pool, columns={}), cosines, count, sign, rows)

    members = concept.rows[np.argsort(-cosines[concept.rows], kind="stable")]
    rivals = members[:0] if concept.rivals is None else concept.rivals
    others = np.delete(np.arange(len(cosines)), np.concatenate([members, rivals]))
    alike = others[top_indices(cosines[others], SAVED)]
    unlike = others[top_indices(-cosines[others], SAVED * bool(len(rivals)))]
    half = min(SAVED, (len(members) + 1) // 2)
    upper, lower = members[:half], members[half:][-SAVED:]
    saved = np.concatenate([upper, lower, alike, unlike[::-1]])
    return Typicality(
        most=listed(upper, SHOWN),
        least=listed(lower, SHOWN, -1),
        lookalikes=listed(alike, SHOWN),
        rival_most=listed(rivals, SHOWN, -1),
        opposites=listed(unlike, SHOWN, -1),
        longer_lists={
            "word": [pool.labels[row] for row in saved],
            "cosine": cosines[saved],
            "member": np.arange(len(saved)) < len(upper) + len(lower),
        },
    )
