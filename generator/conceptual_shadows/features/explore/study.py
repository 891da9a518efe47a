"""What the explorer publishes: vectors at one byte a value, a word index and views of pixels."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import Example, example_words
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.lexicon import is_alphabetical
from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.rankings import RankedWord
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import moments
from conceptual_shadows.features.explore.views import BasisViews, view_bases
from conceptual_shadows.features.overview.selection import choose_words

ANALOGY = ["king", "man", "woman"]
CHUNK_CELLS = 1 << 18
COMMONEST = 50_000
EXPLICIT, ALIAS = 1, 2  # flags; an alias shares the vector of an earlier word
EXAMPLES = ("sufficient", "garlic", "king", "queen")
NEIGHBOURS = 10
ROUNDING_SAMPLE = 500
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_GAPS = re.compile(r"[\t-\r _]+")
_PLAIN = str.maketrans("\u03c2øłđ\u2019", "\u03c3old'")


@dataclass(frozen=True)
class Quantised:
    """A row is `mean + spread * step * codes`.

    Dimensions are standardised first, so that outliers do not use up the 255 levels.
    """

    mean: np.ndarray
    spread: np.ndarray
    steps: np.ndarray
    codes: np.ndarray
    lengths: np.ndarray  # of the restored rows

    def restore(self, rows: slice) -> np.ndarray:
        return self.mean + self.spread * (self.steps[rows, None] * self.codes[rows])


def round_rows(matrix: np.ndarray, kind: type[np.integer]) -> tuple[np.ndarray, np.ndarray]:
    """Each row as one step size and whole numbers of steps."""
    steps = (np.abs(matrix).max(axis=1) / np.iinfo(kind).max).astype(np.float32)
    return steps, np.rint(matrix / np.where(steps > 0, steps, 1)[:, None]).astype(kind)


def quantise(vectors: np.ndarray, mean: np.ndarray, std: np.ndarray) -> Quantised:
    mean, spread = mean.astype(np.float32), std.astype(np.float32)
    steps, lengths = np.empty((2, len(vectors)), np.float32)
    result = Quantised(mean, spread, steps, np.empty(vectors.shape, np.int8), lengths)
    height = max(1, CHUNK_CELLS // len(mean))
    for start in range(0, len(vectors), height):
        rows = slice(start, start + height)
        standard = (vectors[rows] - mean) / np.where(spread > 0, spread, np.inf)
        steps[rows], result.codes[rows] = round_rows(standard, np.int8)
        lengths[rows] = np.linalg.norm(result.restore(rows), axis=1)
    return result


@dataclass(frozen=True)
class WordIndex:
    words: list[str]
    rows: list[int]
    flags: list[int]
    owners: list[str]  # of an alias's vector; empty for other words, and for an explicit owner


def index_words(items: Items) -> WordIndex:
    words = sorted(items.positions, key=_browser_order)
    flags = [EXPLICIT * is_explicit(word) + ALIAS * (word in items.aliases) for word in words]
    rows = [items.positions[word] for word in words]
    owners = (items.labels[items.aliases[word]] if word in items.aliases else "" for word in words)
    return WordIndex(words, rows, flags, ["" if o and is_explicit(o) else o for o in owners])


def _browser_order(word: str) -> bytes:
    """As `fold` in spelling.js has it. JavaScript compares strings by their UTF-16 units."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).upper().lower().translate(_PLAIN)
    return _GAPS.sub(" ", bare).strip(" ").encode("utf-16-be", "surrogatepass")


def with_commonest(items: Items, model: Embeddings) -> Items:
    """WordNet lacks "she", "cats" and "Obama". A user's own list of words stays as it is."""
    unordered = len(model) > COMMONEST and is_alphabetical(model.words)
    if items.selection.source == "wordnet" and not unordered:
        common = model.words[:COMMONEST]
        wanted = [*items.positions, *common, *filter(model.__contains__, map(str.lower, common))]
        items = replace(choose_words(model, set, wanted, len(wanted)), lexicon=items.lexicon)
    labels, aliases = list(items.labels), dict(items.aliases)
    for row, word in enumerate(labels):  # as in `Space.nearest`: "queen" names the row, not "Queen"
        if aliases.get(word.lower()) == row:
            labels[row], aliases[word] = word.lower(), aliases.pop(word.lower())
    return replace(items, labels=labels, aliases=aliases)


@dataclass(frozen=True)
class Explorer:
    words: int  # whose vectors are published
    unanalysed: int  # of those
    whole_model: bool  # whether every word of the model can be looked up
    analogy: list[str] | None  # to try as first - second + third
    bases: dict[str, BasisViews]
    examples: list[Example]
    nearest: list[RankedWord]  # to the first example, so that the page opens with no search
    rounding: dict[str, float]  # root mean square error of a published value, by basis
    index: WordIndex = field(metadata=BULK)
    vectors: Quantised = field(metadata=BULK)


def explore(
    items: Items,
    model: Embeddings,
    bases: Mapping[str, Basis],
    ties: Mapping[str, np.ndarray],
    max_words: int,
) -> Explorer:
    summary, covered = moments(items.vectors), with_commonest(items, model).first(max_words)
    vectors = quantise(covered.vectors, summary.mean, np.nan_to_num(summary.divisor, posinf=0))
    sample = slice(None, None, max(1, len(covered) // ROUNDING_SAMPLE))
    errors = vectors.restore(sample) - covered.vectors[sample]
    rounding = {
        name: float(np.sqrt(np.mean(basis.encode_difference(errors) ** 2)))
        for name, basis in bases.items()
    }
    rows = covered.rows(example_words(covered, EXAMPLES) or covered.labels[:1])
    analysed = {covered.positions.get(word) for word in items.labels} - {None}
    opening = covered.labels[rows[0]].lower()
    cases = [row for row, word in enumerate(covered.labels) if word.lower() == opening]
    nearest = nearest_rows(vectors, int(rows[0]), cases)
    return Explorer(
        words=len(covered),
        unanalysed=len(covered) - len(analysed),
        whole_model=len(covered.positions) == len(model),
        analogy=ANALOGY if all(word in covered.positions for word in ANALOGY) else None,
        bases=view_bases(items, bases, ties, summary),
        examples=[Example(covered.labels[row], covered.vectors[row]) for row in rows],
        nearest=[RankedWord(covered.labels[row], cosine) for row, cosine in nearest.items()],
        rounding=rounding,
        index=index_words(covered),
        vectors=vectors,
    )


def nearest_rows(vectors: Quantised, row: int, left_out: Sequence[int] = ()) -> dict[int, float]:
    """Among the rounded vectors, so that the list stays the same once the browser takes over."""
    query = vectors.restore(slice(row, row + 1))[0] / vectors.lengths[row]
    dots = np.einsum("ij,j->i", vectors.codes, query * vectors.spread)
    cosines = (query @ vectors.mean + vectors.steps * dots) / vectors.lengths
    own = {row, *left_out}
    best = [other for other in top_indices(cosines, NEIGHBOURS + len(own)) if other not in own]
    return {int(other): float(cosines[other]) for other in best[:NEIGHBOURS]}
