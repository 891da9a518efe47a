"""From what a caller gives (a SPEC, a project, a matrix, a data frame) to a `Space`."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.statistics import as_matrix
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.features.texts import stages as text_stages
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import choose
from conceptual_shadows.pipeline.sections import kind_of
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.pipeline.stages import Node
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.roles import Choice
from conceptual_shadows.readers.text_tables import identify_table, texts_in_memory
from conceptual_shadows.readers.vectors.tabular import WORDS
from conceptual_shadows.space import Space
from conceptual_shadows.storage import digest

Source = str | os.PathLike[str] | Embeddings | np.ndarray


def open(
    source: Any = None,
    labels: Iterable[str] | None = None,
    *,
    texts: Any = None,
    text_column: Choice = None,
    vector_column: Choice = None,
    seed: int = 0,
) -> Space:
    """Open a SPEC, an `Embeddings`, a project, a data frame, or a matrix with its `labels`.

    `texts` is a file, a list or a data frame. With it, `source` is an encoder or a matrix.
    """
    if hasattr(source, "columns") and texts is None and labels is None:
        source, labels, texts = _read_frame(source, text_column, vector_column)
    if texts is not None:
        if labels is not None:
            raise ShadowsError("Give `labels` for words or `texts` for texts, but not both.")
        return _open_texts(source, texts, text_column, vector_column, seed)
    if isinstance(source, str | os.PathLike) and Path(source, "mkdocs.yml").is_file():
        return Space(choose(Project.locate(Path(source))).settings)
    if labels is not None or not isinstance(source, str | os.PathLike | Embeddings | None):
        source = _table_of(source, labels)
    return space_of(source, {"seed": seed}, "open")


def _read_frame(frame: Any, text: Choice, vector: Choice) -> tuple[Any, Any, Any]:
    """A matrix and its words, where the index or a column says so; else texts."""
    if hasattr(frame, "index") and all(kind.kind in "fiu" for kind in frame.dtypes):
        return frame.to_numpy(), frame.index, None
    if text is None and any(re.fullmatch("(?i)word|token|lemma", str(c)) for c in frame.columns):
        table = texts_in_memory("the data frame", frame, vector=vector, role=WORDS)
        if table.vectors:
            return table.matrix(np.arange(len(frame))), list(table.texts()), None
    return None, None, frame


def rival_of(space: Space, other: Any) -> Space:
    """What `space.compare` was given. For a space of texts, a SPEC gives vectors of those texts."""
    from conceptual_shadows.features.edit.api import Edited

    seed, of_texts = space.settings.seed, kind_of(space.settings) == "texts"
    if isinstance(other, Edited):
        labels, texts = (None, other.labels) if of_texts else (other.labels, None)
        return open(other.vectors, labels, texts=texts, seed=seed)
    if of_texts and isinstance(other, str | os.PathLike):
        nodes: list[Node[Any]] = [text_stages.table, text_stages.texts_identity]
        same = {node: space.get(node) for node in nodes}
        chosen = space.settings.texts.model_dump(exclude={"prompt", "query_prompt"})
        return space_of(other, {"texts": chosen, "seed": seed}, "compare", same)
    return other if isinstance(other, Space) else open(other, seed=seed)


def _open_texts(source: Any, texts: Any, text: Choice, vector: Choice, seed: int) -> Space:
    is_spec = isinstance(source, str | os.PathLike | None)
    given: dict[Node[Any], Any] = {}
    if isinstance(texts, str | os.PathLike):
        if not is_spec:
            raise ShadowsError("With a matrix, `texts` must be a list or a data frame, not a file.")
        file = os.fspath(texts)
    else:
        names = texts if isinstance(texts, Mapping) else getattr(texts, "columns", None)
        columns = {"text": list(texts)} if names is None else {name: texts[name] for name in names}
        if not is_spec:
            matrix, count = as_matrix(source), len(next(iter(columns.values()), ()))
            if len(matrix) != count:
                raise ShadowsError(
                    f"The matrix has {len(matrix):,} rows, and there are {count:,} texts. Give one "
                    "row for each text."
                )
            columns[vector := "the matrix"] = matrix
        table, file = texts_in_memory("your texts", columns, text, vector), "in_memory"
        given = {text_stages.table: table, text_stages.texts_identity: identify_table(table)}
    chosen = {"file": file, "text_column": text, "vector_column": vector}
    return space_of(source if is_spec else None, {"texts": chosen, "seed": seed}, "open", given)


def space_of(
    embeddings: Source | None,
    settings: Mapping[str, Any],
    caller: str,
    given: Mapping[Node[Any], Any] | None = None,
) -> Space:
    """For a function that takes an embedding by its SPEC or in memory, with some settings."""
    given = dict(given or {})
    if isinstance(embeddings, Embeddings):
        identity = Provenance(
            "embeddings", embeddings.name, None, _hash(embeddings), ("embedding",)
        )
        given |= {
            overview.embeddings: embeddings.for_analysis(),
            overview.embeddings_identity: identity,
        }
    elif isinstance(embeddings, str | os.PathLike):
        settings = {**settings, "embeddings": os.fspath(embeddings)}
    elif embeddings is not None:
        raise ShadowsError("`embeddings` must be a name, a path, or what `load_embeddings` gives.")
    return Space(parse_settings(dict(settings), Path.cwd(), caller), given)


def _table_of(vectors: object, labels: Iterable[str] | None) -> Embeddings:
    if isinstance(vectors, str | os.PathLike | Embeddings | None):
        raise ShadowsError(
            "`labels` go with a matrix. For a file, use load_embeddings(spec, labels)."
        )
    matrix, names = as_matrix(vectors), [str(label) for label in (() if labels is None else labels)]
    if not len(matrix) == len(names) == len(set(names)):
        raise ShadowsError(
            f"The matrix has {len(matrix):,} rows, and `labels` has {len(names):,} entries, of "
            f"which {len(set(names)):,} differ. Give each row a label of its own."
        )
    return Embeddings("the matrix", names, matrix)


def _hash(table: Embeddings) -> str:
    arrays = (np.ascontiguousarray(a).data for a in (table.table, table.rows) if a is not None)
    return digest(repr((table, table.table.shape)), "\0".join(table.words), *arrays)
