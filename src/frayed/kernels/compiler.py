"""The decorators that compile kernels, and the one place that decides how they are cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from frayed.progress import compile_notice

Function = TypeVar("Function", bound=Callable[..., Any])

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
}


def source_digest(folder: Path) -> str:
    """Numba misses edits to a callee in another file, so the cache is keyed on all of them."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _cache_folder() -> str | None:
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("frayed")
    folder = Path(base) / source_digest(Path(__file__).parent)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return str(folder)


_CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls, and caches it where a folder is writable."""
    # Numba reads this setting as it decorates; other libraries' kernels must not see ours.
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(Function, numba.njit(cache=_CACHE_FOLDER is not None, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = previous


def helper(function: Function) -> Function:
    """Compiles a function that only kernels call. It is cached as a part of them."""
    return register_jitable(no_cpython_wrapper=True, **_OPTIONS)(function)


class _CompileListener(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(__package__):
            compile_notice.give()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
