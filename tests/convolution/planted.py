"""Made-up texts in which only the order of three words decides the label."""

import csv

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.convolution.dataset import deal, prepare

PHRASE = ("red", "fox", "jumps")
FILLERS = [f"w{n}" for n in range(60)]


def embedding(dimensions=24, seed=0, words=(*PHRASE, *FILLERS, ",")):
    vectors = np.random.default_rng(seed).normal(size=(len(words), dimensions))
    return Embeddings("made-up", list(words), vectors.astype(np.float32))


def ordered_texts(count=2000, seed=0):
    """Every text has the three words once. They form the phrase in those labelled 1."""
    rng = np.random.default_rng(seed)
    texts, labels = [], np.arange(count) % 2
    for label in labels:
        words = list(rng.choice(FILLERS, rng.integers(4, 12)))
        at = rng.integers(len(words) + 1)
        words[at:at] = PHRASE
        while not label and " ".join(PHRASE) in " ".join(words):
            rng.shuffle(words)
        texts.append(" ".join(words))
    return texts, labels


def prepared(data, table, seed=0):
    return prepare(deal(data, "auto", seed), data, table)


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows] if header else rows)
    return path
