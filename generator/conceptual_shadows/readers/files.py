"""Opening users' files, compressed or not, so that every failure names the file and a remedy."""

import bz2
import csv
import gzip
import io
import json
import lzma
import math
import os
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar

import numpy as np

from conceptual_shadows.errors import ShadowsError, did_you_mean

DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)
SURPRISES = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
MAX_DEFLATE_RATIO = 1032
MAX_THREADS = 4
MAX_WHOLE_BYTES = 1 << 30  # of a file that is read in one piece
MAX_LINE_CHARACTERS = 1 << 24
MAX_CELLS = 50_000_000  # of a table that is read whole
MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
EXPORT = "Export a table as Parquet or CSV, or vectors with numpy.savez(FILE, words=…, vectors=…)."
NOT_READ = {
    rb"\x80[\x02-\x05]|ccopy_reg\n|\(dp\d\n": (
        "is a pickle, which can run code, so it is not opened. If you trust it and gensim wrote "
        'it, export it: python -c "from gensim.utils import SaveLoad; m = SaveLoad.load({path!r}); '
        "getattr(m, 'wv', m).save_word2vec_format('vectors.bin', binary=True)\""
    ),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html[^\n]*>\s*[<\n]|\?xml )": (
        "this is a web page, not vectors or a table. The download failed: fetch the file again "
        "from its direct link."
    ),
    rb"version https://git-lfs": "is a Git LFS pointer, not the file itself. Run: git lfs pull",
    rb"(?s).{257}ustar[\0 ][0 ]": "is a tar archive. Unpack it and name the file inside.",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "is packed with zstd, 7z or RAR. Unpack it first.",
    rb"\xd0\xcf\x11\xe0|%PDF-|\{\\rtf": 'is an office document. Save it as "CSV UTF-8".',
    rb"\x89HDF": f"is in HDF5 format. {EXPORT}",
    rb"GGUF[\x01-\x09]\0": f"is in GGUF format. {EXPORT}",
    rb"%%Matrix[Mm]arket": f"is in Matrix Market format. {EXPORT}",
    rb"SQLite format 3\0": f"is an SQLite database. {EXPORT}",
    rb"ARROW1\0|\xff{4}..\0\0": f"is in Arrow's own format (Feather). {EXPORT}",
    rb"RD[AX][23]\n|X\n\0\0\0": "is in R's own format. Export it with write.csv.",
    rb"MATLAB \d\.\d MAT": "is in MATLAB's own format. Export it with writetable.",
}
UTF16 = re.compile(rb"\xff\xfe|\xfe\xff|([\t-~]\0){4}|(\0[\t-~]){4}")
CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_disk(path: Path) -> tuple[Path, str | None]:
    """The file that holds `path`, and the member, as in `all.zip/one.txt` or `all.zip:one.txt`."""
    named = re.fullmatch(
        r"(.+?\.(?:zip|npz|parquet|safetensors))[/:#](.+)", path.as_posix(), re.IGNORECASE
    )
    if named and Path(named[1]).is_file() and not path.exists():
        return Path(named[1]), named[2]
    return path, None


def suffix_of(path: Path) -> str:
    """The extension in lower case, without that of any compression."""
    suffixes = [s for s in map(str.lower, path.suffixes) if s not in PACKED_SUFFIXES]
    return suffixes[-1] if suffixes else ""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the failures of reading a file into messages."""
    try:
        yield
    except FileNotFoundError as error:
        beside = [p.name for p in path.parent.glob("*")] if path.parent.is_dir() else []
        hint = did_you_mean(path.name, beside[:5000], 1) or " Check the path."
        raise ShadowsError(f"{path}: no such file.{hint}") from error
    except MemoryError as error:
        raise ShadowsError(
            f"{path}: does not fit in this machine's memory. Keep only the rows that you need."
        ) from error
    except UnicodeError as error:
        raise not_utf8(path) from error
    except csv.Error as error:
        raise ShadowsError(f"{path}: is not a table ({error}). Save it again as CSV.") from error
    except (OSError, *DAMAGE) as error:
        if cause := getattr(error, "errno", None) and getattr(error, "strerror", None):
            raise ShadowsError(f"{path}: cannot be read ({cause}). Check the path.") from error
        raise damaged(path, error) from error


@contextmanager
def expecting(path: Path, content: str) -> Iterator[None]:
    """For code that takes a program's own file apart: any surprise means that it is damaged."""
    with reading(path):
        try:
            yield
        except SURPRISES as error:
            raise damaged(path, f"it does not hold {content}") from error


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Like `reading`, for code that calls Arrow."""
    import pyarrow

    try:
        with reading(path), np.errstate(over="ignore"):
            yield
    except (pyarrow.ArrowException, OverflowError) as error:
        raise damaged(path, error) from error


def check_shape(path: Path, rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise ShadowsError(f"{path}: has over {MAX_ROWS:,} rows. Keep only those that you need.")
    if columns > MAX_COLUMNS:
        raise ShadowsError(
            f"{path}: has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Give each word or "
            "text a row of its own."
        )


def not_utf8(path: Path) -> ShadowsError:
    return ShadowsError(
        f'{path}: is not UTF-8 text. Save it again as UTF-8 (in a spreadsheet, as "CSV UTF-8").'
    )


def damaged(path: Path, cause: object) -> ShadowsError:
    return ShadowsError(f"{path}: is damaged or cut short ({cause}). Download or save it again.")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The content of a file: plain, gz, bz2, xz, or a zip's only or named member."""
    with reading(path), ExitStack() as stack:
        outer, member = on_disk(path)
        file: IO[bytes] = stack.enter_context(outer.open("rb"))
        start = file.read(10)
        file.seek(0)
        if start.startswith(b"PK\x03\x04"):
            archive = stack.enter_context(zipfile.ZipFile(file))
            file = stack.enter_context(archive.open(_member(archive, outer, member)))
        for magic, decompress in DECOMPRESSORS.items():
            if re.match(magic, start):
                file = stack.enter_context(decompress(file))
        yield file


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with open_bytes(path) as file:
        yield io.TextIOWrapper(file, encoding="utf-8-sig")


