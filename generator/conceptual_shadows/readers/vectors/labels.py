"""The words of a bare matrix. Their order is all that ties them to the rows, so none is skipped."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.delimited import USUAL_COLUMNS, plain_name
from conceptual_shadows.readers.files import on_disk, open_bytes
from conceptual_shadows.readers.tables import read_table
from conceptual_shadows.readers.vectors.arrays import NPY_MAGIC, read_npy_words
from conceptual_shadows.readers.vectors.rows import tidy_words
from conceptual_shadows.readers.word_lists import read_list_text, word_column

WORDS = "(?:words?|vocab(?:ulary)?|labels?|tokens?|meta(?:data)?)"
VECTORS = "vectors?|vecs?|tensors?|embeddings?|embs?|matrix|weights?"
ENDING = r"(?:\.(?:txt|tsv|csv|json|npy|vocab))?(?:\.gz)?"
WITH_COUNT = re.compile(r"(.+)[ \t]-?\d[\d.e+-]*")


def files_beside(path: Path) -> list[Path]:
    """The likeliest word lists: those named after the matrix, or else those named like a list."""
    path = on_disk(path)[0]
    stem = re.sub(r"(\.[^.]*)?(\.gz|\.bz2|\.xz|\.zip)?$", "", path.name.lower(), count=1)
    named_after = [
        re.sub(VECTORS, WORDS, re.escape(stem)) + ENDING if re.search(VECTORS, stem) else "",
        rf"{re.escape(stem)}(\.\w+)?[._ -]{WORDS}{ENDING}|{WORDS}[._ -]{re.escape(stem)}{ENDING}",
    ]
    forms = ["|".join(named_after), WORDS + ENDING]
    if path.suffix.lower() in (".npy", ".npz", ".safetensors"):
        forms.append(re.escape(stem) + r"\.(txt|tsv|csv|json)")
    beside = sorted(other for other in path.parent.glob("*") if other != path)
    for form in forms:
        if found := [f for f in beside if re.fullmatch(form, f.name.lower()) and f.is_file()]:
            return found
    return []


def words_for(matrix: Path, count: int, labels: Path | None) -> list[str]:
    found = [labels] if labels else files_beside(matrix)
    if len(found) != 1:
        choice = f"could take them from {' or '.join(f.name for f in found)}" if found else ""
        raise ShadowsError(
            f"{matrix}: has {count:,} rows but no words{choice and ', and ' + choice}. Name a file "
            'with the word of each row (labels = "FILE" under [embeddings]), or put one such file '
            "beside it as words.txt."
        )
    sizes = []
    for words in _readings(found[0]):
        if len(words) == count:
            return tidy_words(words)
        sizes.append(len(words))
    raise ShadowsError(
        f"{found[0]}: has {sizes[-1]:,} words for the {count:,} rows of {matrix.name}. Give one "
        "word for each row, in order, with a stand-in such as <pad> for a row that has none."
    )


def _readings(path: Path) -> Iterator[list[str]]:
    """The ways to read the file, most literal first. The number of rows decides between them."""
    with open_bytes(path) as file:
        start = file.read(8)
    if start.startswith(NPY_MAGIC):
        yield read_npy_words(path)
        return
    if start.startswith(b"PAR1"):
        yield _table_column(path)
        return
    text = read_list_text(path)
    if (words := _from_json(text)) is not None:
        yield words
        return
    lines = text.removesuffix("\n").split("\n")
    filled = [line for line in lines if line.strip()]
    is_table = (path.suffix.lower() == ".tsv" or "\t" in text[-500:]) and any(
        filled and all(m in line for line in filled[-20:]) for m in "\t,;"
    )
    if is_table or path.suffix.lower() == ".csv":
        with suppress(ShadowsError):
            yield _table_column(path)
    has_header = bool(filled) and plain_name(filled[0]) in USUAL_COLUMNS
    if is_table and "\t" in filled[-1]:  # the Embedding Projector's header may be any names
        yield [line.split("\t")[0] for line in filled[1:]]
    elif has_header:
        yield _uncounted(lines[1:])
        yield _uncounted(filled[1:])
    if lines[-1]:  # an empty line between words may be a token
        yield _uncounted(lines)
    yield _uncounted(filled)


def _table_column(path: Path) -> list[str]:
    table = read_table(path, tidy=False)
    return table.texts(word_column(table) or 0)


def _uncounted(lines: list[str]) -> list[str]:
    """Without the counts that word2vec's and GloVe's lists carry."""
    if all(WITH_COUNT.fullmatch(line.rstrip()) for line in lines):
        bare = [WITH_COUNT.sub(r"\1", line.rstrip()) for line in lines]
        return bare if 2 * len(set(bare)) > len(lines) else lines  # not "item 1", "item 2"
    return lines


def _from_json(text: str) -> list[str] | None:
    """A list of words, or a mapping between words and row numbers in either direction."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        data = json.loads(text)
        if isinstance(data, dict):
            by_word = all(isinstance(row, int) for row in data.values())
            word_at = (
                {v: k for k, v in data.items()} if by_word else {int(k): v for k, v in data.items()}
            )
            data = [word for _, word in sorted(word_at.items())]
            if word_at and min(word_at) == 1 and max(word_at) == len(data):
                data.insert(0, "<pad>")  # Keras counts from 1
        if isinstance(data, list) and all(isinstance(word, str | int) for word in data):
            return [str(word).encode(errors="backslashreplace").decode() for word in data]
    return None
