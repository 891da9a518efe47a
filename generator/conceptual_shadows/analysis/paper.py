"""Recognising the paper's GloVe vectors. Their name proves nothing, so we look at the values."""

import numpy as np

from conceptual_shadows.analysis.embeddings import Embeddings

# Each word's values times their positions, 1 to 300, summed. Pruning moves the rare words, and
# reordering or flipping dimensions moves all of them.
SIGNATURES = {"garlic": -1802.74, "elucidate": 274.30, "antipope": 3284.63, "tonsured": -1662.67}
WIDTH = 300


def is_paper_table(embeddings: Embeddings) -> bool:
    if embeddings.dimensions != WIDTH:
        return False
    present = [at for at, word in enumerate(embeddings.words) if word in SIGNATURES]
    sums = embeddings.take(present) @ np.arange(1, WIDTH + 1)
    expected = [SIGNATURES[embeddings.words[at]] for at in present]
    return len(present) == len(SIGNATURES) and bool(np.allclose(sums, expected, rtol=0, atol=0.5))
