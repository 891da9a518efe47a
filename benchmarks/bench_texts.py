"""Texts: named axes against BERTopic and Turftopic, encoding, searching, and very large tables.

Name the parts to run, as in `bench_texts.py axes search`. `axes` and `encoding` need CLINC150
(Larson et al. 2019) as ../shared/data/clinc150.csv, and `axes` needs the `peers` extra.
"""

import importlib.util
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

import conceptual_shadows as cs
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.encoders import DEFAULT_ENCODER, Encoder
from harness import Figure, cold_cache, process, seconds, show, speedup
from made_up_inputs import write_tickets

CLINC = Path(__file__).parents[2] / "shared/data/clinc150.csv"
SHAPES = ((1_000_000, 384), (100_000, 3072))


def recovery(values: np.ndarray, labels: np.ndarray) -> float:
    """For each label, half of the rows choose a column, sign and threshold. The rest score."""
    choosing = np.random.default_rng(0).random(len(labels)) < 0.5
    known, scores = values[choosing], []
    known = (known - known.mean(axis=0)) / (known.std(axis=0) + 1e-9)
    for label in np.unique(labels):
        inside, truth = labels[choosing] == label, labels[~choosing] == label
        gaps = known[inside].mean(axis=0) - known[~inside].mean(axis=0)
        column = values[:, (best := np.abs(gaps).argmax())] * np.sign(gaps[best])
        order = np.argsort(-column[choosing], kind="stable")
        heights = column[choosing][order]
        f1 = 2 * inside[order].cumsum() / (np.arange(len(order)) + 1 + inside.sum())
        f1[:-1][heights[:-1] == heights[1:]] = 0  # no threshold lies between equal values
        found = column[~choosing] >= heights[f1.argmax()]
        scores.append(2 * (found & truth).sum() / (found.sum() + truth.sum()))
    return float(np.mean(scores))


def uncached(job: Callable[[], Any]) -> tuple[float, Any]:
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, SHADOWS_CACHE=cache):
        started = time.perf_counter()
        result = job()
        return time.perf_counter() - started, result


def named_axes() -> Iterator[Figure]:
    """Every side has run once on a tenth of the rows, so imports and compiling do not count."""
    frame = pd.read_csv(CLINC, keep_default_na=False).drop_duplicates("text")
    space = cs.open(frame)
    texts, vectors, intents = space.labels, space.vectors, np.array(space.items.columns["intent"])

    def ours(step: int, stage: Any) -> Any:
        return cs.open(vectors[::step], texts=texts[::step]).get(stage)

    uncached(lambda: ours(10, axes.axes_basis))
    named, naming = uncached(lambda: ours(1, axes.naming))
    whole, basis = uncached(lambda: ours(1, axes.axes_basis))
    f1, raw = recovery(basis.transform(vectors), intents), recovery(vectors, intents)
    yield Figure("Recovery F1 of the axes", f1, "", f"raw dimensions {raw:.3f}", at_least=0.72)
    detail = f"of {len(naming.names)}; {naming.shuffled_named} with the texts shuffled"
    yield Figure("Named axes", sum(map(bool, naming.names)), "", detail, at_least=280)
    yield Figure("Named axes with their atlas", whole, "s", f"{named:.3g} s without it")
    if not (importlib.util.find_spec("bertopic") and importlib.util.find_spec("turftopic")):
        return
    from bertopic import BERTopic
    from turftopic import SemanticSignalSeparation

    def bertopic(step: int) -> np.ndarray:
        topics, _ = BERTopic().fit_transform(texts[::step], vectors[::step])
        return np.equal.outer(topics, range(max(topics) + 1)).astype(np.float32)

    encoder = Encoder(DEFAULT_ENCODER, "")._loaded  # S3 encodes its vocabulary
    s3 = SemanticSignalSeparation(len(naming.names), encoder=encoder, random_state=0)
    peers: dict[str, tuple[Callable[[], np.ndarray], int]] = {
        "BERTopic": (lambda: bertopic(1), 3),
        "Turftopic's S3": (lambda: s3.fit_transform(texts, embeddings=vectors), 10),
    }
    with warnings.catch_warnings(action="ignore"):
        bertopic(5)  # below 4,096 rows, UMAP would compile other code
        for name, (job, target) in peers.items():
            theirs, values = uncached(job)
            scores = f"F1 {recovery(values, intents):.3f}, {values.shape[1]} units"
            yield speedup(f"Named axes, against {name} ({scores})", named, theirs, target)


def encoding() -> Iterator[Figure]:
    texts = list(dict.fromkeys(pd.read_csv(CLINC, keep_default_na=False).text[::8]))
    encoder = Encoder(DEFAULT_ENCODER, "")
    encoder.run(texts[:100])
    ours, _ = uncached(lambda: encoder.encode(texts))
    theirs = seconds(lambda: encoder._loaded.encode(texts))
    yield speedup(f"Encoding and caching {len(texts):,} texts, against `encode`", ours, theirs, 1)


def search() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        query = write_tickets(folder / "t.parquet", 20_000, 384)
        commands = {
            "`nearest`, default vectors": ("nearest", "king - man + woman"),
            "`why`, default vectors": ("why", "king", "queen"),
            "`nearest`, 20,000 texts": ("nearest", query, "--texts", "t.parquet"),
            "`why`, 20,000 texts": ("why", query, query, "--texts", "t.parquet"),
        }
        cache = cold_cache(folder, compiled=True)
        for command in commands.values():
            process("shadows", *command, cwd=folder, env=cache)
        # As in a default install, where spaCy has no PyTorch to import.
        load = "import sys; sys.modules['torch'] = None; import spacy; spacy.load(sys.argv[1])"
        pipeline = pipeline_folder("en_core_web_lg")
        theirs = min(process("python", "-c", load, pipeline).seconds for _ in range(2))
        for title, command in commands.items():
            ours = min(
                process("shadows", *command, cwd=folder, env=cache).seconds for _ in range(3)
            )
            yield speedup(f"Repeated {title}, against `spacy.load`", ours, theirs)


def huge() -> Iterator[Figure]:
    for count, width in SHAPES:
        with tempfile.TemporaryDirectory() as name:
            folder, shape = Path(name), f"{count:,} texts × {width:,}"
            query = write_tickets(folder / "t.parquet", count, width)
            cache, allowed = cold_cache(folder, compiled=True), round(6e-6 * count * width) + 1000
            for command in (["build"], ["nearest", query]):
                usage = process("shadows", *command, "--texts", "t.parquet", cwd=folder, env=cache)
                title, detail = f"Peak memory of `{command[0]}`, {shape}", f"{usage.seconds:.0f} s"
                yield Figure(title, usage.megabytes, "MB", detail, at_most=allowed)


PARTS = {"axes": named_axes, "encoding": encoding, "search": search, "huge": huge}


def measure() -> Iterator[Figure]:
    for name in sys.argv[1:] or PARTS:
        if CLINC.is_file() or name not in ("axes", "encoding"):
            yield from PARTS[name]()


if __name__ == "__main__":
    show(measure())
