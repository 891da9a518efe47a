"""The Concepts page, and a page for each concept."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.axes.stages import bases
from conceptual_shadows.features.concepts.study import ConceptResult, ConceptsStudy
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.pipeline.stages import shown, use
from conceptual_shadows.render.site import Site


@dataclass(frozen=True)
class ConceptPage:
    number: int
    title: str | None  # none for an explicit name
    slug: str
    concept: ConceptResult


def write(
    site: Site,
    result: ConceptsStudy,
    bases: dict[str, Basis] = use(bases),
    register: RegisterStudy | None = shown("register"),
) -> None:
    pages, pair = _pages(result), (register and register.pair) or []
    for page in pages:
        folder = f"concepts/{page.slug}"
        site.csv(f"{folder}-pixels.csv", _pixel_columns(page.concept))
        if longer_lists := page.concept.typicality.longer_lists:
            site.csv(f"{folder}-words.csv", longer_lists)
        site.page(folder, "concept", page=page, pages=pages, bases=bases, register_pair=pair)
    site.page("concepts", "concepts", pages=pages, bases=bases)


def without_word_lists(result: ConceptsStudy) -> ConceptsStudy:
    """Together, the longer lists can be a whole vocabulary, or a whole file of the user's."""
    concepts = [
        replace(concept, typicality=replace(concept.typicality, longer_lists=None))
        for concept in result.concepts
    ]
    return replace(result, concepts=concepts)


def without_listed_words(result: ConceptsStudy) -> ConceptsStudy:
    concepts = [replace(c, first_missing=[]) for c in without_word_lists(result).concepts]
    return replace(result, concepts=concepts)


def _pages(study: ConceptsStudy) -> list[ConceptPage]:
    found: dict[str, ConceptPage] = {}
    for number, concept in enumerate(study.concepts):
        name = concept.definition.name
        title = None if is_explicit(name) else name
        slug = "-".join(re.findall(r"[a-z0-9]+", (title or "").lower()))[:40]
        if len(slug) < 3 or re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", slug):  # Windows's devices
            slug = f"concept-{number + 1}"
        while slug in found:
            slug += f"-{number + 1}"
        found[slug] = ConceptPage(number, title, slug, concept)
    return list(found.values())


def _pixel_columns(concept: ConceptResult) -> dict[str, Any]:
    bases = concept.pixels
    orders = {name: np.argsort(-np.abs(p.effects), kind="stable") for name, p in bases.items()}
    return {
        "basis": [name for name, order in orders.items() for _ in order],
        "pixel": np.concatenate(list(orders.values())),
        "value": np.concatenate([p.shadow[orders[name]] for name, p in bases.items()]),
        "effect": np.concatenate([p.effects[orders[name]] for name, p in bases.items()]),
        "significant": np.concatenate(
            [np.arange(len(p.shadow)) < p.significant for p in bases.values()]
        ),
    }


PUBLIC = {"embedding": without_word_lists, "lists": without_listed_words}
