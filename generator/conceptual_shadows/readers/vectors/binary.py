"""word2vec's binary format: a header, then each word, a space and its float32 values."""

import re
from pathlib import Path

import numpy as np

from conceptual_shadows.readers.files import damaged, open_bytes
from conceptual_shadows.readers.vectors.promises import HEADER, promised_rows
from conceptual_shadows.readers.vectors.rows import (
    MAX_LINE_BYTES,
    Rows,
    broken_promise,
    decode_words,
)

CACHED_BYTES = 1 << 18  # a block is copied three times, so it should fit the processor's cache
TEXT_VALUES = re.compile(
    rb"[^\n]{0,1000}?([ \t]+[-+.,\w]+){2}[ \t\r]*(\n|\Z)|[^\n]{0,1000}?( +[-+.\de]+){20}"
)
NOT_TEXT = re.compile(rb"[^\t\n\r -~]")


def is_binary(start: bytes) -> bool:
    """By content, since .bin, .vec and .txt are all used for both kinds."""
    if not (header := HEADER.match(start)):
        return False
    body = start[header.end() :].lstrip(b"\r\n")
    values = body.partition(b" ")[2][: 4 * int(header[2]) + 1]
    if len(values) > 64:
        return len(NOT_TEXT.findall(values)) > len(values) // 8 and not TEXT_VALUES.match(body)
    return bool(NOT_TEXT.search(body.partition(b" ")[2][:200])) and not TEXT_VALUES.match(body)


def read_binary(path: Path) -> Rows:
    with open_bytes(path) as file:
        count, dimensions = map(int, file.readline().split())
        rows = promised_rows(path, count, dimensions, bytes_per_value=4)
        rest = b""
        while rows.count <= count and (block := file.read(CACHED_BYTES)):
            rest = _add_records(rows, rest + block)
            if len(rest) > MAX_LINE_BYTES:
                raise damaged(path, f"word {rows.count + 1:,} never ends")
    if rows.count < count:
        raise broken_promise(path, count, rows.count)
    if rows.count > count or rest.strip():
        raise damaged(path, f"more follows the {count:,} words that its header promises")
    return rows


def _add_records(rows: Rows, data: bytes) -> bytes:
    """Add the whole records at the start of `data`, and return what is left."""
    record = re.compile(rb"(?s)\n*+([^ ]*+) (.{%d})|(.+)" % (4 * rows.dimensions))
    found = record.findall(data)
    rest = found.pop()[2] if found and found[-1][2] else b""
    if found:
        words, values, _ = zip(*found, strict=True)
        table = np.frombuffer(b"".join(values), "<f4").reshape(-1, rows.dimensions)
        rows.add(decode_words([b" ".join(words)])[0].split(" "), table)
    return rest
