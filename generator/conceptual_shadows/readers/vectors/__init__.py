"""Word vectors from wherever a SPEC points."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.downloads import find_pipeline
from conceptual_shadows.readers.files import on_disk, reading
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors import input_table, pipeline, vector_file


@dataclass(frozen=True)
class _Source:
    kind: Literal["file", "pipeline", "model"]
    place: str
    layer: int | None = None


def identify_embeddings(spec: str | Path) -> Provenance:
    """Name and hash the input, downloading it if need be, without loading a heavy library."""
    source = _locate(str(spec))
    if source.layer is not None:
        from conceptual_shadows.readers import hidden_states

        return hidden_states.identify(source.place, source.layer)
    if source.kind == "model":
        return input_table.identify(source.place)
    if source.kind == "pipeline":
        return pipeline.identify(source.place)
    return vector_file.identify(Path(source.place))


def load_embeddings(
    spec: str | Path,
    labels: str | Path | None = None,
    word_column: str | int | None = None,
    vector_column: str | int | None = None,
) -> Embeddings:
    """Load every word. `labels` is a file with the word of each row, for a bare matrix.

    The columns of a table, or of `labels`, need naming only where it leaves a choice.
    """
    source = _locate(str(spec))
    word_file = Path(labels).expanduser() if labels else None
    if source.layer is not None:
        from conceptual_shadows.readers import hidden_states

        return hidden_states.load(source.place, source.layer)
    with reading(Path(source.place)):
        if source.kind == "model":
            return input_table.load(source.place)
        if source.kind == "pipeline":
            return pipeline.load(source.place, word_file)
        return vector_file.load(Path(source.place), word_file, word_column, vector_column)


def _locate(spec: str) -> _Source:
    if not spec.strip() or "\0" in spec or re.search(r"\bhttps?:/", spec):
        raise ShadowsError(
            f"{spec!r} is not a pipeline's name, a file or hf:MODEL. If it is a link, download the "
            "file first."
        )
    with reading(Path(spec)):
        if spec.lower().startswith("hf:"):
            return _locate_model(spec[3:].strip())
        path = _expanded(spec)
        if on_disk(path)[0].is_file():
            return _Source("file", str(path))
        if (path / "config.json").is_file():
            return _Source("model", str(path))
        if path.is_dir() and not find_pipeline(str(path)):
            raise ShadowsError(
                f"{path}: this folder is neither a spaCy pipeline (config.cfg and meta.json) nor a "
                "Hugging Face model (config.json). Name the file of vectors itself."
            )
        if path.is_dir() or spec.isidentifier():
            return _Source("pipeline", str(path))
        if not path.suffix and not path.parent.exists():
            raise ShadowsError(
                f"{path}: no such file or folder. Check the path; for a Hugging Face model, write "
                f"hf:{path.parent.name}/{path.name}"
            )
        path.stat()
    raise ShadowsError(f"{path}: is not a regular file. Save the vectors to a file first.")


def _locate_model(body: str) -> _Source:
    model, at, layer = body.rpartition("@")
    if not at or _expanded(body).is_dir():
        return _Source("model", str(_expanded(body)) if body else body)
    if not re.fullmatch(r"-?[0-9]{1,4}", layer.strip()):
        raise ShadowsError(f"hf:{body}: {layer!r} is not a layer's number. Write hf:{model}@6.")
    return _Source("model", str(_expanded(model)), int(layer))


def _expanded(path: str) -> Path:
    return Path(path).expanduser() if path.startswith("~/") else Path(path)
