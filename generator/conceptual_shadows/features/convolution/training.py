"""Training the convolution, and the model that comes of it."""

from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, row_hashes
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.statistics import OUTLIER_RATIO, median_rms
from conceptual_shadows.core.threads import workers
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.convolution.dataset import Dataset, Part, Scale
from conceptual_shadows.features.convolution.network import (
    Batch,
    Network,
    centred,
    gather,
    predict,
    sigmoid,
)
from conceptual_shadows.features.convolution.tokens import UNKNOWN, Texts

BATCH_SIZES = (4, 128)
STEPS_PER_EPOCH = 64  # small data gets smaller batches, so that its epochs still learn
LEARNING_RATE = 1.4e-3  # for full batches and 256 kernels on 300 dimensions; scaled for others
HIGHEST_RATE = 3e-3  # small data, which has smaller batches, must learn more from each text
USUAL_KERNELS, USUAL_DIMENSIONS = 256, 300
WORD_LENGTH = 7.0  # vectors are scaled to this, whatever the embedding's own units
KERNEL_LENGTH, FIRST_WEIGHT = 0.2, 0.05
WORD_DROPOUT, VALUE_DROPOUT = 0.1, 0.25
HALVES = 2
VALUE_MASKS = 512  # drawn once and reused: fresh random numbers would cost more than the step
AVERAGE_EVERY, RECENCY = 2, 9  # the average spans about the last tenth of the steps
PATIENCE = 3
SAMPLED_TOKENS = 4096
_KEY = (0, "parameters")
MIN_COUNT = 3
FEWEST_WORDS = 500  # rarer words fill the lexicon up to this
MAX_WORDS, MAX_CELLS = 20_000, 1 << 25
PROBE_WORDS = 50


@dataclass(frozen=True)
class Recipe:
    kernels: int = 256
    width: int = 3
    epochs: int = 10


@dataclass(frozen=True)
class History:
    validation_losses: list[float]
    best_epoch: int


def fit(
    train: Part, validation: Part, embeddings: Embeddings, recipe: Recipe, seed: int
) -> tuple[Network, History]:
    trainer = Trainer(train, embeddings, recipe, seed)
    losses: list[float] = []
    for epoch in range(1, recipe.epochs + 1):
        trainer.epoch()
        network = trainer.averaged()
        logits = predict(network, validation.texts, embeddings)
        losses.append(cross_entropy(logits, validation.targets))
        if epoch == 1 or losses[-1] < min(losses[:-1]):
            best, best_epoch = network, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    return best, History(losses, best_epoch)


def cross_entropy(logits: np.ndarray, targets: np.ndarray) -> float:
    """Least where the sigmoid equals the target, so it serves labels and graded scores alike."""
    return float(np.mean(np.logaddexp(0, logits) - targets * logits))


def backward(network: Network, batch: Batch, targets: np.ndarray) -> Network:
    """The gradient of the summed loss, for each of the network's parameters."""
    from conceptual_shadows.features.convolution.loops import add_winners

    peaks, ends = network.peaks(batch)
    errors = (sigmoid(network.logits(peaks)) - targets).astype(peaks.dtype)
    slopes, kernels = errors[:, None] * network.weights, np.zeros_like(network.kernels)
    space = np.empty(len(targets) + 3, np.intp), np.empty(len(targets) + 3, slopes.dtype)
    add_winners(batch.vectors, batch.slots, batch.starts, ends, slopes, kernels, *space)
    return Network(kernels, errors @ peaks, float(errors.sum()), network.centre)


