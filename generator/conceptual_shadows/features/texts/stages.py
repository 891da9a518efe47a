"""The stages that a report on texts starts from. `for_texts` puts them in place of the words'."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.overview.settings import DEFAULT_EMBEDDING
from conceptual_shadows.features.texts.keywords import Keywords, find_keywords
from conceptual_shadows.features.texts.sample import TextSample, Vectors, draw_sample, lots
from conceptual_shadows.pipeline.cache import library_versions
from conceptual_shadows.pipeline.stages import Node, either, lazily, probe, setting, stage, use
from conceptual_shadows.progress import say
from conceptual_shadows.readers import encoders
from conceptual_shadows.readers.encoders import DEFAULT_ENCODER, Encoder
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.roles import Choice
from conceptual_shadows.readers.specs import parse_spec
from conceptual_shadows.readers.text_tables import TextTable, identify_texts, open_texts
from conceptual_shadows.readers.vectors import identify_embeddings, vector_file
from conceptual_shadows.readers.vectors.hidden_states import LayerEncoder
from conceptual_shadows.storage import digest

T = TypeVar("T")


def for_texts(node: Node[Any]) -> Callable[[Node[T]], Node[T]]:
    """Decorates a stage for words. With texts, `node` runs instead, and the other is untouched."""
    return lambda for_words: either(setting("texts.file"), node, for_words)


@probe
def texts_identity(spec: str = setting("texts.file")) -> Provenance:
    return identify_texts(spec)


@stage(store=False)
def table(
    spec: str = setting("texts.file"),
    text: Choice = setting("texts.text_column"),
    vector: Choice = setting("texts.vector_column"),
    identity: Provenance = use(texts_identity),
) -> TextTable:
    return open_texts(spec, text, vector)


@stage()
def has_vectors(table: TextTable = use(table)) -> bool:
    return bool(table.vectors)


@stage(store=False)
def vector_source(
    spec: str = setting("embeddings.source"), has_vectors: Callable[[], bool] = lazily(has_vectors)
) -> str | None:
    """A SPEC, or None for the table's own vectors."""
    if spec == DEFAULT_EMBEDDING:
        return None if has_vectors() else f"hf:{DEFAULT_ENCODER}"
    source = parse_spec(spec)
    if source.kind == "pipeline" and not _is_parts(source.place):
        raise ShadowsError(
            f"{spec} has vectors for words, not for texts. With texts, --embeddings (`source` "
            "under [embeddings]) names an encoder hf:MODEL, or a matrix with a row for each text."
        )
    return spec


@probe
def vectors_identity(spec: str | None = use(vector_source)) -> Provenance | None:
    if spec is None:
        return None
    source = parse_spec(spec)
    if source.kind == "model" and source.layer is None:
        found = encoders.identify(source.place)
        return found if source.place == DEFAULT_ENCODER else found.given_as(spec, "embedding")
    found = vector_file.identify(Path(spec)) if _is_parts(spec) else identify_embeddings(spec)
    return found.given_as(spec, "embedding")


def _is_parts(place: str) -> bool:
    return any(Path(place).rglob("*.parquet"))


@stage(store=False)
def encoder(
    spec: str | None = use(vector_source),
    identity: Provenance | None = use(vectors_identity),
    prompt: str | None = setting("texts.prompt"),
    query_prompt: str | None = setting("texts.query_prompt"),
) -> Encoder | None:
    """None for ready vectors."""
    if not (spec and identity) or (source := parse_spec(spec)).kind != "model":
        return None
    given = source.place, digest(identity.hash, *library_versions()), prompt, query_prompt
    return Encoder(*given) if source.layer is None else LayerEncoder(*given, source.layer)


@stage(store=False)
def vectors(
    table: TextTable = use(table),
    spec: str | None = use(vector_source),
    encoder: Encoder | None = use(encoder),
    identity: Provenance = use(texts_identity),
) -> Vectors:
    def encoded(rows: np.ndarray, texts: list[str]) -> tuple[np.ndarray, int]:
        assert encoder
        found = encoder.encode(texts)
        return found.vectors, int(found.cut.sum())

    if encoder:
        return Vectors(encoder.name, "encoder", encoded)
    if spec:
        path = Path(spec)
        return Vectors(
            path.name, "file", lambda rows, texts: (table.beside(path, rows, texts), None)
        )
    return Vectors(table.name, "column", lambda rows, _: (table.matrix(rows), None), table.width)


@stage("Reading the texts")
def sample(
    table: TextTable = use(table),
    vectors: Vectors = use(vectors),
    max_texts: int = setting("texts.max_texts"),
    seed: int = setting("seed"),
) -> TextSample:
    found = draw_sample(table, lots(table.texts(), seed), vectors, max_texts, seed)
    counts = found.counts
    notes = {
        "empty": counts.empty,
        "repeated": counts.repeated,
        "without a vector": counts.without_vector or None,
        "cut at the model's limit": counts.cut,
        "sampled" if found.items.selection.capped else "analysed": len(found.items),
    }
    columns = " to ".join(map(str, dict.fromkeys(table.vectors[:1] + table.vectors[-1:])))
    origin = columns if vectors.source == "column" else vectors.name
    said = ", ".join(f"{count:,} {note}" for note, count in notes.items() if count is not None)
    roles = f"texts from {table.text}; vectors from {origin}"
    say(f"{table.name}: {counts.rows:,} rows; {roles}; {said}")
    return found


@stage(store=False)
def items(sample: TextSample = use(sample)) -> Items:
    return sample.items


@stage(store=False)
def embeddings(items: Items = use(items)) -> Embeddings:
    """Only the analysed texts: the others may be millions, and not yet encoded."""
    return Embeddings(items.name, items.labels, items.vectors, unit=items.unit)


@stage(store=False)
def nothing() -> None:
    """For `for_texts`, in place of what only words have."""


@stage("Counting the words")
def keywords(items: Items = use(items)) -> Keywords:
    return find_keywords(items.labels, items.vectors)
