"""Exact neighbours against scikit-learn, and the memory of an edit. That needs 5 GB of disk."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors

from conceptual_shadows.core.neighbours import nearest, nearest_others, unit_rows
from harness import Figure, cold_cache, process, seconds, show, speedup
from made_up_inputs import write_matrix

ITEMS, WIDTH, QUERIES = 22_500, 384, 5000


def neighbours() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    units, queries = (unit_rows(rng.standard_normal((n, WIDTH), "f")) for n in (ITEMS, QUERIES))
    theirs = NearestNeighbors(n_neighbors=10).fit(units)
    jobs = {
        "each row": (lambda: nearest_others(units, 10), lambda: theirs.kneighbors()),
        f"{QUERIES:,} queries": (
            lambda: nearest(queries, units, 10),
            lambda: theirs.kneighbors(queries),
        ),
    }
    for name, both in jobs.items():
        title = f"Ten nearest of {name} in {ITEMS:,} × {WIDTH}, against scikit-learn"
        yield speedup(title, *(seconds(job, 2) for job in both))


def edit(rows: int = 2_000_000, width: int = 300) -> Figure:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_matrix(folder / "huge.npy", [f"word{n}" for n in range(rows)], width)
        arguments = "edit", "huge.npy", "--remove-top", 3, "--out", "mended.npz"
        usage = process("shadows", *arguments, cwd=folder, env=cold_cache(folder, compiled=True))
    allowed = round(1.5 * 4 * rows * width / 1e6) + 1000
    title = f"Peak memory of `shadows edit`, {rows:,} × {width}"
    return Figure(title, usage.megabytes, "MB", at_most=allowed)


def measure() -> Iterator[Figure]:
    yield from neighbours()
    yield edit()


if __name__ == "__main__":
    show(measure())
