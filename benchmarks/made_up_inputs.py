"""Inputs of any size that nothing was tuned to."""

from pathlib import Path

import numpy as np

BLOCK = 8192


def write_matrix(file: Path, words: list[str], dimensions: int) -> Path:
    """Mixed heavy-tailed sources with two outliers, as `.npy`. Returns the file of its words."""
    rng = np.random.default_rng(0)
    sources = min(dimensions, 256)
    mixing = rng.standard_normal((sources, dimensions), np.float32) / np.float32(sources**0.5)
    matrix = np.lib.format.open_memmap(file, "w+", np.float32, (len(words), dimensions))
    for start in range(0, len(words), BLOCK):
        rows = min(BLOCK, len(words) - start)
        block = rng.standard_exponential((rows, sources), np.float32) @ mixing - mixing.sum(axis=0)
        block += rng.random((rows, dimensions), np.float32) - 0.5
        block[:, :2] *= 4
        matrix[start : start + rows] = block
    matrix.flush()
    labels = file.with_suffix(".words.txt")
    labels.write_text("\n".join(words), encoding="utf-8")
    return labels


def write_tickets(path: Path, count: int, width: int) -> str:
    """Made-up texts on 200 topics, with a label and a vector each. Returns the last text."""
    import pyarrow
    from pyarrow import parquet

    rng, writer = np.random.default_rng(0), None
    words = np.array(["".join(row) for row in rng.choice(list("abdeiklmnorstu"), (5000, 6))])
    centres = rng.standard_normal((200, width), np.float32) / 2
    for start in range(0, count, BLOCK):
        topics = rng.integers(200, size=min(BLOCK, count - start))
        vectors = centres[topics] + rng.standard_normal((len(topics), width), np.float32)
        chosen = np.column_stack([topics, rng.integers(200, 5000, (len(topics), 14))])
        texts = list(map(" ".join, words[chosen].tolist()))
        column = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), width)
        part = pyarrow.table({"text": texts, "label": words[topics], "embedding": column})
        writer = writer or parquet.ParquetWriter(path, part.schema, use_dictionary=False)
        writer.write_table(part)
    assert writer
    writer.close()
    return texts[-1]


def english_words(count: int) -> list[str]:
    """Common English words, so that every section runs, and then numbered ones."""
    import conceptual_shadows as cs

    words = [w for w in cs.load_embeddings("en_core_web_lg").words if w.isalpha() and w.islower()]
    return words[:count] + [f"word{n}" for n in range(count - len(words))]
