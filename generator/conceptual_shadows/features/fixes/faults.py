"""Rows that their neighbours give away. Each kind comes as a table with the worst first."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.features.columns.kinds import Variable
from conceptual_shadows.features.columns.neighbourhood import Neighbourhood, one_row_each

HUB_TIMES = 4  # the average number of lists that a text is in; by chance, 1 in 10^12 gets there
FEWEST_AGREEMENT = 0.3  # of the way from chance to always (Cohen's kappa)
RIVAL_TIMES = 4


@dataclass(frozen=True)
class Found:
    """Rows by their places in the sample, and what is known of each."""

    rows: np.ndarray
    facts: dict[str, np.ndarray] = field(default_factory=dict)
    partners: np.ndarray | None = None  # the row to read beside each


@dataclass(frozen=True)
class Duplicates:
    groups: int
    rows: int
    exact: int  # rows with the vector of an earlier row
    largest: int
    cosine: float  # from which two texts count
    usual_cosine: float
    mixed: dict[str, int]  # by column of categories: the groups in which it has several values


def find_duplicates(
    near: Neighbourhood, items: np.ndarray, categories: list[Variable]
) -> tuple[Duplicates, Found]:
    groups = near.groups[items]
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    rows = np.flatnonzero(sizes[groups] > 1)
    rows = rows[np.lexsort((firsts[groups[rows]], -sizes[groups[rows]]))]
    is_copy = np.bincount(items)[items[rows]] > 1
    facts = {
        "group": np.cumsum(np.diff(groups[rows], prepend=-1) != 0),
        "rows in group": sizes[groups[rows]],
        "cosine with closest": np.where(is_copy, 1.0, near.closest[items[rows]]),
    }
    mixed = {}
    for column in categories:
        pairs = np.unique(
            np.stack([groups, column.codes])[:, rows[column.codes[rows] >= 0]], axis=1
        )
        mixed[column.name] = int((np.bincount(pairs[0]) > 1).sum())
    summary = Duplicates(
        groups=int((sizes > 1).sum()),
        rows=len(rows),
        exact=len(items) - len(near.groups),
        largest=int(sizes.max()),
        cosine=near.duplicate_cosine,
        usual_cosine=near.usual_cosine,
        mixed=mixed,
    )
    return summary, Found(rows, facts)


@dataclass(frozen=True)
class Strays:
    rows: int
    cosine: float  # with the nearest text, below which a text counts
    usual_cosine: float  # the median of that


def find_strays(near: Neighbourhood, items: np.ndarray) -> tuple[Strays, Found]:
    """Past Tukey's fence, and at least halfway from a usual nearest text to a random one."""
    nearest = near.cosines[:, 0]
    low, usual, high = np.quantile(nearest, [0.25, 0.5, 0.75]).tolist()
    limit = min(low - 1.5 * (high - low), (usual + near.usual_cosine) / 2)
    rows = np.flatnonzero(nearest[items] < limit)
    rows = rows[np.argsort(nearest[items[rows]], kind="stable")]
    partners = _first_rows(items)[near.others[items[rows], 0]]
    return Strays(len(rows), limit, usual), Found(rows, {"cosine": nearest[items[rows]]}, partners)


@dataclass(frozen=True)
class Hubs:
    rows: int
    neighbours: int  # in each list, and so the number of lists that the average text is in
    needed: int
    most: int


def find_hubs(near: Neighbourhood, items: np.ndarray) -> tuple[Hubs, Found]:
    """A group of duplicates has one list, or it would make hubs of all its neighbours."""
    lists = near.others[np.unique(near.groups, return_index=True)[1]]
    counts = np.bincount(lists.ravel(), minlength=len(near.groups))[items]
    needed = HUB_TIMES * lists.shape[1]
    rows = np.flatnonzero(counts >= needed)
    rows = rows[np.argsort(-counts[rows], kind="stable")]
    summary = Hubs(len(rows), lists.shape[1], needed, int(counts.max()))
    return summary, Found(rows, {"neighbour of": counts[rows]})


@dataclass(frozen=True)
class Labels:
    column: str
    agreement: float  # of a text's value with the commonest among its neighbours
    chance: float  # the same, if the two had nothing to do with each other
    judged: bool  # whether neighbours agree often enough for their dissent to mean something
    rows: int


def find_contradictions(
    near: Neighbourhood, items: np.ndarray, column: Variable, seed: int
) -> tuple[Labels, Found]:
    """At least half of the neighbours share another value, and four times as many as its own."""
    codes, groups = column.codes, near.groups[items]
    filled = np.flatnonzero(codes >= 0)[::-1]
    speakers = _first_rows(items)
    speakers[items[filled]] = filled  # the last write stays: an item's first row with a value
    voters = speakers[near.others][items]
    votes = codes[voters]
    backing = np.stack([(votes == vote[:, None]).sum(axis=1) for vote in votes.T], 1) * (votes >= 0)
    place = np.arange(len(votes)), backing.argmax(axis=1)  # in a tie, the nearest wins
    winner, against, own = votes[place], backing[place], (votes == codes[:, None]).sum(axis=1)

    tested = one_row_each(groups, (codes >= 0) & (winner >= 0), seed)
    sizes, won = (np.bincount(c[tested], minlength=len(column.values)) for c in (codes, winner))
    count = max(len(tested), 1)
    agreement, chance = (
        float((winner == codes)[tested].sum() / count),
        float(sizes @ won / count**2),
    )
    margin = max(FEWEST_AGREEMENT * (1 - chance), 5 * np.sqrt(chance * (1 - chance) / count))
    judged = bool(agreement > chance + margin)

    # A small class cannot fill its members' lists, however well it keeps together.
    is_alone = (own == 0) | (2 * own < sizes[codes] - 1)
    outvoted = (2 * against >= votes.shape[1]) & (against >= RIVAL_TIMES * own)
    rows = np.flatnonzero(judged & (codes >= 0) & is_alone & outvoted)
    rows = rows[np.lexsort((-near.cosines[items[rows], 0], (own - against)[rows]))]
    names = np.array(column.values, object)
    facts = {
        "value": names[codes[rows]],
        "neighbours with it": own[rows],
        "neighbours' value": names[winner[rows]],
        "neighbours with that": against[rows],
    }
    summary = Labels(column.name, agreement, chance, judged, len(rows))
    return summary, Found(rows, facts, voters[place][rows])


def _first_rows(items: np.ndarray) -> np.ndarray:
    return np.unique(items, return_index=True)[1]
