"""Explaining mistakes: against tagging, against brute force, and on ten times the corpus."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.features.mistakes.inversions import smallest_inversions
from conceptual_shadows.features.mistakes.pages import _tokens_csv
from conceptual_shadows.features.mistakes.tally import tally_corpus
from conceptual_shadows.readers.corpora import read_corpus
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.nltk_corpora import read_brown
from conceptual_shadows.readers.taggers import Tagger, load_tagger
from harness import Figure, peak_megabytes, seconds, show, speedup

WEB_TREEBANK = Path(__file__).parents[2] / "shared/data/en_ewt-ud-dev.conllu"
BRUTE_FORCE_TOKENS = 100


class Replay:
    """A tagger whose vectors are computed already, so that only the explaining is timed."""

    def __init__(self, head: LinearHead, vectors: np.ndarray) -> None:
        self.head, self.left = head, vectors

    def vectors(self, sentences: list[Sentence]) -> np.ndarray:
        taken, self.left = np.split(self.left, [sum(len(s.words) for s in sentences)])
        return taken


def measure() -> Iterator[Figure]:
    tagger = load_tagger("en_core_web_sm")
    yield from on_corpus(tagger, corpus_folder("treebank") / "combined", "the treebank sample")
    if WEB_TREEBANK.is_file():
        yield from on_corpus(tagger, WEB_TREEBANK, "English Web Treebank dev")
    yield from streaming()


def on_corpus(tagger: Tagger, path: Path, name: str) -> Iterator[Figure]:
    head = tagger.head
    sentences = list(read_corpus(path, head.labels, tagger.tokenize))
    started = time.perf_counter()
    vectors = tagger.vectors(sentences)
    predicted = head.logits(vectors).argmax(axis=1)
    tagging = time.perf_counter() - started
    explaining = seconds(lambda: tally_corpus(sentences, Replay(head, vectors), 0), 2)
    yield speedup(f"Explaining all mistakes in {name}, against tagging it", explaining, tagging, 1)

    wanted = np.array([tag for s in sentences for tag in s.tags])[:, None] == head.labels
    wrong = np.flatnonzero(wanted.any(axis=1) & ~wanted[range(len(vectors)), predicted])
    wrong = np.random.default_rng(0).choice(wrong, BRUTE_FORCE_TOKENS, replace=False)
    ours = seconds(lambda: smallest_inversions(vectors[wrong], head, wanted[wrong]), 3)
    theirs = seconds(lambda: brute_force(vectors[wrong], head, wanted[wrong]))
    yield speedup(f"Smallest inversions in {name}, against NumPy brute force", ours, theirs)


def brute_force(vectors: np.ndarray, head: LinearHead, wanted: np.ndarray) -> None:
    sets = [np.array(list(combinations(range(head.dimensions), size))).T for size in (1, 2, 3)]
    for vector, right in zip(vectors, wanted, strict=True):
        logits = head.logits(vector).astype(np.float32)
        changes = -2 * vector[:, None] * head.weights.T
        for every in sets:
            if right[(logits + sum(changes[column] for column in every)).argmax(axis=1)].any():
                break


def streaming() -> Iterator[Figure]:
    """Brown's own tags are not the tagger's, so a third of the tokens are mistakes to be kept."""
    folder = corpus_folder("brown")
    files = sorted(folder.glob("c[a-r][0-9][0-9]"))
    lines = (line for file in files for line in file.read_text("latin-1").splitlines())
    sample = "\n".join(islice(filter(str.strip, lines), len(list(read_brown(folder))))) + "\n"
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10):
            (file := Path(scratch, "brown.txt")).write_text(sample * times, "utf-8")
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                results.append(fresh.submit(all_mistakes, file).result())
    for name, unit, limit, once, tenfold in zip(
        ("Time", "Peak memory"), ("s", "MB"), (11, 1.5), *results, strict=True
    ):
        detail = f"{tenfold:.3g} {unit} against {once:.3g} {unit}"
        title = f"{name} for the mistakes in ten times the Brown sample"
        yield Figure(title, tenfold / once, "×", detail, at_most=limit)


def all_mistakes(file: Path) -> tuple[float, float]:
    """Processor seconds and peak megabytes, from loading the tagger to the finished CSV."""
    tagger = load_tagger("en_core_web_sm")
    tally = tally_corpus(read_corpus(file, tagger.head.labels, tagger.tokenize), tagger, 0)
    _tokens_csv(tally.mistakes, "gold", quoted=True)
    return time.process_time(), peak_megabytes()


if __name__ == "__main__":
    show(measure())
