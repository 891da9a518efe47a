"""The text convolution: speed against PyTorch, accuracy, and memory on many long reviews.

Name parts to run only those, as in `python benchmarks/bench_cnn.py epoch graded`.
"""

import multiprocessing
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

import conceptual_shadows as cs
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.features.convolution.comparison import best_baseline, losses
from conceptual_shadows.features.convolution.dataset import FOLDS, Dataset, Part, deal, prepare
from conceptual_shadows.features.convolution.network import centred, predict, sigmoid
from conceptual_shadows.features.convolution.training import Recipe, Trainer, fit
from conceptual_shadows.readers.nltk_corpora import read_reviews
from harness import Figure, peak_megabytes, seconds, show, speedup

MODEL, CORPUS = "en_core_web_lg", "sentence_polarity"


@cache
def default_folds() -> Dataset:
    return deal(read_reviews(CORPUS), "auto", 0)


@cache
def default_inputs() -> tuple[Embeddings, Dataset]:
    embeddings = cs.load_embeddings(MODEL)
    return embeddings, prepare(default_folds(), read_reviews(CORPUS), embeddings)


def pytorch_epoch(train: Part, trainer: Trainer, recipe: Recipe) -> float:
    """The same layers, batches and optimiser. It is spared input dropout and averaging."""
    import torch

    texts = train.texts
    vectors = centred(trainer.embeddings, np.append(texts.positions, -1), trainer.centre)
    table, padding = torch.from_numpy(vectors), len(vectors) - 1
    rows = [torch.from_numpy(t).long() for t in np.split(texts.tokens, texts.starts[1:-1])]
    targets = torch.from_numpy(train.targets).float()
    convolution = torch.nn.Conv1d(
        table.shape[1], recipe.kernels, recipe.width, padding=recipe.width - 1, bias=False
    )
    head = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(recipe.kernels, 1))
    optimiser = torch.optim.Adam([*convolution.parameters(), *head.parameters()], fused=True)

    def run(order: torch.Tensor) -> None:
        for batch in order.split(trainer.batch_size):
            tokens = torch.nn.utils.rnn.pad_sequence([rows[i] for i in batch], True, padding)
            peaks = convolution(table[tokens].transpose(1, 2)).max(dim=2).values.relu()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                head(peaks)[:, 0], targets[batch]
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    order = torch.randperm(len(rows))
    run(order[:1000])
    return seconds(partial(run, order), repeats=2 if recipe == Recipe() else 1)


def epoch() -> Iterator[Figure]:
    embeddings, dataset = default_inputs()
    train = dataset.split()[0]
    for recipe in (Recipe(), Recipe(kernels=1024, width=5)):
        trainer = Trainer(train, embeddings, recipe, 0)
        ours = seconds(trainer.epoch, repeats=3 if recipe == Recipe() else 1)
        name = f"Convolution epoch, {recipe.kernels:,} kernels of width {recipe.width}, vs PyTorch"
        yield speedup(name, ours, pytorch_epoch(train, trainer, recipe))


def ten_fold(recipe: Recipe) -> Iterator[Figure]:
    """Each fold in turn is the test set, the next one stops training, and the other eight train."""
    embeddings, dataset = default_inputs()
    loss = partial(losses, dataset.scale)
    ours, theirs = [], []
    for fold in range(FOLDS):
        train, validation, test = dataset.split(fold)
        network, _ = fit(train, validation, embeddings, recipe, seed=0)
        ours.append(
            1 - loss(sigmoid(predict(network, test.texts, embeddings)), test.targets).mean()
        )
        _, scores = best_baseline(default_folds(), fold)
        theirs.append(1 - loss(scores, test.targets).mean())
    detail = f"folds {min(ours):.3f} to {max(ours):.3f}; best TF-IDF {np.mean(theirs):.3f}"
    name = f"Convolution, ten-fold accuracy, up to {recipe.epochs} epochs"
    yield Figure(name, float(np.mean(ours)), "", detail, at_least=0.81)


def graded() -> Iterator[Figure]:
    found = cs.train_cnn(embeddings=default_inputs()[0], corpus="product_reviews").compare()
    assert found.width_one
    detail = (
        f"scores −3 to +3; TF-IDF {found.tfidf.loss:.3g} (model {found.tfidf.gain.verdict}), "
        f"single words {found.width_one.loss:.3g} ({found.width_one.gain.verdict}), constant "
        f"{found.constant.loss:.3g}; correlation {found.model.correlation:.2f}, TF-IDF "
        f"{found.tfidf.correlation:.2f}"
    )
    yield Figure("Convolution, mean error on product reviews", found.model.loss, "", detail)


def write_reviews(file: Path, count: int, length: int) -> None:
    """Words drawn by Zipf's law, and stars that some of the common ones decide."""
    rng = np.random.default_rng(0)
    words = np.array([w for w in default_inputs()[0].words[:150_000] if w.isalpha()], object)
    odds = np.cumsum(1 / np.arange(1, len(words) + 1))
    with file.open("w", encoding="utf-8") as table:
        table.write("text,stars\n")
        for _ in range(count):
            drawn = np.searchsorted(odds, rng.random(length) * odds[-1])
            stars = 1 + np.isin(range(100, 104), drawn).sum()
            table.write(f"{' '.join(words[drawn])},{stars}\n")


def train_and_compare(file: Path) -> tuple[float, float, float]:
    started = time.perf_counter()
    model = cs.train_cnn(file, embeddings=MODEL, epochs=1)
    trained, elapsed = peak_megabytes(), time.perf_counter() - started
    model.compare()
    return trained, peak_megabytes(), elapsed


def memory() -> Iterator[Figure]:
    """One epoch is enough, as later ones allocate nothing new."""
    fresh = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, fresh) as process:
        write_reviews(file := Path(folder, "reviews.csv"), 100_000, 200)
        trained, compared, elapsed = process.submit(train_and_compare, file).result()
    detail = f"{trained:,.0f} MB without the controls; reading and one epoch take {elapsed:.0f} s"
    yield Figure("Convolution, 100,000 reviews of 200 words", compared, "MB", detail, at_most=3000)


PARTS = {
    "epoch": epoch,
    "graded": graded,
    "ten_fold": partial(ten_fold, Recipe()),
    "ten_fold_long": partial(ten_fold, Recipe(epochs=30)),
    "memory": memory,
}


def measure(parts: tuple[str, ...] = tuple(PARTS)) -> Iterator[Figure]:
    for part in parts:
        yield from PARTS[part]()


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:] or PARTS)))
