"""What benchmarks share. Each `bench_*.py` has a `measure()` that yields `Figure`s."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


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


def speedup(name: str, ours: float, theirs: float, at_least: float = 2) -> Figure:
    return Figure(name, theirs / ours, "×", f"{ours:.3g} s against {theirs:.3g} s", at_least)


def show(figures: Iterable[Figure]) -> None:
    for figure in figures:
        print(figure, flush=True)
