"""Titles, folders and downloads for the concepts' pages."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.concepts.study import ConceptResult, ConceptsStudy


@dataclass(frozen=True)
class Page:
    number: int
    title: str
    slug: str
    concept: ConceptResult


def pages(study: ConceptsStudy, stand_in: str) -> list[Page]:
    """An explicit name gives way to `stand_in` and a number."""
    found: dict[str, Page] = {}
    for number, concept in enumerate(study.concepts):
        name = concept.definition.name
        title = f"{stand_in} {number + 1}" if is_explicit(name) else name
        slug = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:40]
        if len(slug) < 3 or re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", slug):  # Windows's devices
            slug = f"concept-{number + 1}"
        while slug in found:
            slug += f"-{number + 1}"
        found[slug] = Page(number, title, slug, concept)
    return list(found.values())


def pixel_columns(concept: ConceptResult) -> dict[str, Any]:
    bases = {"raw": concept.raw, "axes": concept.axes}
    orders = {name: np.argsort(-np.abs(p.effects), kind="stable") for name, p in bases.items()}
    return {
        "basis": [name for name, order in orders.items() for _ in order],
        "pixel": np.concatenate(list(orders.values())).tolist(),
        "value": np.concatenate([p.shadow[orders[name]] for name, p in bases.items()]),
        "effect": np.concatenate([p.effects[orders[name]] for name, p in bases.items()]),
        "significant": [n < p.significant for p in bases.values() for n in range(len(p.shadow))],
    }
