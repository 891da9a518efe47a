"""How alike two embeddings are, where they differ, and which is better."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.rankings import Ends, both_ends
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import Spectrum, find_outliers, median_rms
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.compare.directions import Direction, leading_directions, targets_of
from conceptual_shadows.features.compare.matching import Side, in_common, relabelled
from conceptual_shadows.features.compare.yardsticks import (
    Difference,
    Exam,
    Knowledge,
    Marks,
    kept_neighbours,
    set_exam,
)
from conceptual_shadows.features.overview.selection import MAX_CELLS
from conceptual_shadows.features.texts.keywords import Keywords

FEWEST_SHARED = 20
SAME_OVERLAP, SAME_CKA = 0.99, 0.9999
ROUNDING = 1e-4  # of a distance moved
SHOWN = 10
CHARTED_DIRECTIONS = 10
PENALTIES = 10.0 ** np.arange(-4, 4.1, 0.5)  # of the mean variance
BLOCK_ROWS = 2048
KEYWORD_TEXTS = 300


@dataclass(frozen=True)
class Outlier:
    dimension: int
    size: float  # root mean square, over the median dimension's
    ends: Ends | None


@dataclass(frozen=True)
class SharedShadow:
    label: str
    own: np.ndarray
    from_other: np.ndarray  # what the other embedding predicts, never having seen this item


@dataclass(frozen=True)
class AtlasView:
    """One embedding, measured on the shared items."""

    name: str
    dimensions: int
    total: int
    only_here: int | None  # unknown where texts were sampled
    only_here_examples: list[str]
    variance_shares: np.ndarray
    directions: list[Direction]
    outlier_count: int
    outliers: list[Outlier]
    axis_names: list[str | None]
    reproduced: np.ndarray  # each axis's held-out R², as predicted from the other embedding
    median_reproduced: float
    shuffled_reproduced: float
    shadows: list[SharedShadow]
    axes: AxesStudy = field(metadata=BULK)

    def axes_by_loss(self) -> list[int]:
        """The most lost of all; then the others, but only named ones if there are any."""
        order = np.argsort(self.reproduced, kind="stable").tolist()
        return order[:1] + ([axis for axis in order[1:] if self.axis_names[axis]] or order[1:])


@dataclass(frozen=True)
class Move:
    label: str
    distance: float
    overlap: float
    before: list[str]
    after: list[str]
    context: str | None


@dataclass(frozen=True)
class Movements:
    """Of every shared item."""

    labels: list[str]
    distance: np.ndarray  # 0 if its neighbours stayed, 1 if they are now as far as any item
    overlap: np.ndarray
    before: np.ndarray  # the rows of its neighbours
    after: np.ndarray

    @property
    def order(self) -> np.ndarray:
        return np.argsort(-self.distance, kind="stable")


@dataclass(frozen=True)
class EmbeddingComparison:
    kind: str  # "word" or "text"
    in_both: int | None
    shared: int  # of those, the ones compared
    same: bool  # but for rotation, scale and order
    overlap: float
    shuffled_overlap: float
    cka: float
    shuffled_cka: float
    first: AtlasView = field(repr=False)
    second: AtlasView = field(repr=False)
    scores: list[Difference] = field(repr=False)
    most_moved: list[Move] = field(repr=False)
    movements: Movements | None = field(repr=False, metadata=BULK)

    @property
    def dominated(self) -> AtlasView | None:
        """The one whose first direction holds a tenth of its variance, and twice the other's."""
        small, large = sorted((self.first, self.second), key=lambda view: view.variance_shares[0])
        return large if large.variance_shares[0] >= max(0.1, 2 * small.variance_shares[0]) else None

    @property
    def moved(self) -> list[str]:
        """All whose neighbours changed, most first."""
        if (found := self.movements) is None:
            return []
        return [found.labels[row] for row in found.order if found.distance[row]]


