"""Compiling loops with Numba. Modules that use this are imported only when they are needed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _DisposableCache(FunctionCache):
    """Numba's own raises on a damaged entry or a full disk, where compiling again would do."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, cached on disk wherever Numba finds a folder that it may write to."""

    def compile_on_call(function: Callable[..., Any]) -> Any:
        compiled = numba.njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # no writable folder
            compiled._cache = _DisposableCache(function)
        return compiled

    return compile_on_call