class Trainer:
    """All parameters live in one flat array, so that a step is one call of the optimiser.

    Dropout hides half of the kernels from each text. Here half of a batch meets a random half of
    the kernels, and the other half meets the rest. So no hidden kernel is computed, and the two
    halves share no work, which gives each a core.
    """

    def __init__(self, train: Part, embeddings: Embeddings, recipe: Recipe, seed: int) -> None:
        from thinc.optimizers import Adam

        self.train, self.embeddings = train, embeddings
        self.rng = np.random.default_rng(seed)
        self.centre, self.gain = _standardiser(train.texts, embeddings, self.rng)
        kept = self.rng.random((VALUE_MASKS, embeddings.dimensions)) >= VALUE_DROPOUT
        self.masks, self.half_rngs = kept * self.gain / (1 - VALUE_DROPOUT), self.rng.spawn(HALVES)
        self.batch_size = int(np.clip(len(train.texts) // STEPS_PER_EPOCH, *BATCH_SIZES))

        self.shape = (recipe.width, recipe.kernels, embeddings.dimensions)
        spread = KERNEL_LENGTH / np.sqrt(recipe.width * embeddings.dimensions)
        kernels = self.rng.normal(0, spread, self.shape)
        breadth = np.sqrt(USUAL_KERNELS / recipe.kernels)
        weights = np.resize([1, -1], recipe.kernels) * FIRST_WEIGHT * breadth
        mean = np.clip(train.targets.mean(), 0.01, 0.99)
        bias = np.log(mean / (1 - mean))
        self.parameters = np.concatenate([kernels.ravel(), weights, [bias]], dtype=np.float32)
        self.gradient = np.zeros_like(self.parameters)
        rate = min(LEARNING_RATE * np.sqrt(BATCH_SIZES[1] / self.batch_size), HIGHEST_RATE)
        rate *= np.sqrt(USUAL_DIMENSIONS / max(embeddings.dimensions, 30))
        self.optimiser = Adam(rate * min(1, breadth), grad_clip=0, use_averages=False)
        self.average = self.parameters.copy()

    def epoch(self) -> None:
        order = self.rng.permutation(len(self.train.texts))
        with workers(HALVES) as each:
            for rows in np.array_split(order, -(-len(order) // self.batch_size)):
                kernels = self.rng.permutation(self.shape[1])
                halves = (np.array_split(whole, HALVES) for whole in (rows, kernels))
                self.gradient[-1] = sum(each(self._learn, *halves, self.half_rngs))
                self._update()

    def averaged(self) -> Network:
        """The running average of the parameters, in the embedding's own units."""
        network = self._view(self.average)
        kernels = network.kernels * self.gain
        return Network(kernels, network.weights.copy(), network.bias, self.centre)

    def _learn(self, rows: np.ndarray, kernels: np.ndarray, rng: np.random.Generator) -> float:
        """Fill in these kernels' gradient on these texts, and give that of the bias."""
        texts = self.train.texts.select(rows)
        positions = texts.positions[texts.tokens]
        positions[rng.random(len(positions)) < WORD_DROPOUT] = UNKNOWN
        batch = gather(self.embeddings, positions, texts.starts, self.centre)
        masks = self.masks[rng.integers(VALUE_MASKS, size=len(batch.vectors))]
        np.multiply(batch.vectors, masks, out=batch.vectors)
        whole, gradient = self._view(self.parameters), self._view(self.gradient)
        seen = whole.kernels.take(kernels, axis=1), HALVES * whole.weights[kernels]
        found = backward(Network(*seen, whole.bias, self.centre), batch, self.train.targets[rows])
        gradient.kernels[:, kernels] = found.kernels
        gradient.weights[kernels] = HALVES * found.weights
        return found.bias

    def _update(self) -> None:
        self.optimiser(_KEY, self.parameters, self.gradient)  # in place; it clears the gradient
        steps = self.optimiser.nr_update[_KEY]
        if steps % AVERAGE_EVERY == 0:
            share = RECENCY / (RECENCY + steps // AVERAGE_EVERY)
            self.average += share * (self.parameters - self.average)

    def _view(self, flat: np.ndarray) -> Network:
        kernels, weights = flat[: -self.shape[1] - 1], flat[-self.shape[1] - 1 : -1]
        return Network(kernels.reshape(self.shape), weights, float(flat[-1]), self.centre)


def _standardiser(
    texts: Texts, embeddings: Embeddings, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The average word, and a factor per dimension that tames outliers and sets the length."""
    positions = texts.positions[texts.tokens]
    sample = embeddings.take(rng.choice(positions[positions != UNKNOWN], SAMPLED_TOKENS))
    spread = sample.std(axis=0, dtype=np.float64)
    ceiling = OUTLIER_RATIO * median_rms(spread) or 1.0
    gain = 1 / np.maximum(spread, ceiling)
    gain *= WORD_LENGTH / (np.linalg.norm(spread * gain) or 1.0)
    return sample.mean(axis=0, dtype=np.float64).astype(np.float32), gain.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Model:
    network: Network = field(repr=False)
    scale: Scale
    history: History
    words: list[str] = field(repr=False)  # that vectors are read back as; commonest first
    embeddings_name: str
    probe: np.ndarray = field(repr=False)  # recognises the embedding by its content
    unit: float = 1.0  # of the vectors that it reads; 1 in a file

    def in_unit(self, unit: float) -> "Model":
        """The same model, for the same vectors in another unit."""
        old, factor = self.network, self.unit / unit
        network = replace(
            old, kernels=times(old.kernels, 1 / factor), centre=times(old.centre, factor)
        )
        return replace(self, network=network, probe=times(self.probe, factor), unit=unit)


@dataclass(frozen=True, eq=False)
class KnownWords:
    words: list[str]
    vectors: np.ndarray  # measured from the network's centre
    units: np.ndarray


def train_model(dataset: Dataset, embeddings: Embeddings, recipe: Recipe, seed: int) -> Model:
    train, validation, _ = dataset.split()
    network, history = fit(train, validation, embeddings, recipe, seed)
    words = _common_words(train.texts, embeddings)
    probe = _probe(words, embeddings)
    return Model(network, dataset.scale, history, words, embeddings.name, probe, embeddings.unit)


def known_words(model: Model, embeddings: Embeddings) -> KnownWords:
    words = [word for word in model.words if word in embeddings]
    positions = np.array([embeddings.positions[word] for word in words], np.intp)
    vectors = centred(embeddings, positions, model.network.centre)
    return KnownWords(words, vectors, unit_rows(vectors))


def check_embeddings(model: Model, embeddings: Embeddings) -> None:
    """Kernels mean nothing in another space, even one with as many dimensions."""
    if embeddings.dimensions == len(model.probe) and all(
        word in embeddings for word in model.words[:PROBE_WORDS]
    ):
        probe = model.probe.astype(np.float64) * (model.unit / embeddings.unit)
        distance = np.linalg.norm(_probe(model.words, embeddings) - probe)
        if distance <= 0.01 * np.linalg.norm(probe):  # allows for rounding in a text file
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
