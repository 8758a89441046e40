"""The decorators that compile kernels."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.extending import register_jitable

from frayed.core.kernel_cache import CHECKS_BOUNDS, KernelCache

# Casts inside kernels. An unsigned index spares Numba's check for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# Without Numba's runtime a kernel cannot allocate. In return it counts no references, which
# threads would fight over, and it compiles in half the time.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "boundscheck": CHECKS_BOUNDS,
}


GOLDEN = -0x61C8864680B583EB  # the golden ratio in 64 bits, by which hashes multiply


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function that Python calls, on first use, and caches it."""
    return _cached(function, _OPTIONS)


def locked_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` that keeps the interpreter's lock, so that it may call `python_api`."""
    return _cached(function, _OPTIONS | {"nogil": False})


def _cached[Function: Callable[..., Any]](function: Function, options: dict[str, Any]) -> Function:
    dispatcher: Any = numba.njit(**options)(function)
    dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function that only kernels call. It is cached as a part of them."""
    return register_jitable(no_cpython_wrapper=True, **_OPTIONS)(function)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A `helper` that is always inlined, so that passing it large tuples costs nothing."""
    return register_jitable(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
