"""Occlusion against one NumPy batch per step and token, and streaming ten times the corpus."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice

import numpy as np

import conceptual_shadows as cs
from conceptual_shadows.features.pos.stages import tally_corpus
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.nltk_corpora import read_brown
from harness import Figure, peak_megabytes, seconds, show

PLAIN_TOKENS = 100


def one_batch_per_step(vector: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    vector, left = vector.copy(), np.arange(len(vector))
    label = (weights @ vector + bias).argmax()
    while len(left):
        candidates = np.tile(vector, (len(left), 1))
        candidates[np.arange(len(left)), left] = 0
        logits = candidates @ weights.T + bias
        odds = np.exp(logits - logits[:, [label]])
        odds[:, label] = 0
        against = odds.sum(axis=1)
        if against.min() > 1:
            break
        vector[left[against.argmin()]] = 0
        left = np.delete(left, against.argmin())
    return vector != 0


def compare(name: str, vectors: np.ndarray, head: cs.LinearHead, at_least: float) -> Figure:
    """Both sides get all cores, the same precision of input, and the best of three runs."""
    sample = vectors[:: len(vectors) // PLAIN_TOKENS].astype(head.weights.dtype)

    def plainly() -> list[np.ndarray]:
        return [one_batch_per_step(vector, head.weights, head.bias) for vector in sample]

    same = (cs.occlude(sample, head) == plainly()).all(axis=1).mean()
    ours = seconds(lambda: cs.occlude(vectors, head), 3) / len(vectors)
    theirs = seconds(plainly, 3) / len(sample)
    detail = f"{ours * 1e6:.0f} µs a token against {theirs * 1e6:,.0f}; {same:.0%} the same"
    return Figure(f"Occlusion, {name}", theirs / ours, "×", detail, at_least)


def stream(times: int) -> None:
    """In a process of its own. The longer text is all of Brown, so it brings new words too."""
    tagger, folder = cs.load_tagger("en_core_web_sm"), corpus_folder("brown")
    tally_corpus(tagger, [tagger.tokenize("Compile the kernel first.")])
    sample = sum(len(text.split()) for text in read_brown(folder))

    def texts() -> Iterator[str]:
        left = times * sample
        for text in (text for _ in range(times) for text in read_brown(folder, None)):
            if left <= 0:
                return
            left -= len(text.split())
            yield text

    taken = seconds(lambda: tally_corpus(tagger, map(tagger.tokenize, texts())))
    print(json.dumps([taken, peak_megabytes()]))


def measure() -> Iterator[Figure]:
    (time, memory), (long_time, long_memory) = (
        json.loads(subprocess.run([sys.executable, __file__, n], capture_output=True).stdout)
        for n in ("1", "10")
    )
    detail = f"{long_time:.0f} s against {time:.1f} s"
    yield Figure(
        "Time for the prototypes of ten times the Brown sample",
        long_time / time,
        "×",
        detail,
        at_most=11,
    )
    detail = f"{long_memory:.0f} MB against {memory:.0f} MB"
    yield Figure("Peak memory for the same", long_memory / memory, "×", detail, at_most=1.5)
    yield from occlusion()


def occlusion() -> Iterator[Figure]:
    tagger = cs.load_tagger("en_core_web_sm")
    vectors = tagger.vectors(map(tagger.tokenize, islice(read_brown(corpus_folder("brown")), 1200)))
    confident = vectors[tagger.head.probabilities(vectors).max(axis=1) > 0.99]
    yield compare("en_core_web_sm on Brown", confident, tagger.head, 200)
    rng = np.random.default_rng(0)
    head = cs.LinearHead(rng.normal(0, 0.5, (17, 128)), rng.normal(size=17), range(17))
    yield compare("a random head of 17 x 128", rng.normal(size=(20_000, 128)), head, 2)


if __name__ == "__main__":
    if sys.argv[1:]:
        stream(int(sys.argv[1]))
    else:
        show(measure())
