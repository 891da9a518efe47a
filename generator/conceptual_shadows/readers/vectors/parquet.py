"""Parquet vectors: a column of lists, or a column for each dimension."""

from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import damaged, on_disk
from conceptual_shadows.readers.tables import open_parquet
from conceptual_shadows.readers.vectors.arrays import choose_matrix
from conceptual_shadows.readers.vectors.columns import value_positions, word_position
from conceptual_shadows.readers.vectors.rows import Rows, block_height, check_limits

COLUMNS_AT_ONCE = 16  # each open column holds its own pages and dictionary


def read_parquet(path: Path) -> Rows:
    from pyarrow import types

    outer, wanted = on_disk(path)
    path, wanted = (outer, wanted) if outer.suffix.lower() == ".parquet" else (path, None)
    with open_parquet(path) as file:
        names, kinds = file.schema_arrow.names, file.schema_arrow.types
        if not file.metadata.num_rows or len(set(names)) < len(names):
            raise ShadowsError(f"{path}: has no rows, or two columns of one name. Save it again.")
        inner = [getattr(kind, "value_type", kind) for kind in kinds]
        texts = [
            at
            for at, kind in enumerate(inner)
            if "string" in str(kind) and not types.is_nested(kinds[at])
        ]
        numbers = [at for at, k in enumerate(inner) if types.is_floating(k) or types.is_integer(k)]
        lists = [at for at in numbers if "list" in str(kinds[at])]
        word = word_position(names, texts)
        if lists:
            lists = [at for at in lists if types.is_floating(inner[at])] or lists
            rows = _from_lists(path, file, choose_matrix(path, [names[at] for at in lists], wanted))
        else:
            values = value_positions(names, [at for at in numbers if at != word])
            rows = _from_columns(path, file, [names[at] for at in values])
        if word is not None:
            column = file.read([names[word]]).column(0)
            column.validate(full=True)
            rows.words = ["" if cell is None else str(cell) for cell in column.to_pylist()]
        if rows.count != file.metadata.num_rows or len(rows.words) not in (0, rows.count):
            raise damaged(path, "its columns differ in length")
    return rows


def _from_lists(path: Path, file: Any, name: str) -> Rows:
    first = next(file.iter_batches(1, columns=[name]), None)
    rows = Rows(path, len(first.column(0)[0].as_py() or []) if first else 0, file.metadata.num_rows)
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(block_height(rows.dimensions), [group], [name]):
            column = batch.column(0)
            lengths = np.nan_to_num(column.value_lengths().to_numpy(zero_copy_only=False))
            if (odd := np.flatnonzero(lengths != rows.dimensions)).size:
                raise ShadowsError(
                    f"{path}: row {rows.count + odd[0] + 1} has {int(lengths[odd[0]])} values, not "
                    f"{rows.dimensions}. Correct or remove the row."
                )
            rows.add([], column.flatten().to_numpy(zero_copy_only=False).reshape(len(column), -1))
    return rows


def _from_columns(path: Path, file: Any, names: list[str]) -> Rows:
    check_limits(path, file.metadata.num_rows, len(names))
    rows = Rows(path, len(names), file.metadata.num_rows)
    for left in range(0, len(names), COLUMNS_AT_ONCE):
        some = names[left : left + COLUMNS_AT_ONCE]
        top = 0
        for batch in file.iter_batches(block_height(4 * COLUMNS_AT_ONCE), columns=some):
            target = rows.table[top : top + len(batch), left : left + len(some)]
            if len(target) < len(batch):
                break
            target.T[:] = [batch.column(name).to_numpy(zero_copy_only=False) for name in some]
            top += len(batch)
        if top != len(rows.table):
            raise damaged(path, "its columns differ in length")
    rows.count = len(rows.table)
    return rows
