"""Builds a small report of each kind in the current folder, with the `shadows` on the PATH."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

# The default models, with less of everything that takes long.
WORDS = """
embeddings.max_words = 5000
errors.confusions = 1
cnn = {kernels = 8, epochs = 1}
"""
TEXTS = """
texts.file = "../tickets.parquet"
publish = {vectors = true, texts = true}
"""
TOPICS = ["loan", "flight", "recipe", "engine"]


def build(name: str, settings: str, *options: str) -> dict[str, Any]:
    Path(name).mkdir()
    Path(name, "shadows.toml").write_text(settings)
    subprocess.run(["shadows", "build", "--out", ".", *options], cwd=name, check=True)
    subprocess.run(["mkdocs", "build", "--strict"], cwd=name, check=True)
    return json.loads(Path(name, "site/report/results.json").read_bytes())


def write_tickets() -> None:
    """Each topic stands out in one dimension. The second embedding lacks the last four."""
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(1000, 16)).astype(np.float32)
    topics = [*np.repeat(TOPICS, 100).tolist(), *["other"] * 600]
    vectors[range(400), np.arange(400) // 100] += 8
    texts = [f"my {topic} is {''.join(rng.choice(list('bdfgklmnprst'), 7))}" for topic in topics]
    table = {"text": texts, "topic": topics, "embedding": vectors.tolist()}
    pq.write_table(pa.table(table), "tickets.parquet")
    np.save("second.npy", vectors[:, :12])


words = build("words", WORDS)
assert not words["skipped"], words["skipped"]
assert 105 in words["outliers"], words["outliers"]

write_tickets()
texts = build("texts", TEXTS)
names = texts["axes"]["naming"]["names"]
assert all(topic in str(names) for topic in TOPICS), names

comparison = build("comparison", TEXTS, "--against", "../second.npy", "--only", "compare")
compared = comparison["compare"]
assert compared["shared"] == 1000 and compared["shuffled_cka"] < 0.1 < 0.9 < compared["cka"] < 1
