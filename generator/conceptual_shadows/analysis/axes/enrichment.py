"""The WordNet class in which each axis's top words are most enriched."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy

ALPHA = 0.05


@dataclass(frozen=True)
class Evidence:
    wordnet: str  # a synset with all below it, or a category
    hits: int  # top words in that class
    of: int
    expected: float  # hits among as many random words


def surprise(hits: np.ndarray, expected: np.ndarray, drawn: int) -> np.ndarray:
    """Random words give this many hits with a chance of at most exp(-surprise) (Chernoff)."""
    hits = np.maximum(hits, expected)
    misses = drawn - hits
    return hits * np.log((hits + 1e-9) / (expected + 1e-9)) + misses * np.log(
        (misses + 1e-9) / (drawn - expected + 1e-9)
    )


def best_classes(
    top: np.ndarray, senses: np.ndarray, count: int, taxonomy: Taxonomy
) -> list[Evidence | None]:
    """For each row of `top`; None where no class beats chance, allowing for all that were tried."""
    classes = _classes_of_words(senses, count, taxonomy)
    drawn, synsets = top.shape[1], len(taxonomy.heads)
    expected = np.bincount(classes.indices, minlength=classes.shape[1]) * drawn / count
    threshold = np.log((np.count_nonzero(expected) or 1) * len(top) / ALPHA)
    found: list[Evidence | None] = []
    for rows in top:
        tried, hits = np.unique(classes[rows].indices, return_counts=True)
        scores = surprise(hits, expected[tried], drawn)
        if scores.max(initial=0) < threshold:
            found.append(None)
            continue
        best = int(tried[scores.argmax()])
        name = taxonomy.name(best) if best < synsets else taxonomy.category_names[best - synsets]
        found.append(Evidence(name, int(hits[scores.argmax()]), drawn, float(expected[best])))
    return found


def _classes_of_words(senses: np.ndarray, count: int, taxonomy: Taxonomy) -> Any:
    """A sparse matrix of words by classes: the synsets, then the categories."""
    from scipy import sparse

    def links(pairs: np.ndarray, shape: tuple[int, int]) -> Any:
        return sparse.csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape)

    synsets = len(taxonomy.heads)
    width = synsets + len(taxonomy.category_names)
    upward = links(taxonomy.hypernyms, (width, width))
    reached = links(senses, (count, width))
    categories = synsets + taxonomy.categories[senses[:, 1]].astype(np.intp)
    total = links(np.stack([senses[:, 0], categories], axis=1), (count, width))
    while reached.nnz:
        total += reached
        reached = (reached @ upward) > total  # WordNet has a cycle, so drop what is known
    return total
