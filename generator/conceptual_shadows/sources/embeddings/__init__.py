"""Word vectors from wherever a SPEC points."""

from pathlib import Path

from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.sources.embeddings import pipeline
from conceptual_shadows.sources.provenance import Provenance


def identify_embeddings(spec: str) -> Provenance:
    """Name and hash the input, downloading it if need be, without loading a heavy library."""
    return pipeline.identify(spec)


def load_embeddings(spec: str | Path, labels: str | Path | None = None) -> Embeddings:
    """Load every word. `labels` is a file with the word of each row, for a bare matrix."""
    return pipeline.load(str(spec))
