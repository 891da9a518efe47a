"""NumPy's .npy and .npz. They are streamed: converting a whole array would hold it twice."""

import math
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import damaged, on_disk, open_bytes
from conceptual_shadows.readers.vectors.rows import (
    BLOCK_BYTES,
    MAX_LINE_BYTES,
    MAX_WORDS,
    Rows,
    block_height,
    decode_words,
    promised_rows,
)

NPY_MAGIC = b"\x93NUMPY"
VECTOR_NAMES = ("vectors", "embeddings", "embedding", "weight", "weights", "matrix")
WORD_NAMES = ("words", "vocab", "vocabulary", "tokens", "labels", "keys")


@dataclass(frozen=True)
class ArrayHeader:
    shape: tuple[int, ...]
    by_column: bool
    dtype: np.dtype

    @property
    def is_matrix(self) -> bool:
        return len(self.shape) == 2 and self.dtype.kind in "fiu"

    @property
    def is_text(self) -> bool:
        return self.dtype.kind in "USO" and math.prod(self.shape[1:]) == 1 and bool(self.shape)


def read_header(path: Path, file: IO[bytes]) -> ArrayHeader:
    formats = np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            if formats.read_magic(file) == (1, 0):
                return ArrayHeader(*formats.read_array_header_1_0(file))
            return ArrayHeader(*formats.read_array_header_2_0(file))
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise damaged(path, "its NumPy header cannot be read") from error


def fill(target: np.ndarray, file: IO[bytes], dtype: np.dtype, bfloat: bool = False) -> None:
    """Read `target`'s rows from `file`, where they are stored as `dtype`."""
    height = block_height(max(target.shape[1], 1))
    for start in range(0, len(target), height):
        block = target[start : start + height]
        values = np.frombuffer(_exactly(file, block.size * dtype.itemsize), dtype)
        if bfloat:  # the upper half of a float32
            values = (values.astype(np.uint32) << 16).view(np.float32)
        block[:] = values.reshape(block.shape)


def _exactly(file: IO[bytes], size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise EOFError("it holds fewer values than its header promises")
    return data


def read_npy(path: Path) -> Rows:
    with open_bytes(path) as file:
        header = read_header(path, file)
        _refuse_objects(path, header)
        if not header.is_matrix:
            raise ShadowsError(
                f"{path}: holds an array of shape {header.shape} and type {header.dtype}. Save a "
                "matrix of numbers, with one row for each word."
            )
        count, width = header.shape
        rows = promised_rows(path, count, width, header.dtype.itemsize)
        fill(rows.table.T if header.by_column else rows.table, file, header.dtype)
    rows.count = count
    return rows


def read_npy_words(path: Path) -> list[str]:
    with open_bytes(path) as file:
        header = read_header(path, file)
        _refuse_objects(path, header)
        size = header.dtype.itemsize
        if not header.is_text or header.shape[0] > MAX_WORDS or not 0 < size <= MAX_LINE_BYTES:
            raise ShadowsError(f"{path}: is no list of words. Save numpy.array(words, dtype=str).")
        words: list[str] = []
        while (height := min(BLOCK_BYTES // size, header.shape[0] - len(words))) > 0:
            data = _exactly(file, height * size)
            if header.dtype.kind == "S":
                words += decode_words(np.frombuffer(data, header.dtype).tolist())
            else:
                data.decode("utf-32-be" if header.dtype.byteorder == ">" else "utf-32-le")
                words += np.frombuffer(data, header.dtype).tolist()
    return words


def is_npz(path: Path) -> bool:
    outer = on_disk(path)[0]
    with outer.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            return False
    with zipfile.ZipFile(outer) as archive:
        return all(name.endswith(".npy") for name in archive.namelist())


def read_npz(path: Path, with_words: bool) -> Rows:
    outer, wanted = on_disk(path)
    headers = {}
    with zipfile.ZipFile(outer) as archive:
        members = archive.namelist()
    if len(members) > 1000:
        raise ShadowsError(f"{outer}: holds {len(members):,} arrays. Save one matrix of vectors.")
    for member in members:
        with open_bytes(outer / member) as file:
            headers[member.removesuffix(".npy")] = read_header(outer, file)
    matrices = [name for name, header in headers.items() if header.is_matrix]
    chosen = choose_matrix(outer, matrices, wanted and wanted.removesuffix(".npy"))
    rows = read_npy(outer / f"{chosen}.npy")
    lists = [n for n, h in headers.items() if h.is_text and (h.shape[0] > 1 or n in WORD_NAMES)]
    lists = [name for name in lists if name.lower() in WORD_NAMES] or lists
    if with_words and lists:
        name = next((n for n in lists if headers[n].shape[0] == rows.count), lists[0])
        rows.words = read_npy_words(outer / f"{name}.npy")
        if len(rows.words) != rows.count:
            raise ShadowsError(
                f"{outer}: has {len(rows.words):,} words in {name!r} for {rows.count:,} rows in "
                f"{chosen!r}. Save one row for each word."
            )
    return rows


def choose_matrix(path: Path, names: list[str], wanted: str | None) -> str:
    """The matrix that was asked for, the only one, or the only one named like vectors."""
    if not names:
        raise ShadowsError(f"{path}: holds no matrix of numbers. Save one row for each word.")
    usual = [name for name in names if name.lower() in VECTOR_NAMES]
    found = [name for name in names if name == wanted] if wanted else usual or names
    if len(found) != 1:
        raise ShadowsError(
            f"{path}: holds the matrices {', '.join(map(repr, names[:20]))}. Name the one to read, "
            f"as in {path.name}/{names[0]}"
        )
    return found[0]


def _refuse_objects(path: Path, header: ArrayHeader) -> None:
    if header.dtype.hasobject:
        raise ShadowsError(
            f"{path}: holds pickled objects, which can run code, so it is not opened. Save plain "
            "arrays: numpy.savez('vectors.npz', words=numpy.array(words, dtype=str), "
            "vectors=numpy.stack(vectors))"
        )
