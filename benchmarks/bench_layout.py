"""Fitting a layout, against MiniSom on the paper's 300 x 10,000 matrix."""

from collections.abc import Iterator

import numpy as np
from minisom import MiniSom

import conceptual_shadows as cs
from conceptual_shadows.core.arranging import dimension_similarity
from conceptual_shadows.core.statistics import moments
from conceptual_shadows.features.overview.stages import items
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from harness import Figure, seconds, show, speedup


def measure() -> Iterator[Figure]:
    vectors = Run(Settings()).get(items).vectors
    sample = vectors[np.random.default_rng(0).choice(len(vectors), 10_000, replace=False)]
    matrix = np.ascontiguousarray(sample.T)
    som = MiniSom(15, 20, len(sample), sigma=3, random_seed=0)
    theirs = seconds(lambda: som.train(matrix, 2000, random_order=True))
    ours = seconds(lambda: cs.fit_layout(sample), repeats=3)
    yield speedup("Layout, against MiniSom (2,000 steps)", ours, theirs, at_least=20)
    score = cs.fit_layout(vectors).score(dimension_similarity(moments(vectors)))
    yield Figure("Layout score", score, "", "all 55,310 words", at_least=0.1)


if __name__ == "__main__":
    show(measure())
