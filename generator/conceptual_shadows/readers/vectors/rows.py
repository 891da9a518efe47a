"""What every reader fills: one float32 table within the limits, and a word for each row."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import MAX_DIMENSIONS, MIN_DIMENSIONS, Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import on_disk, unpacked_size

MAX_WORDS = 20_000_000
MAX_VALUES = 1 << 32  # 16 GiB of float32
MAX_LINE_BYTES = 1 << 20
MAX_NGRAM = 100  # characters; fastText and floret use up to about 6
BLOCK_BYTES = 1 << 22


def check_limits(path: Path, count: int, dimensions: int) -> None:
    if not MIN_DIMENSIONS <= dimensions <= MAX_DIMENSIONS:
        raise ShadowsError(
            f"{path}: its vectors have a width of {dimensions:,}, and the limits are "
            f"{MIN_DIMENSIONS} to {MAX_DIMENSIONS:,} dimensions. Give each word one row."
        )
    if not 0 <= count <= MAX_WORDS or count * dimensions > MAX_VALUES:
        raise ShadowsError(
            f"{path}: {count:,} words of {dimensions:,} dimensions are past the limit of "
            f"{MAX_WORDS:,} words and {MAX_VALUES:,} values. Keep the most frequent words, or "
            "correct the header."
        )


def not_finite(path: Path, place: str, word: str | None) -> ShadowsError:
    return ShadowsError(
        f"{path}: {place}{'' if word is None else f', {word[:60]!r},'} holds a value that is not "
        "finite (NaN, infinity or beyond float32). If training diverged, export an earlier "
        "checkpoint; otherwise remove the row."
    )


def broken_promise(path: Path, promised: int, found: int) -> ShadowsError:
    cause = "The file is cut short: download it again" if found < promised else "Check the file"
    return ShadowsError(
        f"{path}: {promised:,} words promised, {found:,} found. {cause}, or correct the header."
    )


def first_not_finite(values: np.ndarray) -> int | None:
    finite = np.isfinite(values)
    return None if finite.all() else int(finite.all(axis=1).argmin())


def decode_words(raw: Sequence[bytes]) -> list[str]:
    """word2vec cuts long words inside a character; such bytes are shown as escapes."""
    return [word.decode(errors="backslashreplace") for word in raw]


def tidy_words(words: list[str]) -> list[str]:
    """Trim words and compose their accents, unless that is what tells two of them apart."""
    tidy = [unicodedata.normalize("NFC", word.strip(" \t") or word) for word in words]
    return words if tidy == words or len(set(tidy)) < len(set(words)) else tidy


def block_height(dimensions: int) -> int:
    return max(1, BLOCK_BYTES // (4 * dimensions))


class Rows:
    """Grows and shrinks in place, so that loading never holds a second copy of the table."""

    def __init__(self, path: Path, dimensions: int, expected: int = 0) -> None:
        check_limits(path, expected, dimensions)
        self.path = path
        self.table = np.empty((expected, dimensions), np.float32)  # takes memory as it is filled
        self.dimensions = dimensions
        self.count = 0
        self.words: list[str] = []  # stays empty for a bare matrix

    def add(self, words: list[str], values: np.ndarray) -> None:
        end = self.count + len(values)
        if end > len(self.table):
            check_limits(self.path, end, self.dimensions)
            self._resize(end + end // 16)
        self.table[self.count : end] = values
        self.words += words
        self.count = end

    def check_finite(self) -> None:
        height = block_height(self.dimensions)
        for start in range(0, self.count, height):
            row = first_not_finite(self.table[start : min(start + height, self.count)])
            if row is not None:
                word = self.words[start + row] if self.words else None
                raise not_finite(self.path, f"row {start + row + 1}", word)

    def keep(self, positions: Sequence[int]) -> None:
        """Drop all other rows. The positions ascend."""
        height = block_height(self.dimensions)
        for start in range(0, len(positions), height):
            chunk = positions[start : start + height]
            if chunk[-1] != start + len(chunk) - 1:
                self.table[start : start + len(chunk)] = self.table[chunk]
        self.words = [self.words[at] for at in positions] if self.words else []
        self.count = len(positions)

    def finish(self, name: str, language: str | None = None) -> Embeddings:
        """Of a repeated word, the first row stays."""
        if not self.count:
            raise ShadowsError(f"{self.path}: holds no vectors. Check the path and the download.")
        if not any(self.words):
            raise ShadowsError(f"{self.path}: all its words are empty. Give each row its word.")
        read = self.count
        if len(set(self.words)) < read:
            first = dict(zip(reversed(self.words), range(read - 1, -1, -1), strict=True))
            self.keep(sorted(first.values()))
        self._resize(self.count)
        return Embeddings(
            name, self.words, self.table, language=language, repeated_words=read - self.count
        )

    def _resize(self, height: int) -> None:
        self.table.resize((height, self.dimensions), refcheck=False)


def promised_rows(path: Path, count: int, dimensions: int, bytes_per_value: int) -> Rows:
    """A header says how much follows. That is checked before memory is set aside for it."""
    check_limits(path, count, dimensions)
    needed, size = count * dimensions * bytes_per_value, unpacked_size(path)
    # A small promise is tested by reading, which gives the exact count.
    if size is not None and needed > max(size, BLOCK_BYTES):
        raise ShadowsError(
            f"{path}: {count:,} words promised, of {dimensions:,} dimensions, which "
            f"{on_disk(path)[0].stat().st_size:,} bytes cannot hold. The file is cut short: "
            "download it again, or correct the header."
        )
    return Rows(path, dimensions, count)
