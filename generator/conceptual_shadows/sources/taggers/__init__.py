"""A tagger from wherever a SPEC points."""

from pathlib import Path

from conceptual_shadows.sources.provenance import Provenance
from conceptual_shadows.sources.taggers import pipeline
from conceptual_shadows.sources.taggers.base import Tagger

__all__ = ["Tagger", "identify_tagger", "load_tagger"]


def identify_tagger(spec: str) -> Provenance:
    """Name and hash the model, downloading it if need be, without loading a heavy library."""
    return pipeline.identify(spec)


def load_tagger(spec: str | Path, component: str | None = None) -> Tagger:
    """Load a spaCy pipeline's tagger, or the tagger or morphologizer named `component`."""
    return pipeline.PipelineTagger(str(spec), component)
