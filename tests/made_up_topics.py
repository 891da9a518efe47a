"""An embedding with planted topics, and a report rendered without its site."""

import json

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.settings import parse_settings
from made_up import write_vectors

TOPICS = ("ka", "lo", "mi", "nu")
SIZE = 60


def topical(width=24, filler=1200, seed=0, topics=TOPICS):
    """Each topic's words, such as ka0 to ka59, stand out along one random direction."""
    rng = np.random.default_rng(seed)
    words = [f"{t}{n}" for t in topics for n in range(SIZE)] + [f"zz{n}" for n in range(filler)]
    vectors = rng.normal(size=(len(words), width)).astype(np.float32)
    directions = np.linalg.qr(rng.normal(size=(width, width)))[0]
    for number in range(len(topics)):
        vectors[number * SIZE : (number + 1) * SIZE] += 8 * directions[number]
    return Embeddings("topical", words, vectors, language="xx")


def clustered(topics, size, width, filler=0):
    """Rows in tight clusters of one size, one after another, and then rows about the origin."""
    rng = np.random.default_rng(0)
    centres = np.repeat(rng.normal(size=(topics, width)), size, axis=0)
    vectors = np.pad(centres, ((0, filler), (0, 0)))
    return (vectors + rng.normal(0, 0.4, vectors.shape)).astype(np.float32)


def rendered(folder, table, only="concepts", **settings):
    """The text of each file of the report, and its results."""
    write_vectors(folder / "words.vec", table)
    chosen = {"embeddings": "words.vec", "publish": {"vectors": True}, **settings}
    files = Report(parse_settings(chosen, folder, "shadows.toml"), [only]).files()
    texts = {name: data.decode("utf-8-sig", "replace") for name, data in files.items()}
    return texts, json.loads(texts["report/results.json"])
