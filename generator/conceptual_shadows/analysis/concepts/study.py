"""Every concept of a report, in both bases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.analysis.axes.basis import Axes
from conceptual_shadows.analysis.concepts.definitions import Definition
from conceptual_shadows.analysis.concepts.membership import Membership, Resolver, TooFewWordsError
from conceptual_shadows.analysis.concepts.pixels import Pixels, study_pixels
from conceptual_shadows.analysis.concepts.recognition import Recognition
from conceptual_shadows.analysis.concepts.shadows import Basis
from conceptual_shadows.analysis.concepts.sharing import Sharing, find_sharing
from conceptual_shadows.analysis.concepts.significance import ALPHA
from conceptual_shadows.analysis.concepts.typicality import Typicality, rank_words
from conceptual_shadows.errors import NotApplicableError

FEWEST_BY_DEFAULT = 8
MISSING_SHOWN = 10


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
    raw = study_pixels(Basis(pool.vectors, analysed), concepts, seed)
    turned = study_pixels(Basis(axes.transform(pool.vectors), analysed), concepts, seed)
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
