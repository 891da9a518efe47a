"""Which texts are near-duplicates, and each text's nearest others once those count as one."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.neighbours import nearest_others, unit_rows

NEIGHBOURS = 10
DUPLICATE_SHARE = 0.05  # of the distance between two random texts
CONTROL_ROWS, CONTROL_SHARE = 2000, 0.2


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """By item. A group is a text with its near-duplicates, and theirs."""

    usual_cosine: float  # of two random texts
    duplicate_cosine: float
    groups: np.ndarray = field(repr=False)
    closest: np.ndarray = field(repr=False)  # the cosine with the nearest text of any group
    others: np.ndarray = field(repr=False)  # nearest first, each from another group
    cosines: np.ndarray = field(repr=False)


def find_neighbourhood(vectors: np.ndarray, seed: int) -> Neighbourhood:
    units, count = unit_rows(vectors), len(vectors)
    total = units.sum(axis=0, dtype=np.float64)
    usual = float((total @ total - count) / (count * (count - 1)))
    # Encoders differ in what cosine is high, and in few dimensions even strangers come close.
    reach = min(DUPLICATE_SHARE * (1 - usual), CONTROL_SHARE * _closest_by_chance(units, seed))
    indices, cosines = nearest_others(units, 2 * NEIGHBOURS)
    groups = _connected(indices, cosines >= 1 - reach)
    others, theirs = _one_of_each_group(units, groups, indices, cosines)
    return Neighbourhood(usual, 1 - reach, groups, cosines[:, 0].copy(), others, theirs)


def one_row_each(groups: np.ndarray, usable: np.ndarray, seed: int) -> np.ndarray:
    """A usable row of each group, in random order. No split of these can part two duplicates."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.flatnonzero(usable))
    return rng.permutation(rows[np.unique(groups[rows], return_index=True)[1]])


def _closest_by_chance(units: np.ndarray, seed: int) -> float:
    """The least distance between vectors whose dimensions were each shuffled on their own."""
    rng = np.random.default_rng(seed)
    shuffled = rng.permuted(units[rng.permutation(len(units))[:CONTROL_ROWS]], axis=0)
    return max(1 - float(nearest_others(unit_rows(shuffled), 1)[1].max()), 1e-5)


def _connected(indices: np.ndarray, linked: np.ndarray) -> np.ndarray:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = np.nonzero(linked)[0], indices[linked]
    links = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(indices), len(indices)))
    return connected_components(links, directed=False)[1]


def _one_of_each_group(
    units: np.ndarray, groups: np.ndarray, indices: np.ndarray, cosines: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    firsts = np.unique(groups, return_index=True)[1]
    count, theirs = min(NEIGHBOURS, len(firsts) - 1), groups[indices]
    repeats = theirs == groups[:, None]
    for place in range(1, indices.shape[1]):
        repeats[:, place] |= (theirs[:, :place] == theirs[:, place, None]).any(axis=1)
    kept = np.argsort(repeats, axis=1, kind="stable")[:, :count]
    indices, cosines = (np.take_along_axis(found, kept, 1) for found in (indices, cosines))
    if len(crowded := np.flatnonzero((~repeats).sum(axis=1) < count)):
        asked, places = np.unique(groups[crowded], return_inverse=True)
        found, near = nearest_others(units[firsts], count, asked)
        indices[crowded], cosines[crowded] = firsts[found[places]], near[places]
    return indices.astype(np.int32), cosines
