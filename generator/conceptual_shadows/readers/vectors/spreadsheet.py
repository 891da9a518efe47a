"""CSV and TSV vectors: a column for each dimension, or the whole vector in one cell."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import delimited
from conceptual_shadows.readers.files import open_text
from conceptual_shadows.readers.vectors.blocks import Line, Parsed, parse_with_arrow, read_blocks
from conceptual_shadows.readers.vectors.columns import value_positions, word_position
from conceptual_shadows.readers.vectors.rows import Rows, tidy_words

PACKED = re.compile(
    r"\s*[\[({]?\s*[-+]?[\d.]+([eE][-+]?\d+)?(,\s*|\s+)[-+.\d][-+.,\deE\s]*[\])}]?\s*"
)
TO_PLAIN = str.maketrans(",−–", ".--")


@dataclass(frozen=True)
class Columns:
    path: Path
    shape: delimited.Shape
    quoted: bool
    word: int | None
    values: list[int]  # one column if the vector is packed into a cell
    dimensions: int

    def quick(self, block: bytes) -> Parsed | None:
        if len(self.values) == 1:
            return None
        shape = self.shape
        commas = shape.separator != "," and "," in "".join(shape.sample[0][-3:])
        mark = "," if commas else "."
        return parse_with_arrow(
            block, shape.separator, shape.width, self.word, self.values, self.quoted, mark
        )

    def careful(self, block: bytes, first_line: int) -> Iterator[Line]:
        text, separator = block.decode(), self.shape.separator
        padded = f'{separator} "' in text
        lines = io.StringIO(text, newline="")
        for offset, cells in delimited.rows_of(lines, separator, self.quoted, padded):
            line = first_line + offset - 1
            cells = delimited.fitted((line, cells), self.shape.width, self.path)
            fields = [cells[at] for at in self.values]
            values = self._numbers(line, _unpack(fields[0]) if len(fields) == 1 else fields)
            yield line, None if self.word is None else cells[self.word], values

    def _numbers(self, line: int, fields: list[str]) -> list[float]:
        try:
            values = list(map(float, fields))
        except ValueError:
            values = [self._number(line, field) for field in fields if field.strip()]
        if len(values) != self.dimensions:
            raise ShadowsError(
                f"{self.path}: line {line} has {len(values)} values, not {self.dimensions}. "
                "Correct or remove the line."
            )
        return values

    def _number(self, line: int, field: str) -> float:
        if (value := _value(field)) is None:
            raise ShadowsError(
                f"{self.path}: line {line} holds {field[:40]!r} where a number should be. Correct "
                "or remove the line; numbers are written like -0.25."
            )
        return value


def read_spreadsheet(path: Path) -> Rows:
    columns = _find_columns(path)
    rows = Rows(path, columns.dimensions)
    read_blocks(rows, columns.shape.first_line, columns.quick, columns.careful, columns.quoted)
    rows.words = tidy_words(rows.words)
    return rows


def _find_columns(path: Path) -> Columns:
    shape = delimited.find_shape(path)
    sample = [(cells + [""] * shape.width)[: shape.width] for cells in shape.sample]
    numeric: list[int] = []
    packed: list[int] = []
    texts: list[int] = []
    for at in range(shape.width):
        cells = [row[at] for row in sample if row[at].strip()]
        if 2 * sum(_value(cell) is not None for cell in cells) > len(cells):
            numeric.append(at)
        elif cells:
            (packed if all(map(PACKED.fullmatch, cells[:3])) else texts).append(at)
    word = word_position(shape.names, texts)
    values = value_positions(shape.names, [at for at in numeric if at != word])
    if word is None and shape.names and numeric and numeric[0] not in values:
        ids = [row[numeric[0]].strip() for row in sample]  # as words, unless they count the rows
        word = None if delimited.counts_up(ids) else numeric[0]
    elif (
        not shape.names
        and values
        and word
        and delimited.counts_up([row[values[0]].strip() for row in sample])
    ):
        values = values[1:] if values[0] < word else values
    if packed:
        values, dimensions = packed[:1], len(_unpack(sample[0][packed[0]]))
    elif (dimensions := len(values)) < 2:
        raise ShadowsError(
            f"{path}: holds no vectors. Each line should have a word and at least two numbers, as "
            "in 'garlic 0.5 -1.25' or 'garlic,0.5,-1.25'."
        )
    with open_text(path) as file:
        quoted = not delimited.quotes_are_text(file, shape)
    return Columns(path, shape, quoted, word, values, dimensions)


def _value(cell: str) -> float | None:
    """Nobody groups the thousands of a vector's values, so a comma is a decimal mark."""
    try:
        return float(cell.translate(TO_PLAIN))
    except ValueError:
        return None


def _unpack(cell: str) -> list[str]:
    return cell.strip().strip("[](){}").replace(",", " ").split()
