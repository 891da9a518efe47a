"""What is odd about an embedding: empty and repeated rows, dead dimensions, and outliers."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, row_hashes
from conceptual_shadows.core.examples import MissingWord, report_missing
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import divisor, find_outliers, median_rms, root_mean_square
from conceptual_shadows.features.texts.sample import TextCounts

CHUNK_CELLS = 1 << 20
HINTS = 5  # each searches the whole table for near spellings


@dataclass(frozen=True)
class AverageCosine:
    """The mean cosine of two different analysed words. It is a sum over the dimensions."""

    total: float
    from_outliers: float
    from_ordinary: float  # the control: what as many other dimensions add, on average
    without_outliers: float
    centred: float


@dataclass(frozen=True)
class Overview:
    name: str
    words: int  # the number analysed
    dimensions: int
    total_words: int
    source: str  # this and the next five are the items'
    candidates: int
    source_size: int
    capped: bool
    sampled: bool
    english: bool
    is_paper: bool
    aliases: int
    missing_words: list[str]
    missing: int = field(metadata=BULK)  # of the listed words
    missing_hints: list[MissingWord]
    zero_rows: int
    shared_rows: int  # words that point to the row of another word
    duplicate_rows: int  # rows with the same values as another row
    repeated_words: int
    constant_dimensions: list[int]
    rms: np.ndarray
    median_rms: float
    unit: float  # of every raw value in the report
    outliers: list[int]
    cosine: AverageCosine
    layer: int | None
    layer_rms: np.ndarray | None
    texts: TextCounts | None = None


def check_health(embeddings: Embeddings, items: Items) -> Overview:
    rows = np.arange(len(embeddings)) if embeddings.rows is None else np.unique(embeddings.rows)
    hashes = np.concatenate([row_hashes(block) for block in _chunks(embeddings.table)])[rows]
    vectors = items.vectors
    rms = root_mean_square(vectors)
    outliers = find_outliers(rms)
    return Overview(
        name=embeddings.name,
        words=len(vectors),
        dimensions=embeddings.dimensions,
        total_words=len(embeddings),
        source=items.selection.source,
        candidates=items.selection.candidates,
        source_size=items.selection.source_size,
        capped=items.selection.capped,
        sampled=items.selection.sampled,
        english=items.english,
        is_paper=bool(items.lexicon and items.lexicon.is_paper),
        aliases=len(items.aliases),
        missing_words=items.selection.missing,
        missing=len(items.selection.missing),
        missing_hints=[
            report_missing(word, embeddings) for word in items.selection.missing[:HINTS]
        ],
        zero_rows=int((hashes == 0).sum()),
        shared_rows=len(embeddings) - len(rows),
        duplicate_rows=int(np.count_nonzero(hashes)) - len(np.unique(hashes[hashes != 0])),
        repeated_words=embeddings.repeated_words,
        constant_dimensions=np.flatnonzero(np.isinf(divisor(vectors))).tolist(),
        rms=rms,
        median_rms=median_rms(rms),
        unit=items.unit,
        outliers=outliers,
        cosine=average_cosine(vectors, outliers),
        layer=embeddings.layer,
        layer_rms=embeddings.layer_rms,
    )


def average_cosine(vectors: np.ndarray, outliers: list[int]) -> AverageCosine:
    ordinary = np.ones(vectors.shape[1], np.float32)
    ordinary[outliers] = 0
    shares = _cosine_shares(vectors, 0, 1)
    return AverageCosine(
        total=float(shares.sum()),
        from_outliers=float(shares[outliers].sum()),
        from_ordinary=float(shares[ordinary > 0].mean() * len(outliers)),
        without_outliers=float(_cosine_shares(vectors, 0, ordinary).sum()),
        centred=float(_cosine_shares(vectors, vectors.mean(axis=0), 1).sum()),
    )


def _cosine_shares(
    vectors: np.ndarray, shift: np.ndarray | int, weight: np.ndarray | int
) -> np.ndarray:
    """Each dimension's part of the mean cosine over all pairs of `(vectors - shift) * weight`."""
    sums, squares = np.zeros((2, vectors.shape[1]))
    for block in _chunks(vectors):
        moved = (block - shift) * weight
        lengths = np.einsum("ij,ij->i", moved, moved)
        inverse = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        sums += np.sqrt(inverse) @ moved
        squares += inverse @ np.square(moved, out=moved)
    return (sums**2 - squares) / (len(vectors) * (len(vectors) - 1))


def _chunks(matrix: np.ndarray) -> list[np.ndarray]:
    height = max(1, CHUNK_CELLS // matrix.shape[1])
    return [matrix[start : start + height] for start in range(0, len(matrix), height)]
