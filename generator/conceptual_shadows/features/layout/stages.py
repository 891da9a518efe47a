"""The layout of the raw dimensions."""

from pathlib import Path

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import choose_examples
from conceptual_shadows.core.items import Items
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.layout.study import (
    GALLERY,
    DimensionMap,
    LayoutStudy,
    map_dimensions,
)
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.pipeline.stages import setting, stage, use
from conceptual_shadows.readers.layout_file import load_layout


@stage("Laying out the dimensions")
def dimension_map(
    items: Items = use(items),
    method: str = setting("layout.method"),
    file: Path | None = setting("layout.file"),
    seed: int = setting("seed"),
) -> DimensionMap:
    saved = load_layout(file) if file else None
    if saved and len(saved.cells) != items.dimensions:
        raise ShadowsError(
            f"{file}: this layout is for {len(saved.cells):,} dimensions, and {items.name} "
            f"has {items.dimensions:,}. Remove `file` from [layout] to fit a new one."
        )
    return map_dimensions(items.vectors, method, saved, seed)


@stage(store=False)
def raw_basis(found: DimensionMap = use(dimension_map)) -> Basis:
    return Basis("raw", found.layout, found.scale)


@stage()
def study(
    embeddings: Embeddings = use(embeddings),
    items: Items = use(items),
    raw: DimensionMap = use(dimension_map),
    gallery: list[str] | None = setting("layout.gallery"),
) -> LayoutStudy:
    examples = choose_examples(embeddings, items, gallery, GALLERY)
    return LayoutStudy(raw.layout.shape, raw.layout.cells, raw, examples)
