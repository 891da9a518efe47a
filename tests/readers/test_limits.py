"""Input past a limit is refused for that reason, before it takes the memory that it asks for."""

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import zipfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import files, tables, word_lists
from conceptual_shadows.readers.corpora import formats, read_corpus
from conceptual_shadows.readers.layout_file import load_layout
from conceptual_shadows.readers.vectors import load_embeddings, rows
from readers import fuzzing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")

READERS = fuzzing.READERS | {
    "vectors": load_embeddings,  # without hashing 8 GB first
    "corpus": lambda path: list(read_corpus(path, ["NN"], None)),
    "layout": load_layout,
}
TABLES = ["vectors", "texts", "ratings", "scores", "queries", "pairs"]
ROWS = b"word,x,y\n" + b"a b c,0.5,1.5\n" * 400
RECORDS = b'{"text": "a", "x": 0.5, "y": 1.5}\n' * 200


@contextmanager
def refused(message):
    import resource

    used = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (used + (3 << 29), before[1]))
    try:
        with pytest.raises(ShadowsError, match=message):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def sparse(path, start):
    """8 GB that take no room."""
    with path.open("wb") as file:
        file.write(start)
        file.truncate(8 << 30)
    return path


def bomb(path, start, unit, packer=gzip):
    """It unpacks to 8 GB."""
    path.write_bytes(
        packer.compress(start) + packer.compress(unit * ((1 << 20) // len(unit))) * 8192
    )
    return path


@pytest.mark.parametrize("reader", TABLES)
@pytest.mark.parametrize(("name", "start"), [("a.csv", ROWS), ("a.jsonl", RECORDS)], ids="ab")
def test_an_endless_line_in_a_table(tmp_path, reader, name, start):
    with refused("a line of over|holds over"):
        READERS[reader](sparse(tmp_path / name, start))


@pytest.mark.parametrize(
    ("reader", "start", "message"),
    [
        ("vectors", b"a 0.5 1.5\n" * 500, "a line of over 1,048,576 bytes"),
        ("vectors", b'{"a": [0.5, 1.5],' + b" " * 5000, "over 1,024 MiB"),
        ("texts", b"One text\n" * 500, "over 1,024 MiB"),
        ("scores", b"__label__1 One text\n" * 500, "over 1,024 MiB"),
        ("words", b"word\n" * 1000, "over 256 MiB"),
        ("corpus", b"a/NN\n" * 1000, "not UTF-8"),
        ("layout", b"{", "not a saved layout"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_huge_file(tmp_path, reader, start, message):
    with refused(message):
        READERS[reader](sparse(tmp_path / "a.txt", start))


@pytest.mark.parametrize(
    ("reader", "start", "unit", "packer", "message"),
    [
        ("vectors", b"a 0.5 1.5\nb", b" 0.5", bz2, "a line of over|2 to 8,192"),
        ("vectors", b"a 0.5 1.5\n", b"b 0.5 1.5\n", lzma, "past the limit of 100,000 words"),
        ("vectors", b"a 0.5 1.5\n", b"\n", gzip, "over 1,000,000 rows"),
        ("vectors", ROWS, b"b,0.5,1.5\n", gzip, "past the limit of 100,000 words"),
        ("ratings", b"word\tscore\n", b"a\t1\n", gzip, "over 1,000,000 rows"),
        ("ratings", ROWS, b"a,0.5,1.5\n", gzip, "more than 500,000 cells"),
        ("ratings", ROWS + b'"', b"never closed" * 100 + b"\n", gzip, "never closes"),
        ("ratings", RECORDS, b"\n", gzip, "over 1,000,000 rows"),
        ("words", b"", b"word\n", gzip, "over 1 MiB"),
        ("corpus", b"", b"a/NN ", gzip, "1,000,000 characters"),
        ("corpus", b"", b"dog\tNN\ncat\tNN\n", gzip, "over 100,000 lines"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_compressed_bomb(tmp_path, monkeypatch, reader, start, unit, packer, message):
    monkeypatch.setattr(rows, "MAX_WORDS", 100_000)
    monkeypatch.setattr(files, "MAX_ROWS", 1_000_000 if "rows" in message else 10**12)
    monkeypatch.setattr(tables, "MAX_CELLS", 500_000)
    monkeypatch.setattr(word_lists, "MAX_BYTES", 1 << 20)
    with refused(message):
        READERS[reader](bomb(tmp_path / "a.txt", start, unit, packer))


def test_too_many_rows_are_refused_long_before_they_are_all_parsed(save, monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 100_000)
    with files.open_lines(save("a.jsonl", b'{"text": "a"}\n' * 100_002)) as lines:
        with refused("over 100,000 rows"):
            list(lines.blocks(1000))
        assert lines.number < 2000
    with files.open_lines(save("b.csv", b"text\n" + b"a\n" * 100_000)) as lines:
        assert list(lines.blocks(1000))


def test_a_docbin_that_unpacks_to_too_much(save, monkeypatch):
    monkeypatch.setattr(formats, "MAX_UNPACKED_BYTES", 1 << 20)
    with refused("unpacks to over"):
        READERS["corpus"](save("a.spacy", zlib.compress(bytes(2 << 20))))


@pytest.mark.parametrize("reader", ["vectors", "texts", "ratings"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_too_many_columns(save, reader, name):
    names = [f"d{n}" for n in range(100_000)]
    line = json.dumps(dict.fromkeys(names, 0.5)) if name == "a.jsonl" else ",".join(names)
    with refused("100,000 columns"):
        READERS[reader](save(name, f"{line}\n" * 2))


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.safetensors", "a.vec", "a.bin"])
@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((20_000_001, 2), "past the limit"),
        ((1_000_000, 8192), "past the limit"),
        ((3, 10**9), "2 to 8,192"),
        ((10_000_000, 300), "cannot hold"),
    ],
)
def test_a_header_that_claims_too_much(save, name, shape, message):
    values = np.linspace(-1, 1, 400, dtype=np.float32).tobytes()
    header = {"descr": "<f4", "shape": shape, "fortran_order": False}
    np.lib.format.write_array_header_1_0(npy := io.BytesIO(), header)
    with zipfile.ZipFile(npz := io.BytesIO(), "w") as archive:
        archive.writestr("vectors.npy", npy.getvalue() + values)
    entry = {"dtype": "F32", "shape": shape, "data_offsets": [0, 4 * shape[0] * shape[1]]}
    tensors = json.dumps({"a": entry}).encode()
    content = {
        "a.npy": npy.getvalue() + values,
        "a.npz": npz.getvalue(),
        "a.safetensors": len(tensors).to_bytes(8, "little") + tensors + values,
        "a.vec": b"%d %d\na 0.5 1.5\n" % shape,
        "a.bin": b"%d %d\na " % shape + values,
    }
    with refused(message):
        load_embeddings(save(name, content[name]))


@pytest.mark.parametrize(
    ("count", "claim", "reader", "message"),
    [
        (9000, 10**9, "texts", "over 50,000,000 rows"),
        (9000, 30_000_000, "vectors", "past the limit"),
        (9000, 30_000_000, "ratings", "more than 50,000,000 cells"),
        (9000, 10_000_000, "vectors", "damaged"),
        (27_000, 10**12, "ratings", "rows of over 16,777,216 values"),
    ],
)
def test_a_parquet_footer_that_claims_too_much(tmp_path, count, claim, reader, message):
    def varint(number):  # as Thrift writes a field of 64 bits
        parts = [2 * number >> shift & 127 for shift in range(0, number.bit_length() + 1, 7)]
        return bytes([0x16, *(part | 128 for part in parts[:-1]), parts[-1]])

    path, columns = tmp_path / "a.parquet", {"text": ["a"] * 9000, "e": [[0.5, 1.5, 2.5]] * 9000}
    parquet.write_table(pa.table(columns), path)
    data = path.read_bytes()
    size = int.from_bytes(data[-8:-4], "little")
    footer = data[-8 - size : -8].replace(varint(count), varint(claim))
    path.write_bytes(data[: -8 - size] + footer + len(footer).to_bytes(4, "little") + b"PAR1")
    with refused(message):
        READERS[reader](path)
