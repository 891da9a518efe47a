"""Fitting axes, against scikit-learn's FastICA; testing concepts, against plain shuffles."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.decomposition import FastICA

import conceptual_shadows as cs
from conceptual_shadows.core.neighbours import coherence, top_of_columns
from conceptual_shadows.features.axes.stages import study
from conceptual_shadows.features.concepts.significance import judge_sets, shuffle_count
from conceptual_shadows.features.overview.stages import items
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from harness import Figure, seconds, show, speedup


def measure() -> Iterator[Figure]:
    run = Run(Settings())
    vectors = run.get(items).vectors
    cs.fit_axes(vectors[:500, :8])  # loads the layout's kernel
    ours = seconds(lambda: cs.fit_axes(vectors))
    result = run.get(study)
    top_ten, neighbours = result.coherence.axes, result.neighbours
    assert neighbours
    yield Figure("Axes: cosine of top ten words", top_ten, "", "all 300", at_least=0.48)
    topics = sum(map(bool, result.naming.names))
    yield Figure("Axes with a topic", topics, "", "of 300", at_least=190)
    gain = neighbours.used - neighbours.random
    yield Figure("Axes: cosine of neighbours, above random", gain, "", at_least=0.28)
    for name, rounds in (("tolerance 1e-3", 200), ("capped at 30 rounds", 30)):
        theirs, reached = _fast_ica(vectors, rounds)
        yield speedup(f"Axes and layout, against FastICA ({name}; {reached:.3f})", ours, theirs)
    yield _shuffles(vectors)


def _fast_ica(vectors: np.ndarray, rounds: int) -> tuple[float, float]:
    """Its time, and the cosine of its top ten words."""
    model = FastICA(tol=1e-3, max_iter=rounds, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        taken = seconds(lambda: model.fit(vectors))
    values = model.transform(vectors)
    values *= np.sign(np.einsum("ij,ij,ij->j", values, values, values))
    return taken, float(coherence(vectors, top_of_columns(values, 10)).mean())


def _shuffles(vectors: np.ndarray) -> Figure:
    """Both sides draw as many independent shuffles for each concept."""
    sizes = np.geomspace(20, 5000, 12).astype(int).tolist()
    mean, std, rng = vectors.mean(axis=0), vectors.std(axis=0), np.random.default_rng(0)
    shadows = np.zeros((len(sizes), len(std)))
    judge_sets(vectors[:50], std, [3], shadows[:1], 0)  # loads SciPy
    ours = seconds(lambda: judge_sets(vectors, std, sizes, shadows, 0))
    draws = (
        rng.choice(len(vectors), size, replace=False)
        for size in sizes
        for _ in range(shuffle_count(size))
    )
    theirs = seconds(lambda: [np.abs((vectors[r].mean(axis=0) - mean) / std).max() for r in draws])
    return speedup(
        "Significant pixels of 12 concepts, against as many shuffles in NumPy", ours, theirs
    )


if __name__ == "__main__":
    show(measure())
