"""Writing edited vectors, a block of rows at a time, in the format that the file's name tells."""

import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.edit.transform import Edit
from conceptual_shadows.progress import say, step
from conceptual_shadows.readers.vectors.labels import TRANSFORM_ENDING, WORDS_ENDING
from conceptual_shadows.storage import staged_together

BLOCK_CELLS = 1 << 21
_SPACE = re.compile(r"\s")


@dataclass(frozen=True)
class AllRows:
    """Every row of an embedding."""

    labels: Sequence[str]
    blocks: Callable[[], Iterable[np.ndarray]]
    columns: Callable[[], dict[str, Any]] | None = None  # of a table of texts, its texts included
    vector_column: str = "vector"


Blocks = Iterator[tuple[slice, np.ndarray]]


def targets(path: Path, inputs: Iterable[Path], force: bool) -> list[Path]:
    """The vectors' file and those beside it, if all of them may be written."""
    if path.suffix.lower() not in WRITERS:
        raise ShadowsError(
            f"{path}: its ending tells no format that can be written. End the name in "
            f"{', '.join(WRITERS)}."
        )
    files = [path, path.with_name(path.name + TRANSFORM_ENDING)]
    files += [path.with_suffix(WORDS_ENDING)] * (path.suffix.lower() == ".npy")
    for given in filter(os.path.exists, inputs):
        for file in files:
            places = filter(os.path.exists, [file, *Path(os.path.realpath(file)).parents])
            if any(map(given.samefile, places)):
                raise ShadowsError(
                    f"{file}: is {'inside' if given.is_dir() else 'itself'} an input of this "
                    "edit, which is never written over. Choose another name."
                )
    for file in filter(os.path.lexists, files):
        if not file.is_file():
            raise ShadowsError(f"{file}: exists, and is not a regular file. Choose another name.")
        if not force:
            raise ShadowsError(f"{file}: exists. Choose another name, or replace it with --force.")
    return files


def save(
    source: AllRows, edit: Edit, path: Path, inputs: Sequence[Path], force: bool
) -> list[Path]:
    """Every file is written aside, and none takes its name until all are whole."""
    files = targets(path, inputs, force)
    writing = step(f"Writing {path.name}", len(source.labels))
    with writing as advance, staged_together(files) as drafts:

        def blocks() -> Blocks:
            done = 0
            for block in source.blocks():
                for part in np.array_split(block, block.size // BLOCK_CELLS + 1):
                    yield slice(done, done := done + len(part)), edit(part)
                    advance(len(part))

        with drafts[1].open("wb") as file:
            words = {"steps": np.array(edit.steps), "formula": np.array(edit.formula)}
            np.savez(file, matrix=edit.matrix, shift=edit.shift, **words)  # type: ignore[arg-type]
        for draft in drafts[2:]:
            with draft.open("wb") as file:
                _write_labels(file, source.labels)
        with drafts[0].open("wb") as file:
            WRITERS[path.suffix.lower()](file, source, blocks())
        targets(path, inputs, force)  # a long write leaves time for a file to appear
    return files


def _write_array(file: IO[bytes], height: int, blocks: Iterable[np.ndarray]) -> None:
    for number, block in enumerate(blocks):
        if number == 0:
            header = {"descr": block.dtype.str, "shape": (height, *block.shape[1:])}
            np.lib.format.write_array_header_1_0(file, header | {"fortran_order": False})
        file.write(block.tobytes())


def _write_labels(file: IO[bytes], labels: Sequence[str]) -> None:
    longest = max(map(len, labels)) or 1
    height = BLOCK_CELLS // longest + 1
    parts = (labels[start : start + height] for start in range(0, len(labels), height))
    _write_array(file, len(labels), (np.array(part, f"<U{longest}") for part in parts))


def _npy(file: IO[bytes], source: AllRows, blocks: Blocks) -> None:
    _write_array(file, len(source.labels), (block for _, block in blocks))


def _npz(file: IO[bytes], source: AllRows, blocks: Blocks) -> None:
    """NumPy pads each label to the longest, so those are compressed. Vectors gain nothing by it."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("words.npy", "w", force_zip64=True) as member:
            _write_labels(member, source.labels)
        with archive.open(zipfile.ZipInfo("vectors.npy"), "w", force_zip64=True) as member:
            _npy(member, source, blocks)


def _parquet(file: IO[bytes], source: AllRows, blocks: Blocks) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    whole = source.columns() if source.columns else {"word": source.labels}
    with ExitStack() as stack:
        writer = None
        for rows, block in blocks:
            columns = {name: values[rows] for name, values in whole.items()}
            columns[source.vector_column] = pyarrow.FixedSizeListArray.from_arrays(
                block.ravel(), block.shape[1]
            )
            table = pyarrow.table(columns)
            writer = writer or stack.enter_context(
                ParquetWriter(file, table.schema, use_dictionary=block.dtype == np.int8)
            )
            writer.write_table(table)


def _word2vec(file: IO[bytes], source: AllRows, blocks: Blocks, binary: bool = False) -> None:
    if source.columns:
        raise ShadowsError("word2vec's formats hold words, not texts. End the name in .parquet.")
    words = _without_spaces(source.labels)
    for rows, block in blocks:
        if rows.start == 0:
            file.write(b"%d %d\n" % (len(words), block.shape[1]))
        values = map(np.ndarray.tobytes, block.astype("<f4")) if binary else _as_text(block)
        lines = zip(words[rows], values, strict=True)
        file.write(b"".join(b"%b %b\n" % (word.encode(), row) for word, row in lines))


def _as_text(block: np.ndarray) -> list[bytes]:
    """With the fewest digits that read back the same."""
    import pyarrow
    from pyarrow import compute

    cells = pyarrow.array(block.ravel()).cast("string")
    rows = pyarrow.ListArray.from_arrays(range(0, block.size + 1, block.shape[1]), cells)
    return compute.binary_join(rows, " ").cast("binary").to_pylist()


def _without_spaces(labels: Sequence[str]) -> list[str]:
    words = list(labels)
    if odd := [at for at, word in enumerate(words) if not word or _SPACE.search(word)]:
        taken = set(words)
        for at in odd:
            words[at] = _SPACE.sub("_", words[at]) or "_"
            while words[at] in taken:
                words[at] += "_"
            taken.add(words[at])
        say(
            f"This format has no room for spaces, so {len(odd):,} of the words get underscores, as "
            f"in {words[odd[0]][:40]!r}. A .npz or .parquet file keeps them as they are."
        )
    return words


WRITERS: dict[str, Callable[[IO[bytes], AllRows, Blocks], None]] = {
    ".npz": _npz,
    ".parquet": _parquet,
    ".npy": _npy,
    ".vec": _word2vec,
    ".txt": _word2vec,
    ".bin": partial(_word2vec, binary=True),
}
