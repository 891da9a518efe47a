"""Every concept of a report in every basis, and the pixels that concepts share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from conceptual_shadows.core.basis import Axes
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.concepts.membership import (
    Definition,
    Membership,
    Resolver,
    TooFewWordsError,
)
from conceptual_shadows.features.concepts.pixels import Pixels, Pool, study_pixels
from conceptual_shadows.features.concepts.recognition import Recognition
from conceptual_shadows.features.concepts.significance import ALPHA
from conceptual_shadows.features.concepts.typicality import Typicality, rank_words

BUSIEST = 6
CLOSEST = 10
FEWEST_BY_DEFAULT = 8
MISSING_SHOWN = 10


@dataclass(frozen=True)
class SharingPair:
    concepts: tuple[int, int]
    pixels: list[int]  # among the strongest of both, with the same sign


@dataclass(frozen=True)
class SharedPixel:
    pixel: int
    high: list[int]  # concepts, strongest first
    low: list[int]


@dataclass(frozen=True)
class Sharing:
    users: np.ndarray  # per pixel, the concepts that have it among their strongest
    busiest: list[SharedPixel]
    closest: list[SharingPair]
    partners: list[list[SharingPair]]  # per concept, its own closest pairs, with itself first
    mean_shared: float  # over all pairs
    by_chance: float  # if pixels and signs were drawn at random


def find_sharing(concepts: Sequence[Pixels]) -> Sharing:
    width = len(concepts[0].shadow)
    carried = [(c.effect, c.pixel, n) for n, found in enumerate(concepts) for c in found.strongest]
    users = defaultdict(list)
    for effect, pixel, number in sorted(carried, key=lambda entry: -abs(entry[0])):
        users[pixel, effect > 0].append(number)
    shared = defaultdict(list)
    for (pixel, _), numbers in users.items():
        for pair in combinations(sorted(numbers), 2):
            shared[pair].append(pixel)
    pairs = sorted(
        (SharingPair(*item) for item in shared.items()), key=lambda pair: -len(pair.pixels)
    )
    partners: list[list[SharingPair]] = [[] for _ in concepts]
    for entry in pairs:
        for own, other in (entry.concepts, entry.concepts[::-1]):
            if len(partners[own]) < 3 and len(entry.pixels) > 1:
                partners[own].append(SharingPair((own, other), entry.pixels))
    counts = np.bincount([pixel for _, pixel, _ in carried], minlength=width)
    busiest = [p for p in np.argsort(-counts, kind="stable")[:BUSIEST].tolist() if counts[p] > 1]
    sizes = [len(found.strongest) for found in concepts]
    possible = max(1, len(sizes) * (len(sizes) - 1) // 2)
    return Sharing(
        users=counts,
        busiest=[SharedPixel(pixel, users[pixel, True], users[pixel, False]) for pixel in busiest],
        closest=pairs[:CLOSEST],
        partners=partners,
        mean_shared=sum(len(pair.pixels) for pair in pairs) / possible,
        by_chance=sum(a * b for a, b in combinations(sizes, 2)) / (2 * width * possible),
    )


@dataclass(frozen=True)
class ConceptResult:
    definition: Definition  # without its words and ratings
    is_rated: bool
    words: int
    other_words: int
    unanalysed: int  # members from outside the analysed words
    in_both: int
    missing: int
    first_missing: list[str]
    raw: Pixels
    axes: Pixels
    typicality: Typicality


@dataclass(frozen=True)
class Summary:
    """Over the concepts that are sets of words."""

    concepts: int
    raw: Recognition  # means
    axes: Recognition
    raw_focus: float
    axes_focus: float


@dataclass(frozen=True)
class ConceptsStudy:
    concepts: list[ConceptResult]
    too_small: list[str]  # default concepts that the embedding has too few words for
    alpha: float
    summary: Summary | None
    raw_sharing: Sharing
    axes_sharing: Sharing


def study_concepts(
    definitions: Sequence[Definition], resolver: Resolver, axes: Axes, seed: int
) -> ConceptsStudy:
    concepts, too_small = _resolve_all(definitions, resolver)
    if not concepts:
        raise NotApplicableError(
            "The default concepts come from the English WordNet, and this embedding does not look "
            "English or has too few of its words. Add word lists as [[concepts]] in the settings."
        )
    pool, analysed = resolver.pool, resolver.analysed
    raw = study_pixels(Pool(pool.vectors, analysed), concepts, seed)
    turned = study_pixels(Pool(axes.transform(pool.vectors), analysed), concepts, seed)
    ranked = rank_words(pool, concepts, [pixels.shadow for pixels in raw], axes.mean)
    results = [
        _result(*parts, analysed) for parts in zip(concepts, raw, turned, ranked, strict=True)
    ]
    sharing = find_sharing(raw), find_sharing(turned)
    return ConceptsStudy(results, too_small, ALPHA, _summarise(results), *sharing)


def _resolve_all(
    definitions: Sequence[Definition], resolver: Resolver
) -> tuple[list[Membership], list[str]]:
    concepts, too_small = [], []
    for definition in (d for d in definitions if d.group != "parts"):
        is_default = definition.group != "yours"
        try:
            concept = resolver.resolve(definition)
        except TooFewWordsError:
            if not is_default:
                raise
            concept = None
        if concept is None or (is_default and len(concept.rows) < FEWEST_BY_DEFAULT):
            too_small.append(definition.name)
        else:
            concepts.append(concept)
    return concepts, too_small


def _result(
    concept: Membership, raw: Pixels, axes: Pixels, typicality: Typicality, analysed: int
) -> ConceptResult:
    unanalysed = int((concept.rows >= analysed).sum())
    rest = analysed - len(concept.rows) + unanalysed
    return ConceptResult(
        definition=replace(concept.definition, words=None, ratings=None),
        is_rated=concept.ratings is not None,
        words=len(concept.rows),
        other_words=rest if concept.rivals is None else len(concept.rivals),
        unanalysed=unanalysed,
        in_both=concept.in_both,
        missing=len(concept.missing),
        first_missing=concept.missing[:MISSING_SHOWN],
        raw=raw,
        axes=axes,
        typicality=typicality,
    )


def _summarise(results: Sequence[ConceptResult]) -> Summary | None:
    def mean(scores: Sequence[Recognition]) -> Recognition:
        return Recognition(*np.mean([list(vars(s).values()) for s in scores], axis=0).tolist())

    sets = [result for result in results if not result.is_rated]
    if not sets:
        return None
    raw, axes = [r.raw.recognition for r in sets], [r.axes.recognition for r in sets]
    focus = np.mean([(r.raw.focus, r.axes.focus) for r in sets], axis=0).tolist()
    return Summary(len(sets), mean(raw), mean(axes), *focus)
