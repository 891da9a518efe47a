"""A file of vectors in any format. Its content tells the format, as extensions often mislead."""

import re
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers.files import on_disk, open_bytes, reading, suffix_of
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors import arrays, binary, fasttext, tensors, text
from conceptual_shadows.readers.vectors.blocks import ends_lines_with_returns
from conceptual_shadows.readers.vectors.labels import files_beside, words_for
from conceptual_shadows.readers.vectors.parquet import read_parquet
from conceptual_shadows.readers.vectors.rows import MAX_LINE_BYTES, Rows
from conceptual_shadows.readers.vectors.spreadsheet import read_spreadsheet
from conceptual_shadows.storage import content_hash, digest

NEVER_BARE = (".vec", ".bin")
NOT_VECTORS = {
    rb"\x80[\x02-\x05]|ccopy_reg\n|\(dp\d\n": (
        "is a pickle, which can run code, so it is not opened. If you trust it, export it: "
        'python -c "from gensim.utils import SaveLoad; m = SaveLoad.load({path!r}); '
        "getattr(m, 'wv', m).save_word2vec_format('vectors.bin', binary=True)\""
    ),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html[^\n]*>\s*[<\n]|\?xml )": (
        "this is a web page, not vectors. The download failed: fetch the file again from its "
        "direct link."
    ),
    rb"version https://git-lfs": "is a Git LFS pointer, not vectors. Run: git lfs pull",
    rb"(?s).{257}ustar": "is a tar archive. Unpack it and name the file of vectors.",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "is packed with zstd, 7z or RAR. Unpack it first.",
    rb"\x89HDF|GGUF\x03|%%Matrix[Mm]arket|SQLite format 3\0": (
        "is in HDF5, GGUF, Matrix Market or SQLite format. Export the vectors: "
        "numpy.savez('vectors.npz', words=words, vectors=vectors)"
    ),
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': (
        "is JSON. Export the vectors: numpy.savez('vectors.npz', words=words, vectors=vectors)"
    ),
}


def identify(path: Path) -> Provenance:
    outer, member = on_disk(path)
    with reading(outer):
        outer.stat()
        beside = [] if suffix_of(path) in NEVER_BARE else files_beside(path)
    content = digest(member or "", *map(content_hash, [outer, *beside]))
    return Provenance("embeddings", _name(path), None, content)


def load(path: Path, labels: Path | None) -> Embeddings:
    with reading(path), np.errstate(all="ignore"):
        rows, checked = _read(path, labels)
        if rows.count and not rows.words:
            rows.words = words_for(path, rows.count, labels)
        elif labels:
            say(f"{path.name} has its own words, so {labels.name} is not used.")
        if not checked:
            rows.check_finite()
        return rows.finish(_name(path))


def _name(path: Path) -> str:
    outer, member = on_disk(path)
    name = f"{outer.name}/{member}" if member else outer.name
    return name.encode(errors="surrogateescape").decode(errors="replace")


def _read(path: Path, labels: Path | None) -> tuple[Rows, bool]:
    """The rows, and whether their values are known to be finite."""
    outer = on_disk(path)[0]
    if arrays.is_npz(path):
        return arrays.read_npz(path, with_words=labels is None), False
    with open_bytes(path) as file:
        start = file.read(MAX_LINE_BYTES // 2)
        start += file.readline(MAX_LINE_BYTES)
    if start.startswith(arrays.NPY_MAGIC):
        return arrays.read_npy(path), False
    if start.startswith(b"PAR1") and not re.match(rb"PAR1[ -~]{4}", start):
        return read_parquet(path), False
    if tensors.is_safetensors(start):
        return tensors.read_safetensors(path), False
    if fasttext.is_fasttext(start):
        return fasttext.read_fasttext(path), False
    if binary.is_binary(start):
        return binary.read_binary(path), False
    for signature, problem in NOT_VECTORS.items():
        if re.match(signature, start):
            raise ShadowsError(f"{path}: {problem.format(path=str(outer))}")
    if ends_lines_with_returns(start):
        start = start.replace(b"\r", b"\n")
    shape = text.find_text_shape(start)
    is_sheet = suffix_of(path) in (".csv", ".tsv")
    if shape and (
        shape.promised is not None or not is_sheet or not re.search(rb"[\t,;]", start[:200])
    ):
        return text.read_text(path, shape), True
    return read_spreadsheet(path), True
