"""Whole reports on very long and very wide embeddings. Each needs 3 GB of disk, and minutes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, cold_cache, folder_megabytes, process, show
from made_up_inputs import english_words, write_matrix

SHAPES = ((2_000_000, 300), (128_000, 4096))


def measure() -> Iterator[Figure]:
    for words, dimensions in SHAPES:
        with tempfile.TemporaryDirectory() as name:
            folder, shape = Path(name), f"{words:,} × {dimensions:,}"
            labels = write_matrix(folder / "huge.npy", english_words(words), dimensions)
            arguments = "build", "--embeddings", "huge.npy", "--labels", labels, "--out", "out"
            usage = process(
                "shadows", *arguments, cwd=folder, env=cold_cache(folder, compiled=True)
            )
            allowed = round(1.5 * 4 * words * dimensions / 1e6) + 1000
            detail = f"the whole report, in {usage.seconds:.0f} s"
            yield Figure(f"Peak memory, {shape}", usage.megabytes, "MB", detail, at_most=allowed)
            size = folder_megabytes(folder / "out/site")
            yield Figure(f"Site, {shape}", size, "MB", at_most=150)


if __name__ == "__main__":
    show(measure())
