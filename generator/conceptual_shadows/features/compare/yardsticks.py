"""Scoring an embedding by what is known from outside it, and telling two scores apart.

A yardstick gives a score for each of its units (words, pairs or queries), whose mean is the figure
shown. Two embeddings are scored on the same units, so their difference has a paired interval.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import nearest, nearest_others, unit_rows
from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.core.texts import Judgements
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.columns.kinds import (
    PREDICTION_NAMES,
    Variable,
    as_value,
    recognise,
    spaced_name,
)
from conceptual_shadows.features.compare.matching import Side, with_typed
from conceptual_shadows.features.concepts.membership import (
    Definition,
    Membership,
    Resolver,
    TooFewWordsError,
)
from conceptual_shadows.storage import digest

NEAREST = 10
FEWEST_UNITS = 6
# An embedding is no better for agreeing with these columns.
BOOKKEEPING = re.compile(rf"(.* )?(split|fold|partition|subset)( .*)?|{PREDICTION_NAMES.pattern}")
Kind = Literal["synonyms", "categories", "concept", "classes", "numbers", "pairs", "queries"]
MEASURES: dict[Kind, str] = {
    "synonyms": "reciprocal rank",
    "queries": "reciprocal rank",
    "categories": "share of ten nearest",
    "concept": "share of ten nearest",
    "classes": "nearest agrees",
    "numbers": "Spearman with nearest",
    "pairs": "Spearman",
}


Scorer = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of unit vectors and their neighbours


@dataclass(frozen=True)
class Knowledge:
    """All that does not come from the vectors."""

    taxonomy: Callable[[], Taxonomy]
    concepts: list[Definition]
    judgements: list[Judgements]


@dataclass(frozen=True)
class Target:
    """A concept or a column: for each item a number, or a class from 0. NaN is unknown."""

    name: str
    values: np.ndarray
    numeric: bool = False

    @property
    def rows(self) -> np.ndarray:
        return np.flatnonzero(np.isfinite(self.values))


def concept_target(found: Membership, size: int) -> Target:
    rated = found.ratings is not None
    values = np.full(size, np.nan if rated or found.rivals is not None else 0.0)
    values[found.rows] = found.ratings if rated else 1
    if found.rivals is not None:
        values[found.rivals] = 0
    return Target(found.definition.name, values, rated)


def column_targets(items: Items) -> list[Target]:
    targets = []
    for name, cells in items.columns.items() if items.are_texts else ():
        if isinstance(found := recognise(name, cells), Variable):
            classes = np.where(found.codes < 0, np.nan, found.codes)
            numeric = found.numbers is not None
            targets.append(
                Target(name, classes if found.numbers is None else found.numbers, numeric)
            )
    return targets


@dataclass(frozen=True)
class Yardstick:
    name: str
    kind: Kind
    rows: np.ndarray  # the items whose neighbours it looks at
    score: Scorer | None  # none in an exam that is stored
    chance: float = 0.0
    unused: int = 0  # of the user's pairs or queries, for want of a vector
    version: str = ""  # of a concept's: changes with its members, and with the items


@dataclass(frozen=True)
class Marks:
    units: np.ndarray
    near: np.ndarray  # filled for the exam's rows only
    scores: list[np.ndarray]


@dataclass(frozen=True)
class Difference:
    name: str
    kind: Kind
    units: int
    unused: int
    chance: float
    first: float
    second: float
    low: float  # the interval of second less first
    high: float
    better: Literal["first", "second"] | None


@dataclass(frozen=True)
class Exam:
    """The same items in each embedding. Those past `size` are asked about, but never found."""

    pools: list[Items]
    size: int
    sample: np.ndarray  # the rows on which overlap is measured
    yardsticks: list[Yardstick]

    def sit(self, vectors: np.ndarray) -> Marks:
        units, count = unit_rows(np.asarray(vectors, np.float32)), min(NEAREST, self.size - 1)
        rows = np.unique(np.concatenate([self.sample, *(y.rows for y in self.yardsticks)]))
        inside, outside, among = rows[rows < self.size], rows[rows >= self.size], units[: self.size]
        near = np.zeros((len(units), count), np.intp)
        near[inside] = nearest_others(among, count, inside if len(inside) < self.size else None)[0]
        near[outside] = nearest(units[outside], among, count)[0]
        return Marks(units, near, [y.score(units, near) for y in self.yardsticks if y.score])

    def for_marking(self) -> "Exam":
        """Without what only sitting it needs, so that it can be stored."""
        return replace(self, pools=[], yardsticks=[replace(y, score=None) for y in self.yardsticks])

    def overlap(self, first: Marks, second: Marks) -> float:
        return float(kept_neighbours(first.near[self.sample], second.near[self.sample]).mean())

    def differences(
        self, first: Marks, second: Marks, part: slice = slice(None), risk: float = 0.05
    ) -> list[Difference]:
        """On a part of each yardstick's units. All intervals together fail with this `risk`."""
        from scipy.special import stdtrit

        found = []
        for yardstick, *both in zip(self.yardsticks, first.scores, second.scores, strict=True):
            a, b = (scores[part].astype(float) for scores in both)
            # Two items that are each other's neighbours can score as one, and then count once.
            ties = 1 + (yardstick.kind not in ("pairs", "queries")) * (
                1 if yardstick.kind == "concept" else len(a) / self.size
            )
            # The half keeps a few units that happen to agree from looking certain.
            error = np.sqrt((ties * len(a) * np.var(b - a) + 0.5) / (len(a) * (len(a) - 1)))
            margin = error * stdtrit(len(a) - 1, 1 - risk / 2 / len(self.yardsticks))
            low, high = (float(b.mean() - a.mean() + sign * margin) for sign in (-1, 1))
            found.append(
                Difference(
                    *(yardstick.name, yardstick.kind, len(a), yardstick.unused, yardstick.chance),
                    *(float(a.mean()), float(b.mean()), low, high),
                    better="second" if low > 0 else "first" if high < 0 else None,
                )
            )
        return found


