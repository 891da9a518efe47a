"""Word vectors from wherever a SPEC points."""

from pathlib import Path

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import on_disk, reading
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.specs import parse_spec
from conceptual_shadows.readers.vectors import hidden_states, input_table, pipeline, vector_file


def identify_embeddings(spec: str | Path) -> Provenance:
    """Name and hash the input, downloading it if need be, without loading a heavy library."""
    source = parse_spec(spec)
    if source.layer is not None:
        return hidden_states.identify(source.place, source.layer)
    with reading(Path(source.place)):
        if source.kind == "model":
            return input_table.identify(source.place)
        if source.kind == "pipeline":
            return pipeline.identify(source.place)
        return vector_file.identify(_existing_file(source.place))


def load_embeddings(
    spec: str | Path,
    labels: str | Path | None = None,
    word_column: str | int | None = None,
    vector_column: str | int | None = None,
) -> Embeddings:
    """Load every word. `labels` is a file with the word of each row, for a bare matrix.

    The columns of a table, or of `labels`, need naming only where it leaves a choice.
    """
    source = parse_spec(spec)
    word_file = Path(labels).expanduser() if labels else None
    if source.layer is not None:
        return hidden_states.load(source.place, source.layer, word_file)
    with reading(Path(source.place)):
        if source.kind == "model":
            return input_table.load(source.place, word_file, word_column)
        if source.kind == "pipeline":
            return pipeline.load(source.place, word_file, word_column)
        return vector_file.load(_existing_file(source.place), word_file, word_column, vector_column)


def _existing_file(place: str) -> Path:
    path = Path(place)
    if on_disk(path)[0].is_file():
        return path
    if not path.suffix and not path.parent.exists():
        raise ShadowsError(
            f"{path}: no such file or folder. Check the path; for a Hugging Face model, write "
            f"hf:{path.parent.name}/{path.name}"
        )
    path.stat()
    raise ShadowsError(f"{path}: is not a regular file. Save the vectors to a file first.")
