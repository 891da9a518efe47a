"""What benchmarks share. Each `bench_*.py` has a `measure()` that yields `Figure`s."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from conceptual_shadows.storage import cache_folder


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        target = ""
        if self.at_least is not None:
            target = f"≥ {self.at_least:g}: {'met' if self.value >= self.at_least else 'MISSED'}"
        if self.at_most is not None:
            target = f"≤ {self.at_most:g}: {'met' if self.value <= self.at_most else 'MISSED'}"
        value = f"{self.value:,.0f}" if self.value >= 1000 else f"{self.value:.3g}"
        return f"| {self.name} | {value} {self.unit} | {target} | {self.detail} |"


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The best wall-clock time of several runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return min(times)


def speedup(name: str, ours: float, theirs: float, at_least: float | None = 2) -> Figure:
    return Figure(name, theirs / ours, "×", f"{ours:.3g} s against {theirs:.3g} s", at_least)


def show(figures: Iterable[Figure]) -> None:
    for figure in figures:
        print(figure, flush=True)


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def process(*command: object, cwd: Path | None = None, env: dict[str, str] | None = None) -> Usage:
    """The wall-clock time and peak memory of a fresh process. `shadows` and `python` are ours."""
    program = Path(sys.executable).parent / str(command[0])
    # A child's peak starts from its parent's size, so a small go-between starts it.
    done = subprocess.run(
        [sys.executable, "-S", "-c", _GO_BETWEEN, program, *map(str, command[1:])],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    elapsed, peak = map(float, done.stdout.split())
    return Usage(elapsed, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


_GO_BETWEEN = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def cold_cache(folder: Path, *, compiled: bool = False) -> dict[str, str]:
    """An environment with the downloads and nothing else; with `compiled`, Numba's cache too."""
    cache = Path(tempfile.mkdtemp(dir=folder))
    for kind in ("pipelines", "corpora"):
        (cache / kind).symlink_to(cache_folder(kind))
    others = {"NUMBA_CACHE_DIR": str(cache / "numba"), "MPLCONFIGDIR": str(cache / "fonts")}
    return {"SHADOWS_CACHE": str(cache)} | ({} if compiled else others)


def hide_torch(folder: Path) -> None:
    """From the processes that follow. Thinc imports it if it can; a default install has none."""
    (folder / "hidden").mkdir()
    (folder / "hidden/torch.py").write_text("raise ImportError")
    os.environ["PYTHONPATH"] = str(folder / "hidden")


def peak_megabytes() -> float:
    # On Linux, ru_maxrss starts from the parent's size.
    if (status := Path("/proc/self/status")).is_file():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def folder_megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
