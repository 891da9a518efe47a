"""Each command and public function in a fresh process, on a small input and a large one.

Times include starting Python and loading the input; only Numba's code is cached. Name sizes to
time those instead, as in `bench_sizes.py 50000`.
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.nltk_corpora import read_brown
from harness import Usage, cold_cache, hide_torch, process
from made_up_inputs import english_words, write_matrix, write_tickets

# Words of 300 dimensions. There are as many tagger vectors, half as many texts of 384 dimensions,
# and a tenth as many scored texts.
SIZES = (5_000, 200_000)
SENTENCE = "Season the soup and serve it hot."
GIVEN = "--embeddings", "vectors.npy", "--labels", "vectors.words.txt"
COMMANDS = {
    "inspect": ("inspect", *GIVEN[1:]),
    "word": ("word", "food", *GIVEN),
    "nearest": ("nearest", "food"),
    "nearest, again": ("nearest", "king - man + woman"),
    "why": ("why", "king", "queen"),
    "compare": ("compare", "vectors.npy", "other.npy"),
    "edit": ("edit", "vectors.npy", "--remove-top", "3", "--out", "mended.npz"),
    "explain": ("explain", SENTENCE, "--token", "Season", "--expect", "VB"),
    "cnn score": ("cnn", "score", SENTENCE),
    "cnn explain": ("cnn", "explain", SENTENCE),
    "cnn dream": ("cnn", "dream", SENTENCE),
    "cnn save": ("cnn", "save", "model.npz"),
    "cnn export": ("cnn", "export", "export.npz"),
    "build": ("build",),
    "build --against": ("build", "--against", "other.npy"),
    "build --texts": ("build", "-c", "texts.toml", "--texts", "t.parquet", "--out", "texts"),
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
# In one process, in this order, as in a notebook. The seed keeps the commands' results out.
METHODS = {
    "open": "space = cs.open('vectors.npy', seed=1); space.labels",
    "axes": "space.axes",
    "nearest": "space.nearest('food')",
    "show": "space.show('food', 'king').save('shown.png')",
    "atlas": "space.atlas().save('atlas.png')",
    "why": "space.why('king', 'queen')",
    "compare": "space.compare('other.npy')",
    "edit": "edited = space.edit(remove_top=3); edited.evidence",
    "edit().save": "edited.save('edited.npz')",
    "report": "space.report('notebook', only=['layout', 'axes', 'edit'])",
}
NOTEBOOK = f"""
import sys, time, conceptual_shadows as cs
sys.path.append({str(Path(__file__).parent)!r})
from harness import peak_megabytes
with open("methods.txt", "w") as file:
    for code in sys.argv[1:]:
        started = time.perf_counter()
        exec(code)
        print(time.perf_counter() - started, peak_megabytes(), file=file)
"""
SETTINGS = """
embeddings = {source = "vectors.npy", labels = "vectors.words.txt"}
cnn.data = "texts.csv"
errors.corpus = "corpus.txt"
pos.corpus = "corpus.txt"
"""


def prepare(folder: Path, size: int) -> None:
    """The corpus, about `size` words, and the texts come from the part of Brown that we skip."""
    write_matrix(folder / "vectors.npy", words := english_words(size), 300)
    write_matrix(folder / "other.npy", words, 200)
    write_tickets(folder / "t.parquet", size // 2, 384)
    (folder / "texts.toml").write_text("publish = {vectors = true, texts = true}")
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
        hide_torch(folder)
        cache = cold_cache(folder, compiled=True)
        for title, arguments in COMMANDS.items():
            yield f"shadows {title}", process("shadows", *arguments, cwd=folder, env=cache)
        for title, code in FUNCTIONS.items():
            yield f"cs.{title}", process("python", "-c", PRELUDE + code, cwd=folder, env=cache)
        process("python", "-c", NOTEBOOK, *METHODS.values(), cwd=folder, env=cache)
        for title, line in zip(METHODS, np.loadtxt(folder / "methods.txt"), strict=True):
            yield f"space.{title}", Usage(*line)


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:])) or SIZES
    columns = [dict(measure_size(size)) for size in sizes]
    print("\n| Call | " + " | ".join(f"{size:,} words" for size in sizes) + " |")
    print("|---" + "|--:" * len(sizes) + "|")
    for call in columns[0]:
        cells = (f"{c[call].seconds:.1f} s, {c[call].megabytes:,.0f} MB" for c in columns)
        print(f"| `{call}` | {' | '.join(cells)} |")
