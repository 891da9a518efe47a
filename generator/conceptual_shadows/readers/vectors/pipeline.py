"""The vectors of a spaCy pipeline, read from its files without building its components."""

from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.files import damaged, expecting, read_json, reading
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors.arrays import read_header, read_npy
from conceptual_shadows.readers.vectors.rows import (
    MAX_NGRAM,
    Rows,
    block_height,
    check_limits,
    first_not_finite,
    not_finite,
)
from conceptual_shadows.readers.vectors.string_keys import strings_of
from conceptual_shadows.readers.word_lists import read_words
from conceptual_shadows.storage import content_hash, digest

FLORET_BATCH = 1000
FLORET_SETTINGS = ("mode", "minn", "maxn", "hash_count", "hash_seed", "bow", "eow")


def identify(spec: str) -> Provenance:
    folder = pipeline_folder(spec)
    name, language, version = _describe(folder)
    return Provenance("embeddings", name, version, digest(language, content_hash(folder / "vocab")))


def load(spec: str, labels: Path | None) -> Embeddings:
    folder = pipeline_folder(spec)
    name, language, _ = _describe(folder)
    vocab = folder / "vocab"
    table = _map_table(vocab / "vectors", name)
    with expecting(vocab / "vectors.cfg", "the settings of spaCy's vectors"):
        settings = read_json(vocab / "vectors.cfg") if (vocab / "vectors.cfg").exists() else {}
        is_floret = settings.get("mode") == "floret"
    if is_floret:
        return _floret_rows(vocab, table, settings, labels).finish(name, language)
    words, rows = _words_and_rows(vocab, len(table))
    if (bad := _first_bad_row(table)) is not None:
        word = next((words[at] for at in np.flatnonzero(rows == bad)), None)
        raise not_finite(vocab / "vectors", f"row {bad + 1}", word)
    return Embeddings(name, words, np.asarray(table), rows, language)


def _describe(folder: Path) -> tuple[str, str, str | None]:
    with expecting(folder / "meta.json", "a pipeline's language and name"):
        meta = read_json(folder / "meta.json")
        return (
            f"{meta['lang']}_{meta.get('name', 'pipeline')}",
            str(meta["lang"]),
            meta.get("version"),
        )


def _map_table(path: Path, name: str) -> np.ndarray:
    """Mapped, so that only the rows that are used take memory."""
    with reading(path):
        header = None
        if path.exists() or not path.parent.is_dir() or path.with_name("key2row").exists():
            with path.open("rb") as file:
                header = read_header(path, file)
        if not header or 0 in header.shape:
            raise ShadowsError(
                f"{name} has no word vectors. Use a pipeline that has them: of spaCy's own, those "
                "whose names end in _md or _lg."
            )
        if not header.is_matrix or header.dtype != np.float32 or header.by_column:
            return read_npy(path).table
        check_limits(path, *header.shape)
        with expecting(path, "as many vectors as its header promises"):
            return np.load(path, mmap_mode="c")


def _first_bad_row(table: np.ndarray) -> int | None:
    """A mapped table is read through its file, which leaves its pages unmapped."""
    height, width = block_height(table.shape[1]), table.shape[1]
    for start in range(0, len(table), height):
        block = table[start : start + height]
        if isinstance(table, np.memmap):
            offset = table.offset + 4 * width * start
            block = np.fromfile(str(table.filename), np.float32, block.size, offset=offset)
        if (row := first_not_finite(block.reshape(-1, width))) is not None:
            return start + row
    return None


def _words_and_rows(vocab: Path, height: int) -> tuple[list[str], np.ndarray]:
    from srsly import msgpack_loads

    path = vocab / "key2row"
    with expecting(path, "spaCy's map from words to rows"):
        row_of_key = msgpack_loads(path.read_bytes())
        keys = np.fromiter(row_of_key, np.uint64, len(row_of_key))
        rows = np.fromiter(row_of_key.values(), np.intp, len(row_of_key))
        del row_of_key
    if not len(rows) or rows.min() < 0 or rows.max() >= height:
        raise damaged(path, "it does not match the table of vectors")
    with expecting(vocab / "strings.json", "a list of strings"):
        words, found = strings_of(keys, read_json(vocab / "strings.json"))
    if 2 * len(words) < len(keys):
        raise damaged(vocab / "strings.json", "it lacks most of the vectors' words")
    return words, rows[found]


def _floret_rows(
    vocab: Path, table: np.ndarray, settings: dict[str, Any], labels: Path | None
) -> Rows:
    """Floret stores n-grams and no words, so vectors are made for a list of words."""
    from spacy.strings import StringStore
    from spacy.vectors import Vectors

    if labels:
        words = read_words(labels)
    else:
        with expecting(vocab / "strings.json", "a list of strings"):
            strings = [s for s in read_json(vocab / "strings.json") if s.replace("-", "").isalpha()]
        words = sorted(strings, key=lambda word: not word.islower())
    rows = Rows(vocab / "vectors", table.shape[1], len(words))
    with expecting(vocab / "vectors.cfg", "floret's settings"):
        chosen = {name: settings[name] for name in FLORET_SETTINGS}
        if chosen["maxn"] > MAX_NGRAM:
            raise ValueError
        vectors = Vectors(strings=StringStore(), data=np.asarray(table), **chosen)
        for start in range(0, len(words), FLORET_BATCH):
            batch = words[start : start + FLORET_BATCH]
            rows.add(batch, vectors.get_batch(batch))
    rows.check_finite()
    return rows
