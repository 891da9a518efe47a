"""A tagger from wherever a SPEC points: a spaCy pipeline's name or folder, or `hf:MODEL`."""

import os
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.taggers import classifier, pipeline
from conceptual_shadows.readers.taggers.base import Tagger

__all__ = ["Tagger", "identify_tagger", "load_tagger"]


def identify_tagger(spec: str) -> Provenance:
    """Name and hash the model, downloading it if need be, without loading a heavy library."""
    model = _hub_model(spec)
    return pipeline.identify(spec) if model is None else classifier.identify(model)


def load_tagger(spec: str | Path, component: str | None = None) -> Tagger:
    """`component` picks among a spaCy pipeline's taggers and morphologizers."""
    spec = os.path.expanduser(spec)  # noqa: PTH111 (a name must stay as it is)
    model = _hub_model(spec)
    if model is None:
        return pipeline.PipelineTagger(spec, component)
    if component is not None:
        raise ShadowsError(f"{spec}: only a spaCy pipeline has components. Remove `component`.")
    return classifier.ClassifierTagger(model)


def _hub_model(spec: str) -> str | None:
    if spec[:3].lower() == "hf:":
        model, mark, layer = spec[3:].rpartition("@")
        if mark and layer.isdecimal() and not Path(spec[3:]).is_dir():
            raise ShadowsError(f"{spec}: a tagger is read at its last layer. Use hf:{model}.")
        return os.path.expanduser(spec[3:].strip())  # noqa: PTH111
    if Path(spec, "config.json").is_file() and not Path(spec, "config.cfg").is_file():
        return spec
    return None
