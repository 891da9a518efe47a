"""Compiling loops with Numba. Modules that use this are imported only when they are needed."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, cached on disk wherever Numba finds a folder that it may write to."""

    def compile_on_call(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # no writable folder
            return numba.njit(nogil=True, **options)(function)

    return compile_on_call
