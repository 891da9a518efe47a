"""A concept's shadow in both bases."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from conceptual_shadows.core.statistics import colour_scale
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes.stages import readable_axes
from conceptual_shadows.features.concepts.membership import Definition, Resolver
from conceptual_shadows.features.concepts.pixels import Pool
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.overview.stages import embeddings as table
from conceptual_shadows.features.overview.stages import taxonomy, vocabulary
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.pipeline.stages import Run
from conceptual_shadows.render.picture import Shadow, save_sheet, sheet_png


@dataclass(frozen=True)
class ConceptShadow:
    """It displays itself in a notebook. Each picture has its own colour scale."""

    raw: Shadow = field(repr=False)
    axes: Shadow = field(repr=False)
    topics: list[tuple[int, str]]  # the strongest named axes
    words: list[str] = field(repr=False)  # the members that have a vector

    def save(self, path: str | Path) -> None:
        """Write both pictures as one PNG."""
        save_sheet(self._rows(), Path(path))

    def _repr_png_(self) -> bytes:
        return sheet_png(self._rows())

    def _rows(self) -> dict[str, list[Shadow]]:
        return {"raw dimensions": [self.raw], "readable axes": [self.axes]}


def concept_shadow(
    concept: str | Iterable[str] | Mapping[str, float],
    against: str | Iterable[str] | None = None,
    embeddings: str | Path | None = None,
    seed: int = 0,
) -> ConceptShadow:
    """The shadow of a WordNet class (`dog.n.01`, `noun.food`), of words, or of words with ratings.

    It stands against the rest of the vocabulary, or against another class or list. `embeddings` is
    a SPEC, as on the command line. The axes are fitted once, and cached.
    """
    from conceptual_shadows.features.concepts.stages import define

    if not isinstance(embeddings, str | Path | None):
        raise ShadowsError("`embeddings` must be a name or a path, as for `load_embeddings`.")
    if against is not None and any(isinstance(side, Mapping) for side in (concept, against)):
        raise ShadowsError("Ratings already contrast high with low. Leave out `against`.")
    sides = [_as_entry(side) for side in (concept, against) if side is not None]
    source = {"embeddings": str(embeddings)} if embeddings else {}
    settings = parse_settings({"concepts": sides, "seed": seed, **source}, Path(), "concept_shadow")
    first, *rivals = map(define, settings.concepts)
    if rivals:
        first = replace(
            first, name=f"{first.name} against {rivals[0].name}", against=rivals[0].name
        )
    return draw_concept(Run(settings), first, *rivals)


def draw_concept(run: Run, concept: Definition | str, *referred_to: Definition) -> ConceptShadow:
    """A text is a WordNet class. A mistake in it fails before anything is fitted."""
    definition = Definition(concept, wordnet=concept) if isinstance(concept, str) else concept
    resolver = Resolver(
        [definition, *referred_to],
        run.get(vocabulary),
        partial(run.get, table),
        partial(run.get, taxonomy),
    )
    found, pool = resolver.resolve(definition), resolver.pool
    readable, layout = run.get(readable_axes), run.get(dimension_map).layout
    raw = Pool(pool.vectors, resolver.analysed).shadow(found)
    if found.ratings is None:
        turned = readable.axes.unmixing @ raw  # a difference of means turns like any direction
    else:
        turned = Pool(readable.axes.transform(pool.vectors), resolver.analysed).shadow(found)
    return ConceptShadow(
        Shadow(raw, layout, definition.name, colour_scale(raw)),
        Shadow(turned, readable.axes.layout, definition.name, colour_scale(turned)),
        [(axis, str(readable.names[axis])) for axis in readable.strongest(turned)],
        [pool.words[row] for row in found.rows],
    )


def _as_entry(concept: str | Iterable[str] | Mapping[str, float]) -> dict[str, object]:
    if isinstance(concept, str):
        return {"wordnet": concept}
    if isinstance(concept, Mapping):
        return {"ratings": dict(concept)}
    return {"words": list(concept) if isinstance(concept, Iterable) else concept}
