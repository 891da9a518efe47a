import pytest

import conceptual_shadows as cs
from convolution.planted import embedding, ordered_texts


@pytest.fixture(scope="session")
def trained():
    return cs.train_cnn(*ordered_texts(), embeddings=embedding(), kernels=32)
