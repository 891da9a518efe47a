"""`concept_shadow`: a concept in both bases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes.stages import bases
from conceptual_shadows.features.concepts.stages import define, draw_concept
from conceptual_shadows.opening import space_of
from conceptual_shadows.render.picture import Shadows, shadows_in

Concept = str | Iterable[str] | Iterable[Sequence[str]] | Mapping[str, float]


def concept_shadow(
    concept: Concept,
    against: str | Iterable[str] | None = None,
    embeddings: Embeddings | str | Path | None = None,
    seed: int = 0,
) -> Shadows:
    """The shadow of a WordNet class (`dog.n.01`, `noun.food`), or of words, pairs or ratings.

    It stands against the rest of the analysed words, or against another class or list. Each picture
    has its own colour scale. The axes are fitted once, and cached.
    """
    if against is not None and any(isinstance(side, Mapping) for side in (concept, against)):
        raise ShadowsError("Ratings already contrast high with low. Leave out `against`.")
    sides = [_as_entry(side) for side in (concept, against) if side is not None]
    if len(sides) > 1 and any("pairs" in side for side in sides):
        raise ShadowsError("Pairs already contrast first with second words. Leave out `against`.")
    space = space_of(embeddings, {"concepts": sides, "seed": seed}, "concept_shadow")
    first, *rivals = map(define, space.settings.concepts)
    for rival in rivals:
        first = replace(first, name=f"{first.name} against {rival.name}", against=rival.name)
    values, members = space.run.call(draw_concept, [first, *rivals])
    scaled = {n: replace(b, scale=colour_scale(values[n])) for n, b in space.get(bases).items()}
    unit = 1 if first.ratings else space.items.unit  # correlations have none
    return shadows_in(scaled, values, first.name, unit, members)


def _as_entry(concept: Concept) -> dict[str, object]:
    if isinstance(concept, str):
        return {"wordnet": concept}
    if isinstance(concept, Mapping):
        return {"ratings": dict(concept)}
    if not isinstance(concept, Iterable):
        return {"words": concept}
    listed = list(concept)
    return {"pairs" if listed and isinstance(listed[0], list | tuple) else "words": listed}
