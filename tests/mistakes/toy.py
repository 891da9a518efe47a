"""A made-up tagger whose answers can be worked out by hand."""

import re
import zlib

import numpy as np

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.texts import Sentence

LABELS = ["DT", "NN", "VB", "."]
WIDTH = 12
# Dimension 0 says determiner, 1 noun (above zero) or verb (below), and 2 full stop.
MEANINGS = {"the": (0, 3), "dog": (1, 2), "pan": (1, 2), "runs": (1, -2), ".": (2, 3)}


class ToyTagger:
    """Any other word is a noun, unless it follows "to". Dimensions from 3 on are noise."""

    placeholder = "_"

    def __init__(self):
        weights = np.zeros((4, WIDTH))
        weights[[0, 1, 2, 3], [0, 1, 1, 2]] = 2, 2, -2, 2
        weights[:, 3:] = np.random.default_rng(0).normal(0, 0.02, (4, WIDTH - 3))
        self.head = LinearHead(weights, None, LABELS)

    def tokenize(self, text):
        found = re.findall(r"(\w+|\S)(\s*)", text)
        return Sentence([word for word, _ in found], [bool(space) for _, space in found])

    def vectors(self, sentences):
        pairs = [p for s in sentences for p in zip(["", *s.words], s.words, strict=False)]
        return np.array([_vector(*pair) for pair in pairs], np.float32).reshape(-1, WIDTH)


def _vector(before, word):
    vector = np.random.default_rng(zlib.crc32(f"{before} {word}".encode())).normal(size=WIDTH)
    vector[:3] = 0
    dimension, value = MEANINGS.get(word.lower(), (1, -1 if before == "to" else 1))
    vector[dimension] = value
    return vector


def tagged(text):
    words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(list(words), [True] * len(words), list(tags))
