"""Fitting axes: find independent components (Yamagiwa et al. 2023), and turn the vectors to them.

The components' own values are whitened, which magnifies weak directions and changes every cosine.
So the axes are the orthogonal directions nearest to the components.

The search is FastICA (Hyvärinen 1999), with a contrast made for topics. scikit-learn's loop takes
that too, but its inverse square root overflows in float32 as soon as one direction is Gaussian.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from conceptual_shadows.core.arranging import arrange, leading_factor
from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.layout import Layout, from_places
from conceptual_shadows.core.neighbours import top_of_columns, unit_rows
from conceptual_shadows.core.statistics import (
    ROUNDING,
    as_matrix,
    colour_scale,
    divisor,
    moments,
    root_mean_square,
)
from conceptual_shadows.core.units import rescaled
from conceptual_shadows.errors import ShadowsError

TOP_WORDS = 100
SCALE_QUANTILE = 0.9  # of the top words' values
TOPIC_BONUS = 0.2  # added to the cosine of two axes of one topic
WIDEST_KEPT_WHOLE = 1024
AXES_OF_WIDER = 512
SMALLEST_VARIANCE = 1e-9  # of standardised dimensions; anything less drowns in float32's rounding
DOMINANT_SHARE, DOMINANT_RATIO = 0.1, 10  # of the remaining variance; times the median variance
LIKE_SIZE = 2  # dominant directions within this ratio have no order, and are turned together
CLEAR_FALL = 1.4  # from one principal direction's standard deviation to the next
COVARIANCE_ROWS = 4096
# A few rare-word axes never settle, long after the rest have. So large inputs stop after a fixed
# number of rounds, and small ones go on while that is cheap.
FEWEST_ROUNDS, MOST_ROUNDS, ROUNDS_BUDGET = 9, 200, 1e10
CLUSTERED_ROUNDS = 5  # groups of texts are found early
GROUP_SHARES = 3  # times an even share of the items stand for an axis
TOLERANCE = 1e-5
CHUNK_ROWS = 2048


@dataclass(frozen=True)
class Fit:
    mean: np.ndarray
    rotation: np.ndarray  # axes x dimensions, orthonormal
    spread: np.ndarray  # the standard deviation along each axis
    whitening: np.ndarray  # axes x dimensions: reads the uncorrelated component behind each axis
    fidelity: np.ndarray  # the correlation of each axis with that component
    dominant: int  # so many of the first axes were set aside from the others
    variance_kept: float
    top: np.ndarray  # axes x words: the rows that are highest on each axis, highest first
    heights: np.ndarray  # their values, in standard deviations
    profiles: np.ndarray  # each axis's mean unit vector of those rows, at length one

    def basis(self, layout: Layout, names: list[str | None]) -> Basis:
        scale = colour_scale(self.heights, SCALE_QUANTILE)
        turn = self.mean, self.rotation, self.spread
        return Basis("axes", layout, scale, names, *turn, self.variance_kept)

    def similarity(self) -> np.ndarray:
        """The cosine between the profiles of each two axes."""
        return self.profiles @ self.profiles.T

    def chance_cosine(self) -> float:
        """The mean cosine between the profiles of two different axes."""
        similarity = self.similarity()
        return float(similarity[np.triu_indices(len(similarity), 1)].mean())


def fit(vectors: np.ndarray, seed: int, count: int | None = None, clustered: bool = False) -> Fit:
    """Axes that point toward their long tail. `clustered` suits texts, which come in groups."""
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = vectors - mean
    directions, sizes = principal_directions(vectors, seed, count)
    white = centred @ (directions.T / sizes).astype(np.float32)
    fewest = CLUSTERED_ROUNDS if clustered else FEWEST_ROUNDS
    components = independent_rotation(white, _start(white, sizes, seed), fewest=fewest)
    components *= _leaning(components.astype(np.float32) @ white.T)[:, None]
    del white
    aside = count_dominant(sizes)
    components, turn = _turn(components, sizes, aside)
    if clustered:
        turn[aside:] = _toward_top(turn[aside:] @ directions, centred) @ directions.T
    spread = np.linalg.norm(turn * sizes, axis=1)
    values = (turn @ directions / spread[:, None]).astype(np.float32) @ centred.T
    signs = _leaning(values)[:, None]
    values *= signs
    turn *= signs
    top = top_of_columns(values.T, min(TOP_WORDS, max(2, len(vectors) // 10)))
    kept = np.square(sizes).sum() / np.square(root_mean_square(centred)).sum()
    return Fit(
        mean=mean,
        rotation=(turn @ directions).astype(np.float32),
        spread=spread.astype(np.float32),
        whitening=(components / sizes @ directions).astype(np.float32),
        fidelity=(turn * sizes * components).sum(axis=1) / spread,
        dominant=aside,
        variance_kept=min(1.0, round(float(kept), 4)),
        top=top,
        heights=np.take_along_axis(values, top, axis=1),
        profiles=unit_rows(np.stack([unit_rows(vectors[rows]).mean(axis=0) for rows in top])),
    )


def _turn(components: np.ndarray, sizes: np.ndarray, aside: int) -> tuple[np.ndarray, np.ndarray]:
    """The components in the order of their axes, and the axes, both over principal directions.

    Dominant directions are turned apart from the rest, each with the component most like it.
    """
    steps = np.flatnonzero(sizes[:aside] > LIKE_SIZE * sizes[1 : aside + 1]) + 1
    components, turn = components.copy(), np.zeros_like(components)
    for start, stop in pairwise(sorted({0, *steps, aside, len(sizes)})):
        part, left = slice(start, stop), components[start:]
        if stop < len(sizes):
            left[:] = left[np.argsort(-np.square(left[:, part]).sum(axis=1))]
        turn[part, part] = _nearest_orthogonal(components[part, part] * sizes[part])
    return components, turn


def _toward_top(rotation: np.ndarray, centred: np.ndarray) -> np.ndarray:
    """The axes of the same span that are nearest to the means of their top items.

    A component settles on the tip of a group. This aims it at the whole group.
    """
    size = max(2, min(round(GROUP_SHARES * len(centred) / len(rotation)), len(centred) // 20))
    tops = top_of_columns((rotation.astype(np.float32) @ centred.T).T, size)
    means = np.stack([unit_rows(centred[rows]).mean(axis=0) for rows in tops])
    means *= np.square(means).sum(axis=1, keepdims=True)  # so that noise takes nothing from a group
    return _nearest_orthogonal(means @ rotation.T) @ rotation


def _leaning(values: np.ndarray) -> np.ndarray:
    """The sign of each row's skew."""
    return np.where(np.einsum("ij,ij,ij->i", values, values, values) < 0, -1, 1).astype(np.int8)


