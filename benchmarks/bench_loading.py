"""Loading vectors, against gensim. Every load runs in a fresh process.

`python benchmarks/bench_loading.py WORDS DIMENSIONS [FORMAT...]` measures the peak memory of each
format at that size instead.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import Figure, show, speedup

FORMATS = ("vec", "txt", "bin", "csv", "npy", "npz", "safetensors", "parquet", "wide.parquet")
DISTINCT_ROWS = 1000
OURS = "from conceptual_shadows.readers.vectors import load_embeddings as load"
GENSIM = "from gensim.models import KeyedVectors; load = KeyedVectors.load_word2vec_format"
JOB = """
import sys, time
started = time.perf_counter()
{setup}
imported = time.perf_counter()
load(sys.argv[1], {options})
done = time.perf_counter()
peak = [line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line]
print(done - imported, done - started, int(peak[0]) * 1024)
"""


def load(setup: str, path: Path, options: str = "") -> tuple[float, float, float]:
    """Seconds without and with the first import, and the peak memory in bytes."""
    code = JOB.format(setup=setup, options=options)
    output = subprocess.check_output([sys.executable, "-c", code, path])
    loading, in_all, peak = map(float, output.split())
    return loading, in_all, peak


def write(folder: Path, kind: str, count: int, width: int) -> Path:
    path = folder / f"vectors.{kind}"
    words = [f"word{n}" for n in range(count)]
    random = np.random.default_rng(0)
    if kind in ("vec", "txt", "bin", "csv"):
        rows = random.normal(0, 0.4, (DISTINCT_ROWS, width)).astype(np.float32)
        form = ("," if kind == "csv" else " ") + "%.5f"
        ends = [
            b" " + r.tobytes() if kind == "bin" else (form * width % tuple(r)).encode()
            for r in rows
        ]
        with path.open("wb") as file:
            file.write(b"%d %d\n" % (count, width) if kind in ("vec", "bin") else b"")
            file.writelines(w.encode() + ends[n % len(ends)] + b"\n" for n, w in enumerate(words))
        return path
    vectors = random.random((count, width), np.float32)
    (folder / "words.txt").write_text("\n".join(words))
    if kind == "npy":
        np.save(path, vectors)
    elif kind == "npz":
        np.savez(path, words=words, vectors=vectors)
    elif kind == "safetensors":
        from safetensors.numpy import save_file

        save_file({"vectors": vectors}, path)
    else:
        import pyarrow.parquet

        if kind == "parquet":
            columns = {"vector": pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), width)}
        else:
            columns = {f"d{n}": column for n, column in enumerate(vectors.T)}
        pyarrow.parquet.write_table(pyarrow.table({"word": words, **columns}), path)
    return path


def memory(kind: str, count: int, width: int) -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        seconds, _, peak = load(OURS, write(Path(folder), kind, count, width))
    matrix = 4 * count * width / 1e9
    detail = f"the matrix is {matrix:.2f} GB; {seconds:.1f} s"
    name = f"Memory to load {count:,} × {width:,} as .{kind}"
    return Figure(name, peak / 1e9, "GB", detail, at_most=round(1.5 * matrix + 1, 1))


def measure() -> Iterator[Figure]:
    for kind, count, width, target in [("vec", 100_000, 300, 15), ("bin", 400_000, 300, 2)]:
        with tempfile.TemporaryDirectory() as folder:
            path = write(Path(folder), kind, count, width)
            ours = min(load(OURS, path)[0] for _ in range(2))
            theirs = load(GENSIM, path, f"binary={kind == 'bin'}")[0]
        yield speedup(f"Load {count:,} × {width} as .{kind}, against gensim", ours, theirs, target)
    yield memory("vec", 32_000, 4096)


if __name__ == "__main__":
    if sys.argv[1:]:
        show(memory(kind, int(sys.argv[1]), int(sys.argv[2])) for kind in sys.argv[3:] or FORMATS)
    else:
        show(measure())
