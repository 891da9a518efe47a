"""The vectors of a spaCy pipeline, read without building its components."""

from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.files import damaged, expecting, read_json
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors import tabular
from conceptual_shadows.readers.vectors.rows import MAX_NGRAM, Rows, check_limits, not_finite
from conceptual_shadows.readers.word_lists import read_words
from conceptual_shadows.storage import content_hash, digest

FLORET_BATCH = 1000
PARTS = {"vectors": "vectors", "key2row": "key2row", "strings": "strings.json"}


def identify(spec: str) -> Provenance:
    folder = pipeline_folder(spec)
    name, language, version = _describe(folder)
    return Provenance("embeddings", name, version, digest(language, content_hash(folder / "vocab")))


def load(spec: str, labels: Path | None, column: str | int | None = None) -> Embeddings:
    folder = pipeline_folder(spec)
    name, language, _ = _describe(folder)
    vocab = folder / "vocab"
    vectors = _read_vectors(vocab, name)
    if vectors.mode == "floret":
        return _floret_rows(vocab, vectors, labels, column).finish(name, language)
    if labels:
        say(f"{name} has its own words, so {labels.name} is not used.")
    words, rows = _words_and_rows(vocab, vectors)
    table = np.ascontiguousarray(vectors.data, np.float32)
    if not np.isfinite([table.min(), table.max()]).all():
        bad = int(np.isfinite(table).all(axis=1).argmin())
        word = next((words[at] for at in np.flatnonzero(rows == bad)), None)
        raise not_finite(vocab / "vectors", f"row {bad + 1}", word)
    return Embeddings(name, words, table, rows, language)


def _describe(folder: Path) -> tuple[str, str, str | None]:
    with expecting(folder / "meta.json", "a pipeline's language and name"):
        meta = read_json(folder / "meta.json")
        return (
            f"{meta['lang']}_{meta.get('name', 'pipeline')}",
            str(meta["lang"]),
            meta.get("version"),
        )


def _read_vectors(vocab: Path, name: str) -> Any:
    """spaCy's `Vectors`, loaded a part at a time so that a message can name the damaged file."""
    from spacy.strings import StringStore
    from spacy.vectors import Vectors

    vectors = Vectors(strings=StringStore())
    for part, file in PARTS.items():
        with expecting(vocab / file, f"spaCy's {part}"), np.errstate(all="ignore"):
            (vocab / file).stat()  # spaCy passes over a missing file
            try:
                vectors.from_disk(vocab, exclude=["keys", *(PARTS.keys() - {part})])
            except (SyntaxError, TokenError) as error:  # from NumPy's header
                raise ValueError from error
            if not vectors.size:
                raise ShadowsError(
                    f"{name} has no word vectors. Use a pipeline that has them: of spaCy's own, "
                    "those whose names end in _md or _lg."
                )
            check_limits(vocab / "vectors", *vectors.shape)
    return vectors


def _words_and_rows(vocab: Path, vectors: Any) -> tuple[list[str], np.ndarray]:
    with expecting(vocab / "key2row", "spaCy's map from words to rows"):
        strings, row_of = vectors.strings, vectors.key2row
        keys = [key for key in row_of if key in strings]
        words, rows = [strings[key] for key in keys], np.array([row_of[k] for k in keys], np.intp)
    if 2 * len(words) < len(row_of):
        raise damaged(vocab / "strings.json", "it lacks most of the vectors' words")
    if not len(rows) or rows.min() < 0 or rows.max() >= vectors.shape[0]:
        raise damaged(vocab / "key2row", "it does not match the table of vectors")
    return words, rows


def _floret_rows(vocab: Path, vectors: Any, labels: Path | None, column: str | int | None) -> Rows:
    """Floret stores n-grams and no words, so vectors are made for a list of words."""
    if labels:
        words = read_words(labels, column, tabular.WORDS.setting)
    else:
        strings = [string for string in vectors.strings if string.replace("-", "").isalpha()]
        words = sorted(strings, key=lambda word: not word.islower())
    rows = Rows(vocab / "vectors", vectors.shape[1], len(words))
    with expecting(vocab / "vectors.cfg", "floret's settings"):
        if vectors.maxn > MAX_NGRAM:
            raise ValueError
        for start in range(0, len(words), FLORET_BATCH):
            batch = words[start : start + FLORET_BATCH]
            rows.add(batch, vectors.get_batch(batch))
    rows.check_finite()
    return rows