def kept_neighbours(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each row of neighbours, the share that the other has too."""
    return (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)


def set_exam(
    pools: list[Items], sides: Sequence[Side], known: Knowledge, seed: int, most: int | None = None
) -> Exam:
    """A yardstick looks at no more than `most` items' neighbours. Units are in a random order."""
    judged = [_by_label(judgements, pools[0]) for judgements in known.judgements]
    answers = (answer for j in judged if not j.ratings for _, answer in j.pairs)
    pools = with_typed(pools, sides, [*(w for d in known.concepts for w in d.listed), *answers])
    items, rng = pools[0], np.random.default_rng(seed)
    for j in judged:
        asked = (label for pair in j.pairs for label in pair[: 2 if j.ratings else 1])
        pools = with_typed(pools, sides, asked, "pair" if j.ratings else "query")
    some = _sampler(len(items), rng, most)
    found = list(_wordnet(items, known.taxonomy(), some)) if items.english else []
    found += _concepts(items, known, some)
    columns = (t for t in column_targets(items) if not BOOKKEEPING.fullmatch(spaced_name(t.name)))
    found += [_nearest_agrees(target, some) for target in columns]
    found = [yardstick for yardstick in found if len(yardstick.rows) >= FEWEST_UNITS]
    found += [_judged(judgements, pools[0], len(items), rng) for judgements in judged]
    return Exam(pools, len(items), some(np.ones(len(items), bool)), found)


def concept_exam(pool: Items, side: Side, known: Knowledge, seed: int, most: int) -> Exam:
    """The part of `set_exam` that rests on the user's concepts. It measures no overlap."""
    (items,) = with_typed([pool], [side], (word for d in known.concepts for word in d.listed))
    found = _concepts(items, known, _sampler(len(items), np.random.default_rng(seed), most))
    enough = [yardstick for yardstick in found if len(yardstick.rows) >= FEWEST_UNITS]
    return Exam([items], len(items), np.zeros(0, np.intp), enough)


def resolver_of(items: Items, known: Knowledge) -> Resolver:
    """For items that have all listed words already."""
    nothing = Embeddings(items.name, [], items.vectors[:0])
    return Resolver(known.concepts, items, lambda: nothing, known.taxonomy)


Sampler = Callable[[np.ndarray], np.ndarray]


def _sampler(count: int, rng: np.random.Generator, most: int | None) -> Sampler:
    order = rng.permutation(count)
    return lambda able: order[able[order]][:most]


def _concepts(items: Items, known: Knowledge, some: Sampler) -> Iterator[Yardstick]:
    resolver, labels = resolver_of(items, known), digest(repr(items.labels))
    for definition in known.concepts:
        with suppress(TooFewWordsError):  # these embeddings may share few of its words
            members = resolver.resolve(definition)
            target = concept_target(members, len(items))
            if target.numeric:
                found = _nearest_agrees(target, some)
            elif members.paired:  # an audit's pairs do not say what is better
                continue
            else:
                found = _together(target, "concept", some(target.values == 1))
            yield replace(found, version=digest(found.kind, target.values.tobytes(), labels))


def _wordnet(items: Items, taxonomy: Taxonomy, some: Sampler) -> Iterator[Yardstick]:
    from scipy.sparse import csr_array

    words, synsets = taxonomy.senses_of(items.labels).T
    senses = csr_array((np.ones(len(words)), (words, synsets)), (len(items), len(taxonomy.heads)))
    pairs = np.transpose((senses @ senses.T).nonzero())
    folded = np.unique([label.lower() for label in items.labels], return_inverse=True)[1]
    pairs = pairs[folded[pairs[:, 0]] != folded[pairs[:, 1]]]
    rows = some(np.isin(np.arange(len(items)), pairs[:, 0]))
    yield _retrieval("WordNet's synonyms", "synonyms", rows, pairs, len(items))
    listed, commonest = np.unique(words, return_index=True)
    categories = np.full(len(items), np.nan)
    categories[listed] = taxonomy.categories[synsets[commonest]]
    target = Target("WordNet's categories", categories)
    yield _together(target, "categories", some(np.isfinite(categories)))


def _retrieval(
    name: str, kind: Kind, rows: np.ndarray, pairs: np.ndarray, size: int, unused: int = 0
) -> Yardstick:
    """One over the rank of the first right answer, or zero if none is among the nearest."""
    right = np.unique(pairs.astype(np.int64) @ [size, 1])

    def score(units: np.ndarray, near: np.ndarray) -> np.ndarray:
        hits = np.isin(rows[:, None] * size + near[rows], right)
        return (hits / np.arange(1, near.shape[1] + 1)).max(axis=1)

    share = np.isin(right // size, rows).sum() / max(len(rows), 1) / size
    chance = sum(share * (1 - share) ** rank / (rank + 1) for rank in range(NEAREST))
    return Yardstick(name, kind, rows, score, float(chance), unused)


def _together(target: Target, kind: Kind, rows: np.ndarray) -> Yardstick:
    """The share of an item's nearest that are of its class."""
    values = target.values

    def score(units: np.ndarray, near: np.ndarray) -> np.ndarray:
        return (values[near[rows]] == values[rows, None]).mean(axis=1)

    return Yardstick(target.name, kind, rows, score, _same_by_chance(values, values[rows]))


def _nearest_agrees(target: Target, some: Sampler) -> Yardstick:
    """Whether the nearest item that has a value has the same class, or a like number."""
    known, rows = target.rows, some(np.isfinite(target.values))
    values, places = target.values[known], np.searchsorted(known, rows)
    if target.numeric:
        values = _ranks(values)

    def score(units: np.ndarray, near: np.ndarray) -> np.ndarray:
        if len(known) < len(target.values):
            theirs = values[nearest_others(units[known], 1, places)[0][:, 0]]
        else:
            theirs = values[near[rows, 0]]
        return _agreement(values[places], theirs) if target.numeric else values[places] == theirs

    if target.numeric:
        return Yardstick(target.name, "numbers", rows, score)
    return Yardstick(target.name, "classes", rows, score, _same_by_chance(values, values[places]))


def _same_by_chance(values: np.ndarray, asked: np.ndarray) -> float:
    counts = np.bincount(values[np.isfinite(values)].astype(int))
    return float((counts[asked.astype(int)] - 1).sum() / max(len(asked), 1) / (len(values) - 1))


def _by_label(judgements: Judgements, items: Items) -> Judgements:
    """Answers may be given by a column that names the rows, such as an id."""
    answers = {answer for _, answer in judgements.pairs}
    named = [{label: label for label in answers & items.positions.keys()}]
    # A table's reader takes 007 for the number 7.
    typed = {re.sub(r"^0+(?=\d+$)", "", answer): answer for answer in answers}
    typed |= {answer: answer for answer in answers}
    for cells in items.columns.values():
        keys = zip(map(as_value, cells), items.labels, strict=True)
        found = [(typed[key], label) for key, label in keys if key in typed]
        named += [dict(found)] * (len(dict(found)) == len(found))
    label_of = max(named, key=len)
    pairs = [(first, label_of.get(second, second)) for first, second in judgements.pairs]
    return judgements if judgements.ratings else replace(judgements, pairs=pairs)


def _judged(judgements: Judgements, items: Items, size: int, rng: np.random.Generator) -> Yardstick:
    name, total = judgements.name, len(judgements.pairs)
    pairs = np.array([items.positions.get(w, -1) for pair in judgements.pairs for w in pair])
    pairs = pairs.astype(np.intp).reshape(total, 2)
    usable = pairs.min(axis=1) >= 0
    if not judgements.ratings:
        usable &= (pairs[:, 0] != pairs[:, 1]) & (pairs[:, 1] < size)
    kept = rng.permutation(np.flatnonzero(usable))
    pairs, rows = pairs[kept], rng.permutation(np.unique(pairs[kept, 0]))
    if (count := len(pairs if judgements.ratings else rows)) < FEWEST_UNITS:
        raise ShadowsError(
            f"{name}: only {count} of its {total:,} rows can be scored, and {FEWEST_UNITS} are "
            "needed. Both entries of a row must have a vector, in every embedding: a text that "
            "is not in the table needs an encoder. Check how they are spelt, or add rows."
        )
    if not judgements.ratings:
        return _retrieval(name, "queries", rows, pairs, size, total - len(kept))
    ratings = _ranks(np.array(judgements.ratings)[kept])
    if not ratings.any():
        raise ShadowsError(f"{name}: all its pairs have the same rating. Check the column.")

    def score(units: np.ndarray, near: np.ndarray) -> np.ndarray:
        return _agreement(ratings, _ranks(np.einsum("ij,ij->i", *units[pairs.T])))

    return Yardstick(name, "pairs", rows[:0], score, unused=total - len(kept))


def _ranks(values: np.ndarray) -> np.ndarray:
    from scipy.stats import rankdata

    ranks = rankdata(values)
    return (ranks - ranks.mean()) / (ranks.std() or 1)


def _agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of standardised ranks. The mean of these is Spearman's correlation."""
    return 1 - np.square(first - second) / 2
