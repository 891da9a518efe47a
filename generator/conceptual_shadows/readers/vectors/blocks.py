"""Reading lines of numbers a block at a time, on several cores.

A quick parser takes each block that is perfectly regular. Any other block goes to a careful
parser, which reads the odd lines or says what is wrong with them.
"""

import io
import os
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import open_bytes
from conceptual_shadows.readers.vectors.rows import (
    BLOCK_BYTES,
    MAX_LINE_BYTES,
    Rows,
    first_not_finite,
    not_finite,
)

MAX_THREADS = 4
QUICK_FROM_BYTES = 1 << 16  # below this, importing a quick parser takes longer than it saves

Parsed = tuple[list[str], np.ndarray]
Line = tuple[int, str | None, list[float]]  # its number in the file, its word and its values


def read_blocks(
    rows: Rows,
    line: int,
    quick: Callable[[bytes], Parsed | None],
    careful: Callable[[bytes, int], Iterator[Line]],
    quoted: bool = False,
) -> None:
    """Fill `rows` from its file, starting at `line`."""

    def attempt(block: bytes) -> Parsed | None:
        parsed = quick(block) if len(block) >= QUICK_FROM_BYTES else None
        return parsed if parsed and np.isfinite(parsed[1]).all() else None

    threads = min(os.cpu_count() or 1, MAX_THREADS)
    waiting: deque[tuple[Future[Parsed | None], bytes, int]] = deque()

    def collect() -> None:
        result, block, first = waiting.popleft()
        rows.add(*(result.result() or _gather(rows, careful(block, first))))

    size = max(BLOCK_BYTES, 2048 * rows.dimensions)  # Arrow pays for each column of each block
    with _open_at(rows.path, line) as file, ThreadPoolExecutor(threads) as pool:
        for block in _blocks(rows.path, file, size, quoted):
            waiting.append((pool.submit(attempt, block), block, line))
            line += count_lines(block)
            if len(waiting) > threads + 1:
                collect()
        while waiting:
            collect()


def count_lines(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))


def ends_lines_with_returns(start: bytes) -> bool:
    """As Excel's "CSV (Macintosh)" does."""
    return b"\r" in start and b"\n" not in start


class _ReturnsAsNewlines(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.file.read(len(buffer)).replace(b"\r", b"\n")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _open_at(path: Path, line: int) -> Iterator[IO[bytes]]:
    with open_bytes(path) as file:
        start = file.read(MAX_LINE_BYTES)
        file.seek(len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0)
        if ends_lines_with_returns(start):
            file = io.BufferedReader(_ReturnsAsNewlines(file))
        for _ in range(line - 1):
            file.readline(MAX_LINE_BYTES)
        yield file


def _blocks(path: Path, file: IO[bytes], size: int, quoted: bool) -> Iterator[bytes]:
    while block := file.read(size):
        parts = [block, file.readline(MAX_LINE_BYTES)]
        if len(parts[1]) == MAX_LINE_BYTES:
            raise ShadowsError(
                f"{path}: has a line of over {MAX_LINE_BYTES:,} bytes. Put each vector on a line "
                "of its own."
            )
        if quoted and b'"' in block + parts[1]:  # a quoted cell may go on over some lines
            quotes = sum(part.count(b'"') for part in parts)
            while quotes % 2 and len(parts) < 200:
                parts.append(file.readline(MAX_LINE_BYTES))
                quotes += parts[-1].count(b'"')
        block = b"".join(parts)
        yield block if block.endswith(b"\n") else block + b"\n"


def _gather(rows: Rows, parsed: Iterator[Line]) -> Parsed:
    lines = list(parsed)
    values = np.array([line[2] for line in lines], np.float32).reshape(-1, rows.dimensions)
    if (bad := first_not_finite(values)) is not None:
        raise not_finite(rows.path, f"line {lines[bad][0]}", lines[bad][1])
    return [word for _, word, _ in lines if word is not None], values


def parse_with_arrow(
    block: bytes,
    separator: str,
    width: int,
    word: int | None,
    values: Sequence[int],
    quoted: bool = False,
    decimal_mark: str = ".",
) -> Parsed | None:
    """The columns `word` and `values` of lines that all have `width` cells."""
    import pyarrow
    from pyarrow import csv

    names = [str(at) for at in range(width)]
    types = {names[at]: pyarrow.float32() for at in values}
    if word is not None:
        types[names[word]] = pyarrow.string()
    try:
        table = csv.read_csv(
            pyarrow.py_buffer(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(
                delimiter=separator, quote_char=quoted and '"', newlines_in_values=quoted
            ),
            csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[],
                decimal_point=decimal_mark,
            ),
        )
    except pyarrow.ArrowInvalid:
        return None
    if not len(table):
        return None
    batch = table.combine_chunks().to_batches()[0]
    words = [] if word is None else batch.column(len(values)).to_pylist()
    return words, batch.select(range(len(values))).to_tensor(row_major=False).to_numpy()
