"""Random tables, as the usual libraries write them. Each reads back exactly, or asks a question.

After a question, naming the columns must give the exact table.
"""

import csv
import os
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import csv as arrow_csv
from pyarrow import parquet

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.ratings import read_ratings
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts
from conceptual_shadows.readers.vectors import load_embeddings

ROUNDS = int(os.environ.get("SHADOWS_FUZZ_ROUNDS", "150"))
PLAIN = ["pan", "café", "oil", "heat", "salt", "mug", "fork", "pot", "leek", "stew", "rye", "yam"]
ODD = ["token", "word", "none", "NA", "7", "ice cream", "a, b", "x; y", 'say "hi"', "a|b", "#tag"]
EXTRAS = {
    "id": lambda rng, n: rng.sample(range(1000), n),
    "count": lambda rng, n: [rng.randrange(500) for _ in range(n)],
    "source": lambda rng, n: [["web", "book"][at % 2] for at in range(n)],
    "note": lambda rng, n: [f"seen; twice, in {at} places" for at in range(n)],
    "input_ids": lambda rng, n: [rng.sample(range(3000), 3) for _ in range(n)],
}
CELLS = [np.ndarray.tolist, list, lambda vector: vector, lambda v: " ".join(map(str, v))]


def some_words(rng):
    words = rng.sample(PLAIN, rng.randint(6, 12)) + rng.sample(ODD, rng.randint(0, 5))
    return rng.sample(words, len(words))


def with_extras(rng, blocks, count):
    blocks += [{name: make(rng, count)} for name, make in EXTRAS.items() if rng.random() < 0.25]
    rng.shuffle(blocks)
    frame = pd.DataFrame({name: cells for block in blocks for name, cells in block.items()})
    if rng.random() < 0.3:
        frame.index = rng.sample(range(rng.choice([count, 99])), count)
    return frame


def write(rng, frame, folder):
    writer = rng.choice(["pandas", "pandas", "pandas", "csv", "arrow", "parquet", "json"])
    separator = rng.choice(",,;\t|")
    path = folder / f"a.{rng.choice(['txt', 'tsv' if separator == chr(9) else 'csv'])}"
    quoting = rng.choice(
        [csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]
    )
    if writer == "pandas":
        decimal = rng.choice(".,") if separator == ";" else "."
        index = {"index": rng.random() < 0.5, "index_label": rng.choice([None, None, False])}
        frame.to_csv(path, sep=separator, quoting=quoting, decimal=decimal, **index)
    elif writer == "csv":
        with path.open("w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig"])) as file:
            rows = [frame.columns, *frame.itertuples(index=False)]
            csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    elif writer == "arrow":
        cells = {n: c.astype(str) if c.dtype == object else c for n, c in frame.items()}
        arrow_csv.write_csv(pa.table(cells), path, arrow_csv.WriteOptions(delimiter=separator))
    elif writer == "parquet":
        frame.to_parquet(path, index=rng.choice([None, True, False]))
    else:
        frame.to_json(path, orient="records", lines=rng.random() < 0.7)
    return path


def read_or_ask(read, *named):
    try:
        return read(), False
    except ShadowsError as error:
        assert "Choose with" in str(error)
        return read(*named), True


def test_vectors(tmp_path):
    asked = 0
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        words, width = some_words(rng), rng.choice([2, 3, 8, 30])
        vectors = np.random.default_rng(seed).normal(size=(len(words), width)).round(4)
        word = rng.choice(["word", "Token", "text", "Wort"])
        if rng.random() < 0.5:
            stem = rng.choice(["", "d", "dim_", "V"])
            values = {f"{stem}{at + (stem == 'V')}": cells for at, cells in enumerate(vectors.T)}
        else:
            values = {rng.choice(["embedding", "e5"]): list(map(rng.choice(CELLS), vectors))}
        path = write(rng, with_extras(rng, [{word: words}, values], len(words)), tmp_path)
        print(seed, path.read_bytes()[:400])
        loaded, question = read_or_ask(
            lambda *named, path=path: load_embeddings(path, None, *named), word, ",".join(values)
        )
        assert loaded.words == words
        np.testing.assert_array_equal(loaded.vectors, vectors.astype(np.float32))
        asked += question
    assert asked < ROUNDS / 5


