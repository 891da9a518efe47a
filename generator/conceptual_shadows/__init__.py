"""See what is inside an embedding. Heavy libraries load on first use."""

import importlib
from typing import TYPE_CHECKING, Any

from conceptual_shadows.errors import ShadowsError

if TYPE_CHECKING:
    from conceptual_shadows.core.arranging import fit_layout
    from conceptual_shadows.core.embeddings import Embeddings
    from conceptual_shadows.core.head import LinearHead
    from conceptual_shadows.core.layout import Layout
    from conceptual_shadows.features.axes.fit import fit_axes
    from conceptual_shadows.features.concepts.api import concept_shadow
    from conceptual_shadows.features.convolution.api import load_cnn, train_cnn
    from conceptual_shadows.features.mistakes.api import explain
    from conceptual_shadows.features.pos.occlusion import occlude
    from conceptual_shadows.opening import open
    from conceptual_shadows.readers.layout_file import load_layout
    from conceptual_shadows.readers.taggers import load_tagger
    from conceptual_shadows.readers.vectors import load_embeddings
    from conceptual_shadows.render.picture import shadow
    from conceptual_shadows.space import Space

_HOMES = {
    "Embeddings": "core.embeddings",
    "Layout": "core.layout",
    "LinearHead": "core.head",
    "Space": "space",
    "explain": "features.mistakes.api",
    "fit_axes": "features.axes.fit",
    "fit_layout": "core.arranging",
    "concept_shadow": "features.concepts.api",
    "load_cnn": "features.convolution.api",
    "load_embeddings": "readers.vectors",
    "load_layout": "readers.layout_file",
    "load_tagger": "readers.taggers",
    "open": "opening",
    "occlude": "features.pos.occlusion",
    "shadow": "render.picture",
    "train_cnn": "features.convolution.api",
}
__all__ = [
    "Embeddings",
    "Layout",
    "LinearHead",
    "ShadowsError",
    "Space",
    "concept_shadow",
    "explain",
    "fit_axes",
    "fit_layout",
    "load_cnn",
    "load_embeddings",
    "load_layout",
    "load_tagger",
    "occlude",
    "open",
    "shadow",
    "train_cnn",
]


def _load(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


if not TYPE_CHECKING:  # or a checker would accept any name
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