def count_dominant(sizes: np.ndarray) -> int:
    """How many leading principal directions are so large that they would leak into every axis."""
    variances = sizes**2
    remaining = np.cumsum(variances[::-1])[::-1]
    least = np.maximum(DOMINANT_SHARE * remaining, DOMINANT_RATIO * np.median(variances))
    count = int(np.argmin(variances > least))
    # Cutting a run of like directions short would cut through the clusters that make it.
    return count and int(next((fall for fall in _falls(sizes) if fall >= count), count))


def _falls(sizes: np.ndarray) -> np.ndarray:
    """The numbers of leading directions, up to half of all, that stand clearly above the next."""
    return np.flatnonzero((sizes[:-1] > CLEAR_FALL * sizes[1:])[: len(sizes) // 2]) + 1


def lay_out(fit: Fit, seed: int, topics: np.ndarray | None = None) -> Layout:
    """Related axes become neighbours. `topics` gives each axis a number, or -1 for none."""
    similarity = fit.similarity()
    if topics is not None:
        similarity += TOPIC_BONUS * ((topics[:, None] == topics) & (topics >= 0))
    return arrange(similarity, seed) if len(similarity) > 1 else from_places((1, 1), np.arange(1))


def fit_axes(vectors: np.ndarray, seed: int = 0) -> Basis:
    """Readable axes of these vectors (one row each), with `.transform` and `.layout`."""
    matrix, unit = rescaled(as_matrix(vectors))
    found = fit(matrix, seed)
    return found.basis(lay_out(found, seed), []).scaled(unit)


def principal_directions(
    vectors: np.ndarray, seed: int, count: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal rows along which the vectors vary, and their standard deviations, largest first.

    Which directions count is judged on standardised dimensions, so that one huge dimension cannot
    drown the others.
    """
    std = divisor(vectors)
    width, live = len(std), np.isfinite(std)
    if not live.any():
        raise ShadowsError("All the vectors are the same, so they have no axes. Check them.")
    count = count or (width if width <= WIDEST_KEPT_WHOLE else AXES_OF_WIDER)
    if count >= live.sum():
        kept, covariance = np.eye(width)[live], _exact_covariance(vectors)[np.ix_(live, live)]
    else:
        factor = leading_factor(moments(vectors).correlation(), count, seed)
        weights = np.square(factor).sum(axis=0)
        factor = factor[:, weights > ROUNDING * weights.max()] * np.where(live, std, 0)[:, None]
        kept = np.linalg.qr(factor)[0].T
        covariance = _exact_covariance(vectors @ kept.T.astype(np.float32))
    std = np.sqrt(np.diag(covariance))
    variances, directions = np.linalg.eigh(covariance / np.outer(std, std))
    real = variances > SMALLEST_VARIANCE * variances[-1]
    factor = std[:, None] * directions[:, real] * np.sqrt(variances[real])
    directions, sizes, _ = np.linalg.svd(factor, full_matrices=False)
    return directions.T @ kept, sizes


def _exact_covariance(values: np.ndarray) -> np.ndarray:
    """In float64 throughout: whitening magnifies the smallest directions, and their errors."""
    mean, total = values.mean(axis=0, dtype=np.float64), np.zeros((values.shape[1],) * 2)
    for start in range(0, len(values), COVARIANCE_ROWS):
        chunk = values[start : start + COVARIANCE_ROWS] - mean
        total += chunk.T @ chunk
    return total / len(values)


def _start(white: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """A rotation toward random items. They lie in the topics' tails, so this saves five rounds.

    Directions far above the rest, as a few clusters give, are searched first. Among all directions
    at once, the chance outliers of a small sample would draw the search away.
    """
    cut = _falls(sizes).max(initial=0)
    items = white[np.random.default_rng(seed).permutation(len(white))[: len(sizes)]]
    start = items.astype(np.float64)
    start[:cut, cut:] = start[cut:, :cut] = 0
    start[cut:, cut:] = _nearest_orthogonal(start[cut:, cut:])
    if cut:
        first = _nearest_orthogonal(start[:cut, :cut])
        start[:cut, :cut] = independent_rotation(white[:, :cut], first, climb=True)
    return start


def independent_rotation(
    white: np.ndarray, rotation: np.ndarray, climb: bool = False, fewest: int = FEWEST_ROUNDS
) -> np.ndarray:
    """Orthonormal rows along which the whitened vectors are most independent, from a first guess.

    The contrast is max(u, 0)^3. A topic is a long tail on one side, and looking for just that
    takes far fewer rounds than log cosh does. To `climb` is slower than FastICA's Newton step, but
    cannot settle on a minimum, as that does between a few clusters.
    """
    count, width = white.shape
    rounds = np.clip(ROUNDS_BUDGET // (max(count, 10 * width) * width**2), fewest, MOST_ROUNDS)
    for _ in range(int(rounds)):
        pull, slope = np.zeros((width, width)), np.zeros(width)
        single = rotation.T.astype(np.float32)
        for start in range(0, count, CHUNK_ROWS):
            chunk = white[start : start + CHUNK_ROWS]
            tails = chunk @ single
            slope += 2 * np.maximum(tails, 0, out=tails).sum(axis=0)
            pull += np.square(tails, out=tails).T @ chunk
        step = pull if climb else pull - slope[:, None] * rotation
        previous, rotation = rotation, _nearest_orthogonal(step)
        if np.abs(np.einsum("ij,ij->i", previous, rotation)).min() > 1 - TOLERANCE:
            break
    return rotation


def _nearest_orthogonal(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix)
    return left @ right
