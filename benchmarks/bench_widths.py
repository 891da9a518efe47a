"""Layout and axes as vectors get wider, beside release 0.1.0 if SHADOWS_RELEASE names its Python.

A first `shadows word` fits both, with their controls. What it takes for 8 dimensions, which is
start-up, is taken off. Name widths to time only those, as in `bench_widths.py 100 1000`.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import Figure, cold_cache, process, show
from made_up_inputs import write_matrix

ROWS, WIDTHS = 20_000, (100, 384, 768, 1000, 1536, 3072)


def costs(python: str, width: int, folder: Path, cache: dict[str, str], seed: int) -> np.ndarray:
    """Wall-clock seconds, processor seconds and peak megabytes."""
    labels = write_matrix(folder / "vectors.npy", [f"word{n}" for n in range(ROWS)], width)
    (folder / "shadows.toml").write_text(f"seed = {seed}")
    command = "word", "word0", "--embeddings", "vectors.npy", "--labels", labels
    before = os.times()
    usage = process(Path(python).with_name("shadows"), *command, cwd=folder, env=cache)
    after = os.times()
    return np.array([usage.seconds, sum(after[2:4]) - sum(before[2:4]), usage.megabytes])


def measure_side(python: str, widths: tuple[int, ...]) -> dict[int, np.ndarray]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache = cold_cache(folder)
        costs(python, 8, folder, cache, seed=1)  # compiles, and reads WordNet
        start_up = costs(python, 8, folder, cache, seed=0) * [1, 1, 0]
        return {width: costs(python, width, folder, cache, seed=0) - start_up for width in widths}


def measure(widths: tuple[int, ...] = WIDTHS) -> Iterator[Figure]:
    pythons = {"now": sys.executable, "0.1.0": os.environ.get("SHADOWS_RELEASE")}
    sides = {side: measure_side(python, widths) for side, python in pythons.items() if python}
    for width in widths:
        detail = "; ".join(
            "{}: {:.3g} s, {:.3g} s of processor, {:,.0f} MB".format(side, *found[width])
            for side, found in sides.items()
        )
        yield Figure(f"Layout and axes, {ROWS:,} × {width:,}", sides["now"][width][0], "s", detail)
    if {100, 1000} <= set(widths):
        growth = {side: found[1000][1] / found[100][1] for side, found in sides.items()}
        detail = "; ".join(f"{side}: {ratio:.3g} ×" for side, ratio in growth.items())
        yield Figure("Processor time for 1,000 dimensions, over 100", growth["now"], "×", detail)


if __name__ == "__main__":
    show(measure(tuple(map(int, sys.argv[1:])) or WIDTHS))
