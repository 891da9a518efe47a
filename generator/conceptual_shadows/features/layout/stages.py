"""Where each dimension sits in a shadow."""

from pathlib import Path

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
from conceptual_shadows.features.overview.stages import embeddings, seed, vocabulary
from conceptual_shadows.pipeline.stages import setting, stage, use
from conceptual_shadows.readers.layout_file import load_layout

_method = setting(lambda settings: str(settings.layout.method))
_file = setting(lambda settings: settings.layout.file)
_gallery = setting(lambda settings: settings.layout.gallery)


@stage("Laying out the dimensions")
def dimension_map(
    vocabulary: Items = use(vocabulary),
    method: str = use(_method),
    file: Path | None = use(_file),
    seed: int = use(seed),
) -> DimensionMap:
    saved = load_layout(file) if file else None
    if saved and len(saved.cells) != vocabulary.dimensions:
        raise ShadowsError(
            f"{file}: this layout is for {len(saved.cells):,} dimensions, and {vocabulary.name} "
            f"has {vocabulary.dimensions:,}. Remove `file` from [layout] to fit a new one."
        )
    return map_dimensions(vocabulary.vectors, method, saved, seed)


@stage(None)
def study(
    embeddings: Embeddings = use(embeddings),
    vocabulary: Items = use(vocabulary),
    raw: DimensionMap = use(dimension_map),
    gallery: list[str] | None = use(_gallery),
) -> LayoutStudy:
    examples = choose_examples(embeddings, vocabulary, gallery, GALLERY)
    return LayoutStudy(raw.layout.shape, raw.layout.cells, raw, examples)
