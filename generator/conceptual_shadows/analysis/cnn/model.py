"""A trained network with what is needed to read it: its scale and the words of its texts."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.analysis.cnn.dataset import Dataset
from conceptual_shadows.analysis.cnn.network import Network, centred
from conceptual_shadows.analysis.cnn.scores import Scale
from conceptual_shadows.analysis.cnn.tokens import UNKNOWN, Texts
from conceptual_shadows.analysis.cnn.training import History, Recipe, fit
from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.neighbours import unit_rows
from conceptual_shadows.analysis.vocabulary import row_hashes
from conceptual_shadows.errors import ShadowsError

MIN_COUNT = 3
FEWEST_WORDS = 500  # rarer words fill the lexicon up to this
MAX_WORDS, MAX_CELLS = 20_000, 1 << 25
PROBE_WORDS = 50


@dataclass(frozen=True, eq=False)
class Model:
    network: Network = field(repr=False)
    scale: Scale
    history: History
    words: list[str] = field(repr=False)  # that vectors are read back as; commonest first
    embeddings_name: str
    probe: np.ndarray = field(repr=False)  # recognises the embedding by its content


@dataclass(frozen=True, eq=False)
class Lexicon:
    words: list[str]
    vectors: np.ndarray  # measured from the network's centre
    units: np.ndarray


def train_model(dataset: Dataset, embeddings: Embeddings, recipe: Recipe, seed: int) -> Model:
    train, validation, _ = dataset.split()
    network, history = fit(train, validation, embeddings, recipe, seed)
    words = _common_words(train.texts, embeddings)
    return Model(network, dataset.scale, history, words, embeddings.name, _probe(words, embeddings))


def lexicon_of(model: Model, embeddings: Embeddings) -> Lexicon:
    words = [word for word in model.words if word in embeddings]
    positions = np.array([embeddings.positions[word] for word in words], np.intp)
    vectors = centred(embeddings, positions, model.network.centre)
    return Lexicon(words, vectors, unit_rows(vectors))


def check_embeddings(model: Model, embeddings: Embeddings) -> None:
    """Kernels mean nothing in another space, even one with as many dimensions."""
    if embeddings.dimensions == len(model.probe) and all(
        word in embeddings for word in model.words[:PROBE_WORDS]
    ):
        distance = np.linalg.norm(_probe(model.words, embeddings) - model.probe)
        if distance <= 0.01 * np.linalg.norm(model.probe):  # allows for rounding in a text file
            return
    raise ShadowsError(
        f"This model was trained on {model.embeddings_name!r}, and {embeddings.name} has other "
        "vectors. Give the embedding that it was trained on (--embeddings)."
    )


def _probe(words: list[str], embeddings: Embeddings) -> np.ndarray:
    return embeddings.take([embeddings.positions[w] for w in words[:PROBE_WORDS]]).mean(axis=0)


def _common_words(texts: Texts, embeddings: Embeddings) -> list[str]:
    """Each spelling and each vector once, without the words that pages keep out of figures."""
    known = texts.positions != UNKNOWN
    counts = np.bincount(texts.positions[known], texts.counts()[known])
    enough = max(np.count_nonzero(counts >= MIN_COUNT), FEWEST_WORDS)
    size = min(enough, np.count_nonzero(counts), MAX_WORDS, MAX_CELLS // embeddings.dimensions)
    positions = np.argsort(-counts, kind="stable")[:size]
    by_vector: dict[int, str] = {}
    for position, code in zip(positions, row_hashes(embeddings.take(positions)), strict=True):
        by_vector.setdefault(int(code), embeddings.words[position])
    by_spelling: dict[str, str] = {}
    for word in by_vector.values():
        by_spelling.setdefault(word.casefold(), word)
    words = list(by_spelling.values())
    return [word for word in words if not is_explicit(word)] or words
