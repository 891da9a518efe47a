"""Safetensors. The library maps the file, whose pages would count beside our table; we stream."""

import json
import re
from pathlib import Path
from typing import IO, Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import damaged, expecting, on_disk, open_bytes
from conceptual_shadows.readers.vectors.arrays import choose_matrix, fill
from conceptual_shadows.readers.vectors.rows import Rows, promised_rows

DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
MAX_HEADER_BYTES = 100_000_000  # as in the format's own library
INPUT_TABLES = (  # best first; a tied model may store only its output layer
    r"(.*\.)?(word_embeddings?|wte|shared|embed_in|tok_embeddings|tokens?_embed(ding)?)\.weight",
    r"(?!.*(decoder|vision|audio))(.*\.)?embed_tokens\.weight",
    r"(.*\.)?embed_tokens\.weight",
    r"((backbone|model|rwkv|transformer)\.)?(embeddings?|w)(\.weight)?",
)


def is_safetensors(start: bytes) -> bool:
    return start[4:9] == b"\0\0\0\0{"


def input_table(names: list[str]) -> str | None:
    """The name of a language model's table of token vectors."""
    return next((n for form in INPUT_TABLES for n in names if re.fullmatch(form, n)), None)


def matrix_names(path: Path) -> list[str]:
    with open_bytes(path) as file:
        return list(_tensors(path, file))


def read_safetensors(path: Path, wanted: str | None = None) -> Rows:
    outer, member = on_disk(path)
    if outer.suffix.lower() == ".safetensors":
        path, wanted = outer, wanted or member
    with open_bytes(path) as file:
        matrices = _tensors(path, file)
        name = choose_matrix(path, list(matrices), wanted or input_table(list(matrices)))
        kind, (count, width), (start, end) = matrices[name]
        if kind not in DTYPES:
            raise ShadowsError(
                f"{path}: {name!r} is stored as {kind!r}, as in a quantised model. Use weights in "
                "float32, float16 or bfloat16."
            )
        dtype = np.dtype(DTYPES[kind])
        rows = promised_rows(path, count, width, dtype.itemsize)
        if not 0 <= start < 1 << 50 or end - start != count * width * dtype.itemsize:
            raise damaged(path, f"the size of {name!r} does not match its shape")
        file.seek(file.tell() + start)
        fill(rows.table, file, dtype, bfloat=kind == "BF16")
    rows.count = count
    return rows


def read_series(path: Path, name: str) -> np.ndarray | None:
    """A tensor with one axis, if the file has one of this name."""
    with open_bytes(path) as file, expecting(path, f"a list of numbers as {name!r}"):
        if not (found := _tensors(path, file, axes=1).get(name)):
            return None
        kind, (count,), (start, end) = found
        file.seek(file.tell() + start)
        dtype = f"<{kind[0].lower()}{int(kind[1:]) // 8}"  # I64 is NumPy's i8
        return np.frombuffer(file.read(end - start), dtype).reshape(count)


def _tensors(path: Path, file: IO[bytes], axes: int = 2) -> dict[str, Any]:
    """Each tensor's type, shape and place, counted from where this leaves the file."""
    size = int.from_bytes(file.read(8), "little")
    if size > MAX_HEADER_BYTES:
        raise damaged(path, "it has no safetensors header; in a git clone, run git lfs pull")
    with expecting(path, "a safetensors header"):
        return {
            name: (str(entry["dtype"]), [*map(int, entry["shape"])], _pair(entry["data_offsets"]))
            for name, entry in json.loads(file.read(size)).items()
            if name != "__metadata__" and len(entry["shape"]) == axes
        }


def _pair(values: list[Any]) -> tuple[int, int]:
    first, second = map(int, values)
    return first, second
