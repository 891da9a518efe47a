"""Texts with planted topics and ready vectors, and their report without its site."""

import json

import numpy as np
import pandas as pd

from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.settings import parse_settings

TOPICS = {
    "bank": ["loan", "account", "savings"],
    "travel": ["flight", "luggage", "visa"],
    "cooking": ["recipe", "oven", "garlic"],
    "cars": ["tyre", "engine", "petrol"],
}
FILLER = ["my", "is", "the", "a", "what", "please", "can", "you", "for", "to", "it", "now"]
BOTH = {"vectors": True, "texts": True}


def tickets(each=100, filler=600, width=16, seed=0, topics=TOPICS):
    """A data frame of `text`, `topic` and `embedding`. A topic stands out along one direction."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation([*np.repeat(list(topics), each), *["other"] * filler]).tolist()
    directions = dict(zip(topics, np.linalg.qr(rng.normal(size=(width, width)))[0], strict=False))
    texts, vectors = [], rng.normal(size=(len(labels), width)).astype(np.float32)
    for row, label in enumerate(labels):
        words = [*rng.choice(FILLER, 5), "".join(rng.choice(list("bdfgklmnprst"), 7))]
        if label in topics:
            words += list(rng.choice(topics[label], 2))
            vectors[row] += 8 * directions[label]
        texts.append(" ".join(rng.permutation(words)))
    return pd.DataFrame({"text": texts, "topic": labels, "embedding": list(vectors)})


def settings_for(folder, frame, **settings):
    frame.to_parquet(folder / "tickets.parquet")
    texts = {"file": "tickets.parquet", **settings.pop("texts", {})}
    return parse_settings({"texts": texts, **settings}, folder, "shadows.toml")


def rendered(folder, frame, only=None, preview=False, **settings):
    """The text of each file of the report, and its results."""
    files = Report(settings_for(folder, frame, **settings), only).files(preview=preview)
    texts = {name: data.decode("utf-8-sig", "replace") for name, data in files.items()}
    return texts, json.loads(texts["report/results.json"])
