"""Compiling loops with Numba. Modules that use this are imported only when they are needed."""

from collections.abc import Callable
from functools import wraps
from pickle import UnpicklingError
from typing import Any

import numba


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`numba.njit` for a function that Python calls, with a cache on disk that is free to fail."""

    def compile_on_call(function: Callable[..., Any]) -> Callable[..., Any]:
        uncached = numba.njit(nogil=True, **options)(function)
        try:
            cached = numba.njit(nogil=True, cache=True, **options)(function)
        except RuntimeError:  # no writable folder
            return uncached

        @wraps(function)
        def call(*arguments: Any) -> Any:
            try:
                try:
                    return cached(*arguments)
                except (EOFError, UnpicklingError):
                    cached.recompile()  # forgets the damaged entry
                    return cached(*arguments)
            except OSError:  # a full disk
                return uncached(*arguments)

        return call

    return compile_on_call
