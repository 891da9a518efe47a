import numpy as np
import pytest

from readers.samples import FORMATS, WORDS, write, write_sample


@pytest.fixture(params=FORMATS)
def sample(request, tmp_path):
    """`sample(count, width)` gives a file in one format, with its words and vectors."""

    def make(count=10, width=3, change=None):
        words = (WORDS + [f"w{n}" for n in range(count)])[:count]
        vectors = np.random.default_rng(0).normal(size=(count, width)).astype(np.float32)
        if change:
            change(words, vectors)
        return write_sample(tmp_path, request.param, words, vectors), words, vectors

    return make


@pytest.fixture
def save(tmp_path):
    return lambda name, content: write(tmp_path / name, content)
