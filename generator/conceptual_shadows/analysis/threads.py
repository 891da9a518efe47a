"""Spreading work that releases the GIL over the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
MAX_THREADS = 8  # the Python between the array operations runs on one core at a time


def in_parallel(job: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """The results, in order. BLAS keeps to one thread meanwhile, or its idle threads would spin."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = min(cores or 1, MAX_THREADS, len(parts))
    if threads < 2:
        return [job(part) for part in parts]
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(job, parts))


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
