"""Damage files at random and read them, in a process of its own with caps on time and memory.

For a long run: SHADOWS_FUZZ_ROUNDS=2000 pytest tests/readers/test_fuzz.py
"""

import faulthandler
import json
import random
import re
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.pairs import read_pairs, read_queries, read_rated_pairs
from conceptual_shadows.readers.ratings import read_ratings
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts
from conceptual_shadows.readers.tables import open_table
from conceptual_shadows.readers.text_tables import open_texts
from conceptual_shadows.readers.vectors import identify_embeddings, load_embeddings, word2vec
from conceptual_shadows.readers.word_lists import read_words

SECONDS_PER_FILE = 20
MEMORY_BYTES = 2 << 30
PIECES = [b"\0", b"\xff\xff\xff\x7f", b"\xff" * 8, b"\xef\xbb\xbf", b"\\ud800", b"null", b"nan"]
PIECES += [bytes([byte]) for byte in b"\"'\n\r\t ,;|[]{}()-.e"]
NUMBERS = [b"0", b"-1", b"1", b"8192", b"19999999", b"9" * 25, b"9" * 5000, b"1e999"]


def damage(data, random):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(min(len(data), random.choice([16, 128, len(data)])) + 1)
        numbers = list(re.finditer(rb"\d+", data[:500]))
        piece = random.choice([*PIECES, random.randbytes(1)])
        match random.randrange(6):
            case 0:
                data = data[:at]
            case 1:
                data = data[:at] + piece + data[at:]
            case 2:
                data = data[:at] + data[at + random.randint(1, 40) :]
            case 3 if numbers:
                start, end = random.choice(numbers).span()
                data = data[:start] + random.choice(NUMBERS) + data[end:]
            case _:
                at = random.choice([at, len(data) - at])
                data = data[:at] + piece + data[at + len(piece) :]
    return data


def read_vectors(spec):
    identify_embeddings(spec)
    loaded = load_embeddings(spec)
    assert len(set(loaded.words)) == len(loaded.vectors) == len(loaded.words) > 0
    assert loaded.vectors.dtype == np.float32 and np.isfinite(loaded.vectors).all()
    "".join(loaded.words).encode()


def read_numbers(path):
    table = open_table(path).whole()
    assert len({len(column.cells) for column in table.columns}) == 1
    table.numbers(table.columns[-1])


def read_texts(path):
    table = open_texts(str(path))
    rows = np.arange(sum(1 for _ in table.texts()))
    columns = [*table.columns(rows).values(), *table.other_columns().values()]
    assert all(len(cells) == len(rows) for cells in columns)
    if table.vectors:
        assert table.width and np.isfinite(table.matrix(rows)).all()


READERS = {
    "vectors": read_vectors,
    "texts": read_texts,
    "numbers": read_numbers,
    "ratings": read_ratings,
    "scores": lambda path: read_scored_texts(path, Columns()),
    "queries": read_queries,
    "rated pairs": read_rated_pairs,
    "pairs": read_pairs,
    "words": read_words,
}


def main(targets, rounds):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    faults = {}
    for spec, names in targets:
        for seed in range(rounds):
            chance = random.Random(f"{Path(spec).name} {seed}")
            word2vec.ARROW_FROM_BYTES = chance.choice([0, 1 << 30])
            file = Path(chance.choice(names))
            whole = file.read_bytes()
            file.write_bytes(damage(whole, chance))
            faulthandler.dump_traceback_later(SECONDS_PER_FILE, exit=True)
            for reader, path in [(read_vectors, spec), (read_numbers, file), (read_words, file)]:
                try:
                    reader(path)
                except ShadowsError:
                    pass
                except Exception as error:
                    place = traceback.format_exc(-3)
                    faults[place.rpartition(type(error).__name__)[0]] = f"{file} {seed}\n{place}"
            file.write_bytes(whole)
    sys.exit("\n".join(faults.values()) or None)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]), int(sys.argv[2]))
