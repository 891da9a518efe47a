"""A Parquet file, or a folder of them, as batches of Arrow arrays."""

import re
import weakref
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import MAX_LINE_CHARACTERS, damaged, open_bytes, parsing

BATCH_VALUES = 1 << 21
BATCH_ROWS = 8192


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1") and not re.match(rb"PAR1[ -~\t\r\n]{4}", start)


class Parquet:
    def __init__(self, path: Path) -> None:
        from pyarrow.types import is_floating

        self.parts = _parts_in(path) if path.is_dir() else [path]
        self._first = _open(self.parts[0])  # stays open: a wide file's footer is slow to read
        schema = self._first.schema_arrow
        self.names: list[str] = schema.names
        self.floats = {at for at, kind in enumerate(schema.types) if is_floating(kind)}
        self.height = 0
        for part, file in self._files():
            self.height += file.metadata.num_rows
            if sorted(file.schema_arrow.names) != sorted(set(self.names)):
                raise ShadowsError(
                    f"{part}: has two columns of one name, or other columns than the first part. "
                    "Save it again."
                )

    def batches(self, columns: Sequence[int], floats: Collection[int] = ()) -> Iterator[list[Any]]:
        wanted = [self.names[at] for at in columns]
        for part, file in self._files():
            rows, leaves = 0, [leaf for name in wanted for leaf in file.leaves[name]]
            for group in range(file.num_row_groups):
                height = _batch_height(part, file.metadata.row_group(group), leaves)
                for batch in file.iter_batches(height, [group], wanted, use_threads=False):
                    batch.validate(full=True)
                    rows += len(batch)
                    yield [_plain_array(batch.column(name)) for name in wanted]
            if rows != file.metadata.num_rows:
                raise damaged(part, "its columns differ in length")

    def _files(self) -> Iterator[tuple[Path, Any]]:
        yield self.parts[0], self._first
        yield from ((part, _open(part)) for part in self.parts[1:])


def _parts_in(folder: Path) -> list[Path]:
    inside = [file.relative_to(folder) for file in folder.rglob("*.parquet") if file.is_file()]
    inside.sort(key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))
    if parts := [folder / file for file in inside if not any(p[0] in "._" for p in file.parts)]:
        return parts
    raise ShadowsError(f"{folder}: is a folder without .parquet files. Name the table itself.")


def _open(path: Path) -> Any:
    from pyarrow.parquet import ParquetFile

    with parsing(path), ExitStack() as stack:
        content = stack.enter_context(open_bytes(path))
        file = ParquetFile(content, buffer_size=1 << 16, pre_buffer=False)
        file.leaves = defaultdict(list)  # a nested column is stored as several
        for leaf, (name, *_) in enumerate(file.reader.column_paths):
            file.leaves[name].append(leaf)
        weakref.finalize(file, stack.pop_all().close)
        return file


def _batch_height(path: Path, group: Any, leaves: list[int]) -> int:
    """By the sizes that the footer states, since a few packed bytes can hold a huge cell."""
    sizes = (max(c.num_values, c.total_uncompressed_size // 4) for c in map(group.column, leaves))
    per_row = sum(sizes) // max(group.num_rows, 1) + 1
    if per_row > MAX_LINE_CHARACTERS:
        raise ShadowsError(
            f"{path}: has rows of over {MAX_LINE_CHARACTERS:,} values. Give each vector or text a "
            "row of its own."
        )
    return min(BATCH_VALUES // per_row + 1, BATCH_ROWS)


def _plain_array(array: Any) -> Any:
    """A tensor column as its lists, and a categorical one as its values."""
    array = getattr(array, "storage", array)
    if str(array.type) in ("string_view", "binary_view"):  # which few of Arrow's functions take
        return array.cast(f"large_{array.type}".removesuffix("_view"))
    return array.dictionary_decode() if hasattr(array, "dictionary_decode") else array