def shared_exam(sides: list[Side], known: Knowledge, seed: int) -> Exam:
    first, second = analysed = [side.items for side in sides]
    capped = [len(items) for items in analysed if items.selection.capped]
    limit = MAX_CELLS // max(first.dimensions, second.dimensions)
    pools = in_common(sides, min(limit, max(capped, default=len(first) + len(second))))
    if len(pools[0]) < FEWEST_SHARED:
        like = [", ".join(repr(label[:30]) for label in items.labels[:3]) for items in analysed]
        raise ShadowsError(
            f"{first.name} and {second.name} have too few shared items to compare: "
            f"{len(pools[0])} with distinct vectors, and at least {FEWEST_SHARED} are needed. "
            f"Items are matched by their exact labels, such as {like[0]} in the first and "
            f"{like[1]} in the second. Give both the same words or texts."
        )
    return set_exam(pools, sides, known, seed)


def compare(
    sides: list[Side],
    exam: Exam,
    atlases: list[tuple[Basis, AxesStudy]],
    keywords: Keywords | None,
    seed: int,
) -> EmbeddingComparison:
    marks = [exam.sit(pool.vectors) for pool in exam.pools]
    pools = [relabelled(p, p.labels[: exam.size], p.vectors[: exam.size]) for p in exam.pools]
    spectra = [Spectrum(pool.vectors) for pool in pools]
    shuffle = np.random.default_rng(seed).permutation(exam.size)
    crossed, mismatched = (
        _covariance(spectra[0], spectra[1], rows) for rows in (np.arange(exam.size), shuffle)
    )
    size = np.prod([np.linalg.norm(s.moments.covariance.astype(float)) for s in spectra])
    cka, shuffled_cka = (float(np.square(matrix).sum() / size) for matrix in (crossed, mismatched))
    moves = _movements(pools[0].labels, *marks)
    most = [row for row in moves.order[: 5 * SHOWN] if moves.distance[row]][:SHOWN]
    usual = [pools[0].positions.get(reading.word) for reading in atlases[0][1].words]
    drawn = [*[row for row in usual if row is not None][:2], *moves.order[: 5 * SHOWN]]
    drawn = [row for row in dict.fromkeys(drawn) if not is_explicit(moves.labels[row])][:4]
    targets = targets_of(pools[0])
    sampled = any(side.items.are_texts and side.items.selection.capped for side in sides)
    # Samples of texts differ in size with the width, which says nothing of what either lacks.
    both = [side.labels for side in sides]
    lacking = [[] if sampled else [w for w in both[n] if w not in both[1 - n]] for n in (0, 1)]

    def top_keywords(scores: np.ndarray) -> list[str]:
        if keywords is None:
            return []
        top = top_indices(scores, min(KEYWORD_TEXTS, exam.size // 4))
        rows = sides[0].items.rows(pools[0].labels[row] for row in top)
        return keywords.spelt(keywords.of(rows, 6)) if len(rows) else []

    views = []
    for n, (pool, spectrum, (basis, axes)) in enumerate(zip(pools, spectra, atlases, strict=True)):
        values, rms = basis.encode(pool.vectors), spectrum.moments.rms
        predicted, of_shuffled = _predictions(pools[1 - n].vectors, [values, values[shuffle]], seed)
        reproduced, outliers = _explained(values, predicted), find_outliers(rms)
        views.append(
            AtlasView(
                name=pool.name,
                dimensions=pool.dimensions,
                total=sides[n].items.selection.candidates if sampled else len(both[n]),
                only_here=None if sampled else len(lacking[n]),
                only_here_examples=lacking[n][:SHOWN],
                variance_shares=spectrum.variances[:CHARTED_DIRECTIONS] / spectrum.variances.sum(),
                directions=leading_directions(
                    pool,
                    spectrum,
                    spectra[1 - n],
                    crossed.T if n else crossed,
                    targets,
                    top_keywords,
                ),
                outlier_count=len(outliers),
                outliers=[
                    Outlier(d, rms[d] / median_rms(rms), both_ends(pool, pool.vectors[:, d], 5))
                    for d in outliers[:5]
                ],
                axis_names=basis.names,
                reproduced=reproduced,
                median_reproduced=float(np.median(reproduced)),
                shuffled_reproduced=float(np.median(_explained(values[shuffle], of_shuffled))),
                shadows=[
                    SharedShadow(pool.labels[r], values[r].copy(), predicted[r].copy())
                    for r in drawn
                ],
                axes=axes,
            )
        )
    overlap = float(moves.overlap.mean())
    contexts = None if pools[0].are_texts else pools[0].columns.get("context")
    renumbered = np.argsort(shuffle)[moves.after[shuffle]]
    return EmbeddingComparison(
        kind="text" if pools[0].are_texts else "word",
        in_both=None if sampled else len(both[0]) - len(lacking[0]),
        shared=exam.size,
        same=cka >= SAME_CKA and (overlap >= SAME_OVERLAP or not most),
        overlap=overlap,
        shuffled_overlap=float(kept_neighbours(moves.before, renumbered).mean()),
        cka=cka,
        shuffled_cka=shuffled_cka,
        first=views[0],
        second=views[1],
        scores=exam.differences(marks[0], marks[1]),
        most_moved=[
            Move(
                moves.labels[row],
                float(moves.distance[row]),
                float(moves.overlap[row]),
                [moves.labels[near] for near in moves.before[row]],
                [moves.labels[near] for near in moves.after[row]],
                contexts[row] if contexts else None,
            )
            for row in most
        ],
        movements=moves,
    )


def _covariance(first: Spectrum, second: Spectrum, rows: np.ndarray) -> np.ndarray:
    """Of the first's dimensions with the second's, whose rows are taken in this order."""
    means = [spectrum.moments.mean.astype(np.float32) for spectrum in (first, second)]
    total = np.zeros([len(mean) for mean in means])
    for start in range(0, len(rows), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        total += (first.vectors[block] - means[0]).T @ (second.vectors[rows[block]] - means[1])
    return total / len(rows)


def _movements(labels: list[str], first: Marks, second: Marks) -> Movements:
    """Overlap ties at zero, and cannot tell a reshuffle inside a tight cluster from a real move.

    So in each embedding, ask how far the other's neighbours lie beyond its own.
    """
    size, distance = len(labels), np.zeros(len(labels))
    for own, other in ((first, second), (second, first)):
        units = own.units[:size]
        here, there = (
            np.mean([np.einsum("ij,ij->i", units, units[rows]) for rows in m.near[:size].T], axis=0)
            for m in (own, other)
        )
        anywhere = (units @ units.sum(axis=0, dtype=float).astype(np.float32) - 1) / (size - 1)
        distance += (here - there) / np.maximum(here - anywhere, ROUNDING) / 2
    near = [marks.near[:size].astype(np.int32) for marks in (first, second)]
    return Movements(labels, distance * (distance > ROUNDING), kept_neighbours(*near), *near)


def _predictions(source: np.ndarray, targets: list[np.ndarray], seed: int) -> list[np.ndarray]:
    """By ridge regression, each half of the rows from the other half.

    Generalised cross-validation inside that other half chooses one penalty for all targets.
    """
    halves = np.array_split(np.random.default_rng([seed, 2]).permutation(len(source)), 2)
    predicted = [np.empty_like(target) for target in targets]
    for train, test in (halves, halves[::-1]):
        spectrum = Spectrum(source[train])
        mean, variances = spectrum.moments.mean.astype(np.float32), spectrum.variances
        centred, unseen, turn = spectrum.vectors - mean, source[test] - mean, spectrum.directions
        inverse = None
        for target, result in zip(targets, predicted, strict=True):
            crossed = (
                turn.T @ (centred.T @ (target[train] - target[train].mean(axis=0))) / len(train)
            )
            if inverse is None:
                options = 1 / (variances + PENALTIES[:, None] * (variances.mean() or 1))
                gained = (options * (2 - options * variances)) @ np.square(crossed).sum(axis=1)
                left = np.maximum(target[train].var(axis=0, dtype=float).sum() - gained, 0)
                free = np.maximum(len(train) - 1 - options @ variances, 0)
                # With no rows to spare, the fit is perfect whatever the truth.
                inverse = options[np.where(free > 2, left / (free**2 + 1e-9), np.inf).argmin()]
            weights = (turn @ (inverse[:, None] * crossed)).astype(np.float32)
            result[test] = unseen @ weights + target[train].mean(axis=0)
    return predicted


def _explained(values: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return 1 - np.square(values - predicted).mean(axis=0) / np.maximum(values.var(axis=0), 1e-12)
