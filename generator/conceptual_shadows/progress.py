"""Progress messages. They go to standard error, so that `--json` output stays clean."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def step(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a long step. Call the yielded function with each amount of `total` that is done."""
    started = time.perf_counter()
    if not sys.stderr.isatty():
        say(f"{title} ...")
        yield lambda amount: None
        return
    bars = _bars()
    task = bars.add_task(title, total=total)
    bars.start()
    try:
        yield lambda amount: bars.advance(task, amount)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
    say(f"{title} ({time.perf_counter() - started:.1f} s)")


@cache
def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
