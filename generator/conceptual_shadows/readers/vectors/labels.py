"""The words of a bare matrix. Their order is all that ties them to the rows, so none is skipped."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.readers import roles
from conceptual_shadows.readers.delimited import MAX_TITLE_ROWS
from conceptual_shadows.readers.files import on_disk, open_bytes, suffix_of
from conceptual_shadows.readers.numerals import is_number
from conceptual_shadows.readers.tables import Table, open_table
from conceptual_shadows.readers.vectors import tabular
from conceptual_shadows.readers.vectors.arrays import NPY_MAGIC, read_npy_words
from conceptual_shadows.readers.vectors.rows import tidy_words
from conceptual_shadows.readers.word_lists import (
    COMMENT,
    as_table,
    is_heading,
    json_words,
    read_list_text,
    uncounted,
)

WORDS = "(?:words?|vocab(?:ulary)?|labels?|tokens?|meta(?:data)?)"
VECTORS = "vectors?|vecs?|tensors?|embeddings?|embs?|matrix|weights?"
ENDING = r"(?:\.(?:txt|tsv|csv|json|npy|vocab))?(?:\.gz)?"
TRANSFORM_ENDING, WORDS_ENDING = ".transform.npz", ".words.npy"  # what an edit writes beside it

Reading = tuple[list[str], str]  # the words, and where in the file they stand


def files_beside(path: Path) -> list[Path]:
    """The likeliest word lists: those named after the matrix, or else those named like a list."""
    path = on_disk(path)[0]
    edits = path.parent.glob(f"*.[Nn][Pp][Yy]{TRANSFORM_ENDING}")
    edited = [file.with_name(file.name.removesuffix(TRANSFORM_ENDING)) for file in edits]
    theirs = [matrix.with_suffix(WORDS_ENDING) for matrix in edited]  # never another matrix's words
    if path in edited and path.with_suffix(WORDS_ENDING).is_file():
        return [path.with_suffix(WORDS_ENDING)]
    stem = re.sub(r"(\.[^.]*)?(\.gz|\.bz2|\.xz|\.zip)?$", "", path.name.lower(), count=1)
    named_after = [
        re.sub(VECTORS, WORDS, re.escape(stem)) + ENDING if re.search(VECTORS, stem) else "",
        rf"{re.escape(stem)}(\.\w+)?[._ -]{WORDS}{ENDING}|{WORDS}[._ -]{re.escape(stem)}{ENDING}",
    ]
    forms = ["|".join(named_after), WORDS + ENDING]
    if path.suffix.lower() in (".npy", ".npz", ".safetensors"):
        forms.append(re.escape(stem) + r"\.(txt|tsv|csv|json)")
    beside = sorted(set(path.parent.glob("*")) - {path, *theirs})
    for form in forms:
        if found := [f for f in beside if re.fullmatch(form, f.name.lower()) and f.is_file()]:
            return found
    return []


def words_for(
    matrix: Path, count: int, labels: Path | None, column: roles.Choice = None
) -> list[str]:
    found = [labels] if labels else files_beside(matrix)
    if len(found) != 1:
        choice = f"could take them from {' or '.join(f.name for f in found)}" if found else ""
        raise ShadowsError(
            f"{matrix}: has {count:,} rows but no words{choice and ', and ' + choice}. Name a file "
            'with the word of each row (labels = "FILE" under [embeddings]), or put one such file '
            "beside it as words.txt."
        )
    path = found[0]
    for words, source in _readings(path, count, column):
        if len(words) == count:
            if column is None:
                roles.check_varied(path, words, source, tabular.WORDS.setting)
            say(f"{path.name}: {count:,} words for {matrix.name}, from {source}")
            return tidy_words(words)
    hint = ""
    if len(words) == count + 1:
        setting = tabular.WORDS.setting.replace("{}", json.dumps(words[0][:40], ensure_ascii=False))
        hint = f" If the first line is a header, say so with {setting}."
    raise ShadowsError(
        f"{path}: has {len(words):,} words for the {count:,} rows of {matrix.name}. Give one word "
        f"for each row, in order, with a stand-in such as <pad> for a row that has none.{hint}"
    )


def _readings(path: Path, count: int, column: roles.Choice) -> Iterator[Reading]:
    """The file's words, with and without a header or empty lines. The number of rows decides."""
    with open_bytes(path) as file:
        is_array = file.read(8).startswith(NPY_MAGIC)
    if is_array:
        yield read_npy_words(path), "its array"
    elif (words := json_words(path)) is not None:
        yield _in_row_order(path, words), "its JSON"
    elif table := as_table(path) or (isinstance(column, str) and open_table(path, column)):
        yield _from_table(table, count, column)
    else:
        yield from _from_lines(path, count, column)


