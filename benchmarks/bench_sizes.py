"""Each command and public function in a fresh process, on a small input, a usual one and ten
times that. Times include starting Python and loading the input; only Numba's code is cached.
"""

import csv
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.nltk_corpora import read_brown
from harness import Usage, cold_cache, process
from made_up_inputs import english_words, write_matrix

# Words of 300 dimensions. There are a tenth as many scored texts, and as many tagger vectors.
SIZES = (5_000, 50_000, 500_000)
SENTENCE = "Season the soup and serve it hot."
GIVEN = "--embeddings", "vectors.npy", "--labels", "vectors.words.txt"
COMMANDS = {
    "inspect": ("inspect", *GIVEN[1:]),
    "word": ("word", "food", *GIVEN),
    "explain": ("explain", SENTENCE, "--token", "Season", "--expect", "VB"),
    "cnn score": ("cnn", "score", SENTENCE),
    "cnn explain": ("cnn", "explain", SENTENCE),
    "cnn dream": ("cnn", "dream", SENTENCE),
    "cnn save": ("cnn", "save", "model.npz"),
    "cnn export": ("cnn", "export", "export.npz"),
    "build": ("build",),
    "fetch": ("fetch",),
}
PRELUDE = """
import numpy as np, conceptual_shadows as cs
table = lambda: cs.load_embeddings("vectors.npy", "vectors.words.txt")
tokens = lambda: np.load("vectors.npy", mmap_mode="r")[:, 2:98]
head = lambda: cs.LinearHead(np.random.default_rng(0).normal(size=(50, 96)), np.zeros(50), [f"T{n}" for n in range(50)])
"""  # noqa: E501
FUNCTIONS = {
    "load_embeddings": "table().vectors.sum()",
    "fit_layout, shadow": "v = table().vectors; cs.shadow(v[0], cs.fit_layout(v)).save('s.png')",
    "fit_axes": "cs.fit_axes(table().vectors)",
    "concept_shadow": "cs.concept_shadow('noun.food', embeddings='vectors.npy')",
    "load_layout": "cs.load_layout('shadows-report/docs/report/data/layout.json')",
    "load_tagger": "cs.load_tagger('en_core_web_sm')",
    "occlude": "cs.occlude(tokens(), head())",
    "explain (1% of the rows)": "cs.explain(tokens()[::100], head(), 'T0')",
    "train_cnn": "cs.train_cnn('texts.csv', embeddings=table())",
    "load_cnn": "cs.load_cnn('model.npz', table()).score('good')",
}
SETTINGS = """
embeddings = {source = "vectors.npy", labels = "vectors.words.txt"}
cnn.data = "texts.csv"
errors.corpus = "corpus.txt"
pos.corpus = "corpus.txt"
"""


def prepare(folder: Path, size: int) -> None:
    """The corpus, about `size` words, and the texts come from the part of Brown that we skip."""
    write_matrix(folder / "vectors.npy", english_words(size), 300)
    unseen = list(read_brown(corpus_folder("brown"), None))[:9000:-1]
    (folder / "corpus.txt").write_text("\n".join(islice(cycle(unseen), size // 20)))
    noise = np.random.default_rng(0).random(size // 10)
    with (folder / "texts.csv").open("w", newline="") as file:
        rows = ((text, int(" he " in text or n > 0.7)) for text, n in zip(cycle(unseen), noise))
        csv.writer(file).writerows([("text", "score"), *rows])
    (folder / "shadows.toml").write_text(SETTINGS)


def measure_size(size: int) -> Iterator[tuple[str, Usage]]:
    """The commands share one cache, in this order, as they would for a user."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder, size)
        cache = cold_cache(folder, compiled=True)
        for title, arguments in COMMANDS.items():
            yield f"shadows {title}", process("shadows", *arguments, cwd=folder, env=cache)
        for title, code in FUNCTIONS.items():
            yield f"cs.{title}", process("python", "-c", PRELUDE + code, cwd=folder, env=cache)


if __name__ == "__main__":
    columns = [dict(measure_size(size)) for size in SIZES]
    print("\n| Call | " + " | ".join(f"{size:,} words" for size in SIZES) + " |")
    print("|---" + "|--:" * len(SIZES) + "|")
    for call in columns[0]:
        cells = (f"{c[call].seconds:.1f} s, {c[call].megabytes:,.0f} MB" for c in columns)
        print(f"| `{call}` | {' | '.join(cells)} |")
