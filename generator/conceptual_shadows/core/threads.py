"""Spreading work that releases the GIL over the cores."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
MAX_THREADS = 8  # the Python between the array operations runs on one core at a time


def in_parallel(job: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """The results, in order."""
    with workers(len(parts)) as each:
        return list(each(job, parts))


@contextmanager
def workers(most: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` on up to so many threads, which last through many short rounds."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if (threads := min(cores or 1, MAX_THREADS, most)) < 2:
        yield map
        return
    with _one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        yield pool.map


def alongside(job: Callable[[Part], object], parts: Iterable[Part]) -> None:
    """Do the job on each part, in order, while the next part is being made."""
    with _one_blas_thread(), ThreadPoolExecutor(1) as worker:
        running = None
        for part in parts:
            if running:
                running.result()
            running = worker.submit(job, part)
        if running:
            running.result()


def _one_blas_thread() -> Any:
    """Otherwise BLAS's idle threads spin on the cores that ours need."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