def test_vectors_without_a_header(tmp_path):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        words, width = some_words(rng), rng.choice([2, 3, 8, 30])
        vectors = np.random.default_rng(seed).normal(size=(len(words), width)).round(4)
        separator, folder = rng.choice(",;\t "), tmp_path / str(seed)
        folder.mkdir()
        path, frame = folder / rng.choice(["a.txt", "a.csv"]), pd.DataFrame(vectors)
        if seed % 3 == 0:
            header = rng.choice(["", "my vectors", separator.join(f"d{n}" for n in range(width))])
            options = {"fmt": rng.choice(["%.18e", "%.4f", "%g"]), "comments": "# "}
            np.savetxt(path, vectors, delimiter=separator, header=header, **options)
            (folder / "words.txt").write_text("\n".join(words), encoding="utf-8")
        elif seed % 3 == 1:
            frame.to_csv(path, sep=separator, header=rng.random() < 0.5, index=rng.random() < 0.5)
            labels = with_extras(rng, [{"word": words}], len(words))
            labels.to_csv(folder / "labels.csv", index=rng.random() < 0.5)
        else:
            frame.insert(0, "word", words)
            frame.to_csv(path, sep=separator, header=False, index=rng.random() < 0.5)
        print(seed, [file.read_bytes()[:300] for file in folder.iterdir()])
        loaded = load_embeddings(path)
        assert loaded.words == words
        np.testing.assert_array_equal(loaded.vectors, vectors.astype(np.float32))


def test_ratings_and_scored_texts(tmp_path):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        words = some_words(rng)
        scores = [round(rng.uniform(-5, 5), 2) for _ in words]
        word, score = rng.choice(["text", "Wort"]), rng.choice(["score", "Note_mean"])
        texts = [f"The {entry},\nagain" for entry in words] if seed % 2 else words
        path = write(rng, with_extras(rng, [{word: texts}, {score: scores}], len(words)), tmp_path)
        print(seed, path.read_bytes()[:400])
        if seed % 2:
            found, _ = read_or_ask(
                lambda *named, path=path: read_scored_texts(path, Columns(*named)), word, score
            )
            assert (found.texts, found.scores.tolist()) == (texts, scores)
        else:
            found, _ = read_or_ask(
                lambda *named, path=path: read_ratings(path, *named), word, score
            )
            assert found == dict(zip(words, scores, strict=True))


@pytest.mark.parametrize("kind", ["list", "large", "fixed", "tensor", "half"])
def test_arrow_columns_of_vectors(tmp_path, kind):
    vectors = np.random.default_rng(0).normal(size=(5000, 4)).astype(np.float16).astype(np.float32)
    words = [f"w{n}" for n in range(len(vectors))]
    column = {
        "list": pa.array(list(vectors)),
        "large": pa.array(list(vectors), pa.large_list(pa.float64())),
        "fixed": pa.FixedSizeListArray.from_arrays(vectors.ravel(), 4),
        "tensor": pa.FixedShapeTensorArray.from_numpy_ndarray(vectors),
        "half": pa.array(list(vectors.astype(np.float16))),
    }[kind]
    keys = pa.array(words, pa.binary()) if kind == "list" else pa.array(words).dictionary_encode()
    parquet.write_table(pa.table({"key": keys, "x": column}), tmp_path / "a.parquet", 1500)
    loaded = load_embeddings(tmp_path / "a.parquet")
    assert loaded.words == words
    np.testing.assert_array_equal(loaded.vectors, vectors)
