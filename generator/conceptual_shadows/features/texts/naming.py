"""Names for the axes and regions of texts: keywords, checked on texts that did not choose them."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.core.neighbours import coherence, top_indices, top_of_columns, unit_rows
from conceptual_shadows.features.axes.fit import Fit, lay_out
from conceptual_shadows.features.axes.regions import Atlas, Region, patches_of
from conceptual_shadows.features.texts.keywords import Keywords

ALPHA = 0.01  # the chance that any axis is named, if the texts have nothing to do with the vectors
DEPTHS = (60, 30, 16, 10)  # top texts; a small topic gets its name from fewer
LEAST_MATCH = 0.5
NAME_WORDS = 3
REGIONS_PER_ROOT = 1.4  # times the square root of the number of named axes
SAME_TOPIC = 0.7  # the cosine between two regions
LEAST_FIT = 0.3  # the cosine between an axis and the rest of its region
LABEL_LETTERS, LETTERS_PER_AXIS = 10, 0.9  # a larger region has room for more keywords
LONGEST_LABEL = 22


@dataclass(frozen=True)
class Check:
    keywords: list[str]
    hits: int  # held-out top texts that hold one of them, in any form
    of: int
    chance: float  # the share of all texts that do


@dataclass(frozen=True)
class KeywordNaming:
    names: list[str | None]
    evidence: list[Check | None]  # for the axes that passed
    coherence: np.ndarray  # of each axis's top ten texts, with the mean vector removed
    raw_named: int  # raw dimensions that pass the same check
    shuffled_named: int  # axes that do, once the texts are shuffled against their vectors


def name_by_keywords(fit: Fit, vectors: np.ndarray, keywords: Keywords, seed: int) -> KeywordNaming:
    checks = check_keywords(fit.top, keywords)
    names: list[str | None] = [None] * len(checks)
    taken: Counter[str] = Counter()
    for axis in np.argsort([-check.hits if check else 0 for check in checks], kind="stable"):
        if check := checks[axis]:
            taken[name := ", ".join(check.keywords)] += 1
            names[axis] = name if taken[name] == 1 else f"{name} {taken[name]}"
    raw = top_of_columns(vectors, min(DEPTHS[0], fit.top.shape[1]))
    shuffled = np.random.default_rng(seed).permutation(len(vectors))[fit.top]
    controls = (sum(map(bool, check_keywords(top, keywords))) for top in (raw, shuffled))
    return KeywordNaming(names, checks, coherence(vectors - fit.mean, fit.top[:, :10]), *controls)


def check_keywords(top: np.ndarray, keywords: Keywords) -> list[Check | None]:
    """For each row of top texts: every other one chooses the words, and the rest test them."""
    from scipy.special import bdtrc

    depths = sorted({min(depth, top.shape[1]) for depth in DEPTHS}, reverse=True)

    def check(rows: np.ndarray) -> Check | None:
        families, testing = keywords.of(rows[::2], NAME_WORDS), rows[1::2]
        holds = keywords.holding(families)
        hits, chance = int(holds[testing].sum()), np.count_nonzero(holds) / len(holds)
        rare = bdtrc(hits - 1, len(testing), chance) < ALPHA / len(top) / len(depths)
        if rare and hits >= LEAST_MATCH * len(testing):
            return Check(keywords.spelt(families), hits, len(testing), chance)
        return None

    return [next(filter(None, (check(rows[:depth]) for depth in depths)), None) for rows in top]


def map_topics(
    fit: Fit, naming: KeywordNaming, vectors: np.ndarray, keywords: Keywords, seed: int
) -> Atlas:
    """Named axes with alike top texts form a region, labelled by the words that most share."""
    tops = [
        rows[: 2 * check.of if check else DEPTHS[1]]
        for rows, check in zip(fit.top, naming.evidence, strict=True)
    ]
    # Centred, because some encoders put every cosine above 0.7.
    units = unit_rows(vectors - fit.mean)
    profiles = unit_rows(np.stack([units[rows].mean(axis=0) for rows in tops]))
    topics = _cluster(profiles, np.flatnonzero([bool(check) for check in naming.evidence]))
    layout = lay_out(replace(fit, profiles=profiles), seed, topics)
    groups = [np.flatnonzero(topics == topic).tolist() for topic in np.unique(topics[topics >= 0])]
    regions: list[Region] = []
    for axes in sorted(groups, key=len, reverse=True):
        rows = np.concatenate([tops[axis] for axis in axes])
        room = min(LABEL_LETTERS + LETTERS_PER_AXIS * len(axes), LONGEST_LABEL)
        # The texts at a region's centre speak for all of it, and so do words whose texts lie there.
        cosines = units @ unit_rows(profiles[axes].sum(axis=0))
        central = (cosines @ keywords.matrix / keywords.lengths.clip(1e-6)).clip(0) ** 2
        families = keywords.of(top_indices(cosines, len(np.unique(rows))), NAME_WORDS, central)
        for count in range(len(families), 0, -1):
            label = ", ".join(keywords.spelt(families[:count]))
            if count == 1 or len(label) <= room:
                break
        if families and label not in (region.label for region in regions):
            holds = keywords.holding(families[:count])
            shares = float(holds[rows].mean()), float(holds.mean())
            regions.append(Region(label, axes, patches_of(layout, axes), True, *shares))
    return Atlas(layout, regions)


def _cluster(profiles: np.ndarray, named: np.ndarray) -> np.ndarray:
    """A number for each axis, or -1 for one that has no name or fits no region."""
    from scipy.cluster.hierarchy import fcluster, linkage

    topics, count = np.full(len(profiles), -1), round(REGIONS_PER_ROOT * len(named) ** 0.5)
    if len(named) <= 12:
        topics[named] = range(len(named))
        return topics
    groups = fcluster(linkage(profiles[named], "ward"), count, "maxclust") - 1
    if groups.any():  # a few broad topics would otherwise be cut into regions with one label
        centres = [profiles[named[groups == group]].sum(axis=0) for group in np.unique(groups)]
        groups = fcluster(linkage(centres, "average", "cosine"), 1 - SAME_TOPIC, "distance")[groups]
    topics[named] = groups
    for topic in np.unique(topics[named]):
        axes = np.flatnonzero(topics == topic)
        rest = unit_rows(profiles[axes].sum(axis=0) - profiles[axes])
        topics[axes[np.einsum("ij,ij->i", profiles[axes], rest) < LEAST_FIT]] = -1
    return topics
