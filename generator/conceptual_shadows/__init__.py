"""See what is inside an embedding. Heavy libraries load on first use."""

import importlib
from typing import Any

from conceptual_shadows.errors import ShadowsError

_HOMES = {
    "Embeddings": "analysis.embeddings",
    "Layout": "analysis.grid",
    "LinearHead": "analysis.head",
    "explain": "api.explain",
    "fit_axes": "api.axes",
    "fit_layout": "analysis.layout",
    "concept_shadow": "api.concepts",
    "load_cnn": "api.cnn",
    "load_embeddings": "sources.embeddings",
    "load_layout": "sources.layout_file",
    "load_tagger": "sources.taggers",
    "occlude": "analysis.occlusion",
    "shadow": "api.shadow",
    "train_cnn": "api.cnn",
}
__all__ = ["ShadowsError"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