def read_text(path: Path, remedy: str, limit: int = MAX_WHOLE_BYTES) -> str:
    """All of it. Its size is found first, without holding what a compressed file unpacks to."""
    opening(path)
    with open_bytes(path) as file:
        file.seek(limit)
        if file.read(1):
            raise ShadowsError(f"{path}: holds over {limit >> 20:,} MiB. {remedy}")
    with open_text(path) as text:
        return text.read()


@dataclass
class Lines:
    """Reads whole lines, within the limits on their length and number."""

    path: Path
    file: IO[str]
    number: int = 1  # of the next one

    def read(self, size: int = 0) -> str:
        """So many characters, and the rest of the last line."""
        text, end = self.file.read(size), self.file.readline(MAX_LINE_CHARACTERS)
        if len(end) == MAX_LINE_CHARACTERS:
            raise ShadowsError(
                f"{self.path}: has a line of over {MAX_LINE_CHARACTERS:,} characters. Put each "
                "row on a line of its own."
            )
        text += end if (end or text or "\n").endswith("\n") else end + "\n"
        first, self.number = self.number, self.number + text.count("\n")
        check_shape(self.path, self.number - 2)  # a header is no row
        if first <= MAX_ROWS // 100 < self.number:
            self._count_ahead(len(text) / (self.number - first))
        return text

    def _count_ahead(self, line_length: float) -> None:
        """Counting lines is far quicker than parsing them, so too many are refused early."""
        if (unpacked_size(self.path) or math.inf) > line_length * MAX_ROWS / 2:
            with open_bytes(self.path) as file:
                blocks = iter(partial(file.read, 1 << 22), b"")
                for lines in accumulate(block.count(b"\n") for block in blocks):
                    check_shape(self.path, lines - 1)

    def blocks(self, size: int) -> Iterator[tuple[int, str]]:
        """Each with the number of its first line."""
        while (numbered := (self.number, self.read(size)))[1]:
            yield numbered


@contextmanager
def open_lines(path: Path, first: int = 1) -> Iterator[Lines]:
    with open_text(path) as file:
        lines = Lines(path, file)
        for _ in range(first - 1):
            lines.read()
        yield lines


def opening(path: Path) -> bytes:
    """The first bytes of a file that should be text or Parquet. Other formats are named."""
    with open_bytes(path) as file:
        start = file.read(4096)
    for signature, problem in NOT_READ.items():
        if re.match(signature, start):
            raise ShadowsError(f"{path}: {problem.format(path=str(on_disk(path)[0]))}")
    if UTF16.match(start):
        raise not_utf8(path)
    if len(CONTROL.findall(start)) > max(2, len(start) // 50) and not start.startswith(b"PAR1"):
        raise ShadowsError(
            f"{path}: is binary data in no format that is read here. If it is raw float32, which "
            "does not record its shape, convert it: numpy.save('vectors.npy', "
            f"numpy.fromfile({path.name!r}, 'float32').reshape(-1, DIMENSIONS))"
        )
    return start


def in_parallel(parse: Callable[[Item], Result], blocks: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on several cores, and with only a few blocks in memory."""
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for number, block in enumerate(blocks):
            waiting.append(pool.submit(parse, block))
            if len(waiting) > threads + 1 or not number:  # the first may be all that is wanted
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def read_json(path: Path) -> Any:
    """Call it inside `expecting`."""
    with reading(path):
        data = path.read_bytes()
    return json.loads(data)


def unpacked_size(path: Path) -> int | None:
    """The most that `open_bytes` can give; None if the compression sets no useful bound."""
    outer = on_disk(path)[0]
    with open_bytes(path) as file:
        if isinstance(file, io.BufferedReader):
            return outer.stat().st_size
        if isinstance(file, gzip.GzipFile):
            return MAX_DEFLATE_RATIO * outer.stat().st_size
        if isinstance(file, zipfile.ZipExtFile):
            with zipfile.ZipFile(outer) as archive:
                return archive.getinfo(file.name).file_size
    return None


def _member(archive: zipfile.ZipFile, path: Path, wanted: str | None) -> zipfile.ZipInfo:
    members = {
        info.filename: info
        for info in archive.infolist()
        if not info.is_dir() and not PurePosixPath(info.filename).name.startswith(".")
    }
    if "[Content_Types].xml" in members or "mimetype" in members:
        raise ShadowsError(f'{path}: is an office document. Save it as "CSV UTF-8".')
    if "data.pkl" in {PurePosixPath(name).name for name in members}:
        raise ShadowsError(
            f"{path}: is a PyTorch pickle, which can run code, so it is not opened. If you trust "
            "it, export the matrix: numpy.save('vectors.npy', weight.detach().float().numpy())"
        )
    found = [name for name in members if wanted in (None, name)]
    found = found or [name for name in members if wanted == PurePosixPath(name).name]
    if wanted is None and len(found) > 1:
        found = [name for name in found if not re.search("(?i)readme|licen[cs]e", name)]
    if len(found) != 1:
        raise ShadowsError(
            f"{path}: holds {', '.join(list(members)[:20]) or 'no files'}. Name the one to read, "
            f"as in {path.name}/{next(iter(members), 'vectors.txt')}"
        )
    if members[found[0]].flag_bits & 1:
        raise ShadowsError(f"{path}: is locked with a password. Unpack it first.")
    return members[found[0]]