def _from_table(table: Table, count: int, given: roles.Choice) -> Reading:
    height = sum(len(array) for (array,) in table.batches(table.columns[:1]))
    unsure = table.dialect and not any(roles.is_usual_name(c.name) for c in table.columns)
    if unsure and height == (count - 1 if table.has_header else count + 1):
        all_text = all(column.is_text for column in table.columns)
        table = open_table(table.path, header=not (table.has_header and all_text))
    role = tabular.WORDS
    if not any(column.is_text for column in table.columns):
        role = replace(role, able=bool, fits=lambda column: bool(column.name))
    column = table.choose(role, given)
    return table.texts(column), str(column)


def _from_lines(path: Path, count: int, column: roles.Choice) -> Iterator[Reading]:
    lines = read_list_text(path).removesuffix("\n").split("\n")
    is_sheet = suffix_of(path) == ".csv"
    if is_sheet:
        table = open_table(path, header=False)
        if len(table.columns) > 1:
            yield _from_table(table, count, column)
            return
        lines = table.texts(table.columns[0])
    filled = [line for line in lines if line.strip()]
    headed = any(map(roles.is_usual_name, filled[:1]))
    if headed:
        yield uncounted(lines[1:] if lines[0] and lines[-1] else filled[1:]), f"`{filled[0]}`"
    if not (headed and is_sheet):
        if lines[-1]:  # an empty line between words may be a token
            yield uncounted(lines), "its lines"
        yield uncounted(filled), "its lines"
    filled = [line for line in filled if not COMMENT.match(line)]
    for at, line in enumerate(filled[:MAX_TITLE_ROWS]):
        titled = not at or " " in filled[0]
        if titled and (roles.is_usual_name(line) or is_heading(line)):
            yield uncounted(filled[at + 1 :]), f"`{line[:40]}`"
    if filled and (is_sheet or _stands_out(filled)):
        yield uncounted(filled[1:]), f"`{filled[0][:40]}`"
    if not (headed and is_sheet):
        yield uncounted(filled), "its lines"


def _stands_out(lines: list[str]) -> bool:
    """Whether the first line is the only one that is no number, or pandas' 0 above words."""
    numbers = map(is_number, lines[1:])
    return not any(numbers) if lines[0] == "0" else all(numbers)


def _in_row_order(path: Path, words: list[str]) -> list[str]:
    """A mapping gives each word the number of its row."""
    text = read_list_text(path).strip()
    if text.startswith("["):
        return words
    data = json.loads(text)
    by_word = all(type(row) in (int, float) for row in data.values())
    rows = list(data.values()) if by_word else [int(row) for row in data]
    first = min(rows, default=0)
    if sorted(rows) != list(range(int(first == 1), int(first == 1) + len(rows))):
        raise ShadowsError(
            f"{path}: its numbers are not row numbers, which count from 0 without a gap. Save the "
            "words as a list, in the order of the rows."
        )
    ordered = [word for _, word in sorted(zip(rows, words, strict=True))]
    return ["<pad>"] * (first == 1) + ordered  # Keras counts from 1
