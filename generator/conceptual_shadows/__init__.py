"""See what is inside an embedding. Heavy libraries load on first use."""

import importlib
from typing import Any

from conceptual_shadows.errors import ShadowsError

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
    "open": "space",
    "occlude": "features.pos.occlusion",
    "shadow": "render.picture",
    "train_cnn": "features.convolution.api",
}
__all__ = ["ShadowsError"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
