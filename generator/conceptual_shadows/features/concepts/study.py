"""Every concept of a report in every basis, and the pixels that concepts share."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.records import spread
from conceptual_shadows.core.statistics import Moments, moments
from conceptual_shadows.core.threads import in_parallel
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.concepts.association import Association, associate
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
WIDEST_IN_PARALLEL = 1024  # for wider models, two bases at once take too much memory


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
    definition: Definition  # without its words, pairs and ratings
    is_rated: bool
    is_paired: bool
    reused: int  # pairs left out, since they repeat a word
    words: int
    other_words: int
    unanalysed: int  # members from outside the analysed words
    in_both: int
    missing: int
    first_missing: list[str]
    pixels: dict[str, Pixels] = field(metadata=spread())
    typicality: Typicality
    association: Association | None = None


@dataclass(frozen=True)
class Summary:
    """Over the concepts that are sets of words."""

    concepts: int
    recognition: dict[str, Recognition] = field(metadata=spread())  # means
    focus: dict[str, float] = field(metadata=spread("{}_focus"))


@dataclass(frozen=True)
class ConceptsStudy:
    concepts: list[ConceptResult]
    too_small: list[str]  # default concepts that the embedding has too few words for
    alpha: float
    summary: Summary | None
    sharing: dict[str, Sharing] = field(metadata=spread("{}_sharing"))


Drawn = dict[str, ConceptResult | None]  # by name; none for a default one with too few words


def draw_concepts(
    definitions: Sequence[Definition],
    resolver: Resolver,
    bases: Mapping[str, Basis],
    seed: int,
    recall: Callable[[str, Callable[[], Moments]], Moments],
) -> Drawn:
    """`recall` keeps what rests on no concept."""
    resolved = {d.name: _resolve(d, resolver) for d in definitions if d.group != "parts"}
    drawn: Drawn = dict.fromkeys(resolved)
    if not (concepts := list(filter(None, resolved.values()))):
        return drawn
    pool, analysed = resolver.pool, resolver.analysed

    def in_basis(basis: Basis) -> list[Pixels]:
        values = basis.encode(pool.vectors)
        summary = recall(f"moments, {basis.name}", lambda: moments(values[:analysed]))
        return study_pixels(Pool(values, analysed), concepts, seed, summary)

    each = in_parallel if pool.dimensions <= WIDEST_IN_PARALLEL else map
    found = dict(zip(bases, each(in_basis, list(bases.values())), strict=True))
    shadows = [pixels.shadow for pixels in found["raw"]]
    ranked = rank_words(pool, concepts, shadows, np.asarray(bases["axes"].mean))
    for number, (concept, typicality) in enumerate(zip(concepts, ranked, strict=True)):
        result = _result(concept, {n: found[n][number] for n in bases}, typicality, analysed)
        association = associate(pool, concept, seed) if concept.targets else None
        drawn[concept.definition.name] = replace(result, association=association)
    return drawn


def study_concepts(own: Drawn, defaults: Drawn) -> ConceptsStudy:
    """The user's come first. One of theirs replaces a default one of the same name."""
    first = {name: found for name, found in own.items() if found and found.definition.is_own}
    taken = set(map(str.casefold, first))
    drawn = first | {name: own.get(name, d) for name, d in defaults.items() if name not in taken}
    if not (results := list(filter(None, drawn.values()))):
        raise NotApplicableError(
            "The default concepts come from the English WordNet, and this embedding does not look "
            "English or has too few of its words. Add word lists as [[concepts]] in the settings."
        )
    too_small = [name for name, found in drawn.items() if found is None]
    sharing = {name: find_sharing([r.pixels[name] for r in results]) for name in results[0].pixels}
    return ConceptsStudy(results, too_small, ALPHA, _summarise(results), sharing)


def _resolve(definition: Definition, resolver: Resolver) -> Membership | None:
    if definition.is_own:
        return resolver.resolve(definition)
    with suppress(TooFewWordsError):
        if len((concept := resolver.resolve(definition)).rows) >= FEWEST_BY_DEFAULT:
            return concept
    return None


def _result(
    concept: Membership, pixels: dict[str, Pixels], typicality: Typicality, analysed: int
) -> ConceptResult:
    unanalysed = int((concept.rows >= analysed).sum())
    rest = analysed - len(concept.rows) + unanalysed
    return ConceptResult(
        definition=replace(concept.definition, words=None, ratings=None, pairs=None, targets=None),
        is_rated=concept.ratings is not None,
        is_paired=concept.paired,
        reused=concept.reused,
        words=len(concept.rows),
        other_words=rest if concept.rivals is None else len(concept.rivals),
        unanalysed=unanalysed,
        in_both=concept.in_both,
        missing=len(concept.missing),
        first_missing=concept.missing[:MISSING_SHOWN],
        pixels=pixels,
        typicality=typicality,
    )


def _summarise(results: Sequence[ConceptResult]) -> Summary | None:
    def mean(scores: Sequence[Recognition]) -> Recognition:
        return Recognition(*np.mean([list(vars(s).values()) for s in scores], axis=0).tolist())

    sets = [result for result in results if not result.is_rated]
    if not sets:
        return None
    by_basis = {name: [result.pixels[name] for result in sets] for name in sets[0].pixels}
    return Summary(
        len(sets),
        {name: mean([p.recognition for p in found]) for name, found in by_basis.items()},
        {name: float(np.mean([p.focus for p in found])) for name, found in by_basis.items()},
    )
