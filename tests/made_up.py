"""Small embeddings with planted structure."""

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.overview.selection import choose_words
from conceptual_shadows.features.register.words import FORMAL, INFORMAL


def planted(width=12, formal=3, informal=7, seed=0, words=()):
    """Each of the two dimensions is very negative in its own words. Too small to need WordNet."""
    names = [*FORMAL[:40], *INFORMAL[:40], *words, *(f"word{n}" for n in range(80))]
    vectors = np.random.default_rng(seed).normal(0, 0.3, (len(names), width)).astype(np.float32)
    vectors[:40, formal] -= 3
    vectors[40:80, informal] -= 2.5
    return Embeddings("planted", names, vectors)


def numbered(vectors):
    names = [f"word{n}" for n in range(len(vectors))]
    return Embeddings("numbered", names, np.asarray(vectors, np.float32))


def vocabulary_of(embeddings, **options):
    return choose_words(embeddings, set, **options)


def write_vectors(path, embeddings):
    rows = zip(embeddings.words, embeddings.vectors, strict=True)
    lines = [f"{word} {' '.join(f'{value:.5f}' for value in row)}\n" for word, row in rows]
    path.write_text(f"{len(lines)} {embeddings.dimensions}\n" + "".join(lines), encoding="utf-8")
    return path


NOISES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "student": lambda rng, shape: rng.standard_t(3, size=shape),
    "sparse": lambda rng, shape: rng.normal(size=shape) * (rng.random(shape) < 0.1),
    "binary": lambda rng, shape: rng.choice([-1.0, 1.0], shape),
}
