"""fastText's .bin models. A word's vector is the mean of its own row and its n-grams' rows.

gensim hashes the n-grams. The rows are streamed here, as its loader holds three times the table.
"""

import struct
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np

from conceptual_shadows.errors import ShadowsError, import_extra
from conceptual_shadows.readers.files import damaged, open_bytes
from conceptual_shadows.readers.vectors.arrays import fill
from conceptual_shadows.readers.vectors.rows import (
    MAX_NGRAM,
    MAX_VALUES,
    Rows,
    block_height,
    decode_words,
    promised_rows,
)

MAGIC = struct.pack("<i", 793712314)  # the first models had none
SETTINGS = struct.Struct("<12id")
SUPERVISED = 3
END_OF_LINE = "</s>"  # fastText gives it no n-grams, though gensim does
MAX_WORD_BYTES = 10_000
NGRAM_VALUES = 1 << 26  # held at once


def is_fasttext(start: bytes) -> bool:
    if start.startswith(MAGIC):
        return True
    if len(start) < SETTINGS.size:
        return False
    width, *_, loss, model = SETTINGS.unpack_from(start)[:8]
    return 0 < width < 1 << 16 and 1 <= loss <= 4 and 1 <= model <= SUPERVISED


def read_fasttext(path: Path) -> Rows:
    hash_ngrams = import_extra("gensim.models.fasttext", "fasttext").ft_ngram_hashes
    with open_bytes(path) as file:
        version = _unpack(file, "<i")[0] if file.read(4) == MAGIC else file.seek(0)
        width, *_, model, buckets, shortest, longest, _, _ = _unpack(file, SETTINGS.format)
        entries, count, _, _ = _unpack(file, "<3iq")
        pruned = _unpack(file, "<q")[0] if version else -1
        rows = promised_rows(path, count, width, bytes_per_value=4)
        words = decode_words([_entry(file) for _ in range(entries)][:count])
        if pruned >= 0 or (version and file.read(1) != b"\0"):
            raise ShadowsError(f"{path}: is a quantised fastText model. Use the .bin or .vec file.")
        height, columns = _unpack(file, "<2q")
        plausible = 0 <= shortest <= MAX_NGRAM >= longest >= 0 <= buckets * width <= MAX_VALUES
        if not plausible or (len(words), height, columns) != (count, count + buckets, width):
            raise damaged(path, "its header does not match its table")
        fill(rows.table, file, np.dtype("<f4"))
        rows.words, rows.count = words, count
        if buckets and longest and (version, model) != (11, SUPERVISED):
            bare = END_OF_LINE if version else None  # the first models made no exception
            _mix_in_ngrams(
                rows,
                file,
                buckets,
                lambda word: [] if word == bare else hash_ngrams(word, shortest, longest, buckets),
            )
    return rows


def _unpack(file: IO[bytes], layout: str) -> tuple[Any, ...]:
    data = file.read(struct.calcsize(layout))
    if len(data) < struct.calcsize(layout):
        raise EOFError("it ends before its table")
    return struct.unpack(layout, data)


def _entry(file: IO[bytes]) -> bytes:
    word = bytearray()
    while (byte := file.read(1)) > b"\0" and len(word) < MAX_WORD_BYTES:
        word += byte
    _unpack(file, "<qb")  # its count and kind
    return bytes(word)


def _mix_in_ngrams(rows: Rows, file: IO[bytes], buckets: int, ngrams_of: Any) -> None:
    from scipy.sparse import csr_array

    height = min(4 * block_height(rows.dimensions), 20_000)
    groups = []
    for start in range(0, rows.count, height):
        hashes = [ngrams_of(word) for word in rows.words[start : start + height]]
        ends = np.cumsum([0, *map(len, hashes)], dtype=np.int32)
        used = np.fromiter(chain.from_iterable(hashes), np.int32)
        uses = csr_array((np.ones(len(used), np.int8), used, ends), (len(hashes), buckets))
        groups.append((rows.table[start : start + height], uses))
    ngrams = np.empty((min(buckets, NGRAM_VALUES // rows.dimensions), rows.dimensions), np.float32)
    for start in range(0, buckets, len(ngrams)):
        chunk = ngrams[: buckets - start]
        fill(chunk, file, np.dtype("<f4"))
        for vectors, uses in groups:
            vectors += uses[:, start : start + len(chunk)] @ chunk
    for vectors, uses in groups:
        vectors /= 1 + np.diff(uses.indptr)[:, None]
