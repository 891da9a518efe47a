"""Which axes have a topic, judged from the vectors alone.

An axis's top items share that axis, so they are alike even in noise. The control is therefore the
same vectors with each axis's values shuffled on their own, which keeps every long tail.
"""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.features.axes.fit import Fit

FEWEST_CORE, CORE = 15, 50
NEAR_TIE = 0.9  # of the last core item's value; among ties, what leaks in from other axes chooses
MOST_TIED = 500
SHORTEST = 0.6  # of the usual length
HEAVIEST = 3  # times the median spread, so that a dominant axis does not decide for all the others
CONTROL_GROUPS, CONTROL_ROWS = 500, 20_000
LEAST_MARGIN, MARGIN_PER_AXIS = 0.015, 1.0  # few axes agree by accident more easily
FEWEST_ALIKE = 3  # axes; a search that leaves two sources of noise mixed makes those two look alike
LEAST_FIDELITY = 0.5  # below it, a component says little about its axis
FEWEST_IN_CLUSTER = 15
GAP, GAP_SHARE = (0.4, 0.6), 0.15  # of a cluster's height; the items there, against its own
OVERLAP_SHARE = 0.25  # of what shuffled axes give
OVERLAP_CHANCE = 0.001


@dataclass(frozen=True)
class Clusters:
    """Axes on which a group of items stands clear of the rest."""

    axes: list[int]
    overlap: int  # the items that two groups share, summed over all pairs of groups
    shuffled: float  # the same, expected of shuffled axes
    separate: bool


@dataclass(frozen=True)
class Topics:
    found: np.ndarray  # true or false for each axis
    likeness: np.ndarray  # of each axis's core items, on the other axes
    control: float  # the highest likeness among the shuffled groups
    threshold: float
    core: int  # the number of top items that stand for an axis
    clusters: Clusters


def find_topics(fit: Fit, vectors: np.ndarray, seed: int) -> Topics:
    """An axis has a topic if its top items share more than it, or are a cluster of their own."""
    count, centred = len(fit.top), vectors - fit.mean
    core = min(int(np.clip(len(vectors) // count, FEWEST_CORE, CORE)), fit.top.shape[1])
    likeness, control = _beside_shuffles(fit, centred, core, np.random.default_rng(seed))
    margin = LEAST_MARGIN + MARGIN_PER_AXIS / count
    beyond_noise = (likeness > control + margin).sum() >= FEWEST_ALIKE
    # Once the vectors are known not to be noise, a single axis needs less proof.
    threshold = control + (margin / 2 if beyond_noise else margin)
    found = (likeness > threshold) & beyond_noise
    clusters = _clusters(fit.rotation @ centred.T, fit.heights[:, core // 2] * fit.spread)
    found[clusters.axes] |= clusters.separate
    return Topics(found, likeness, control, threshold, core, clusters)


def _beside_shuffles(
    fit: Fit, centred: np.ndarray, core: int, rng: "np.random.Generator"
) -> tuple[np.ndarray, float]:
    """Each axis's likeness, and the control's highest.

    Both are of the components behind the axes, because turned values correlate even in noise.
    """
    weights = np.minimum(fit.spread / np.median(fit.spread), HEAVIEST)
    values, likeness = (fit.whitening * weights[:, None]) @ centred.T, np.zeros(len(weights))
    for axis in np.flatnonzero(fit.fidelity > LEAST_FIDELITY).tolist():
        last = np.partition(values[axis], -core)[-core]
        group = np.flatnonzero(values[axis] >= max(weights[axis], NEAR_TIE * last))
        if len(group) > max(2, core / 2):
            likeness[axis] = _likeness(values[:, rng.permutation(group)[:MOST_TIED]], axis, weights)
    shuffled = rng.permuted(values[:, :: len(centred) // CONTROL_ROWS + 1], axis=1)
    groups = (rng.choice(shuffled.shape[1], core, replace=False) for _ in range(CONTROL_GROUPS))
    controls = (_likeness(shuffled[:, g], n % len(weights), weights) for n, g in enumerate(groups))
    return likeness, max(controls)


def _likeness(group: np.ndarray, axis: int, weights: np.ndarray) -> float:
    """The mean cosine among the columns, without one axis.

    What is left of a sparse vector can be next to nothing, so none counts as shorter than usual.
    """
    others, size = np.delete(group, axis, axis=0), group.shape[1]
    usual = SHORTEST * np.linalg.norm(np.delete(weights, axis)) or 1
    units = others / np.maximum(np.linalg.norm(others, axis=0), usual)
    return float(np.square(units.sum(axis=1)).sum() - np.square(units).sum()) / (size * (size - 1))


def _clusters(values: np.ndarray, heights: np.ndarray) -> Clusters:
    """A cluster that has an axis to itself shares nothing else, just like a spike of sparse noise.

    But spikes fall on the same item by chance, and clusters keep apart.
    """
    inside = values > GAP[1] * heights[:, None]
    sizes = inside.sum(axis=1)
    between = (values > GAP[0] * heights[:, None]).sum(axis=1) - sizes
    axes = np.flatnonzero((sizes >= FEWEST_IN_CLUSTER) & (between <= GAP_SHARE * sizes))
    memberships = inside[axes].sum(axis=0)
    overlap = int(memberships @ (memberships - 1)) // 2
    expected = float(sizes[axes].sum() ** 2 - np.square(sizes[axes]).sum()) / (2 * values.shape[1])
    # Chernoff's bound on the chance of so small a Poisson count.
    surprise = expected - overlap - overlap * np.log(max(expected, 1) / max(overlap, 1))
    separate = overlap <= OVERLAP_SHARE * expected and surprise > -np.log(OVERLAP_CHANCE)
    return Clusters(axes.tolist(), overlap, expected, bool(separate))
