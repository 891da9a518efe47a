"""A file of vectors in any format. Its content tells the format, as extensions often mislead."""

import re
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.progress import say
from conceptual_shadows.readers.files import on_disk, open_bytes, opening, reading, suffix_of
from conceptual_shadows.readers.parquet import is_parquet
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.records import is_json
from conceptual_shadows.readers.roles import Choice
from conceptual_shadows.readers.vectors import arrays, fasttext, tensors, word2vec
from conceptual_shadows.readers.vectors.labels import files_beside, words_for
from conceptual_shadows.readers.vectors.rows import MAX_LINE_BYTES, Rows
from conceptual_shadows.readers.vectors.tabular import VectorColumns, read_tabular
from conceptual_shadows.storage import content_hash, digest

NEVER_BARE = (".vec", ".bin")


def identify(path: Path) -> Provenance:
    outer, member = on_disk(path)
    with reading(outer):
        outer.stat()
        beside = [] if suffix_of(path) in NEVER_BARE else files_beside(path)
    content = digest(member or "", *map(content_hash, [outer, *beside]))
    return Provenance("embeddings", _name(path), None, content)


def load(
    path: Path, labels: Path | None, word_column: Choice = None, vector_column: Choice = None
) -> Embeddings:
    columns = VectorColumns(word_column, vector_column)
    with reading(path), np.errstate(all="ignore"):
        rows = _read(path, labels, columns)
        if rows.count and not rows.words:
            rows.words = words_for(path, rows.count, labels, columns.word)
        elif labels:
            say(f"{path.name} has its own words, so {labels.name} is not used.")
        rows.check_finite()
        return rows.finish(_name(path))


def read_rows(path: Path) -> Rows:
    """Every row as it stands, with words only if the file itself has them."""
    with reading(path), np.errstate(all="ignore"):
        columns = VectorColumns()
        rows = read_tabular(path, columns, True) if path.is_dir() else _read(path, None, columns)
        rows.check_finite()
        return rows


def _name(path: Path) -> str:
    outer, member = on_disk(path)
    name = f"{outer.name}/{member}" if member else outer.name
    return name.encode(errors="surrogateescape").decode(errors="replace")


def _read(path: Path, labels: Path | None, columns: VectorColumns) -> Rows:
    outer, member = on_disk(path)
    if member and outer.suffix.lower() == ".parquet":
        path, columns = outer, VectorColumns(columns.word, member)
    if arrays.is_npz(path):
        return arrays.read_npz(path, with_words=labels is None)
    with open_bytes(path) as file:
        start = file.read(MAX_LINE_BYTES // 2)
        start += file.readline(MAX_LINE_BYTES)
    if start.startswith(arrays.NPY_MAGIC):
        return arrays.read_npy(path)
    if tensors.is_safetensors(start):
        return tensors.read_safetensors(path)
    if fasttext.is_fasttext(start):
        return fasttext.read_fasttext(path)
    if word2vec.is_binary(start):
        return word2vec.read_binary(path)
    first = opening(path)
    shape = None if is_parquet(first) or is_json(first) else word2vec.find_text_shape(start)
    is_sheet = suffix_of(path) in (".csv", ".tsv") and re.search(rb"[\t,;]", start[:200])
    is_chosen = columns.vector is not None or (columns.word is not None and not labels)
    if shape and (shape.promised is not None or not (is_sheet or is_chosen)):
        return word2vec.read_text(path, shape)
    return read_tabular(path, columns, has_labels=bool(labels or files_beside(path)))
