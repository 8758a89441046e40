"""Keeps compiled kernels on disk, without touching any setting that other Numba code sees."""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import zlib
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import caching, serialize

from frayed.core.progress import compile_notice

CHECKS_BOUNDS = bool(os.environ.get("FRAYED_BOUNDS_CHECKS"))  # for tests: slower, and safe

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from frayed\.([\w.]+) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)


@functools.cache
def source_digest(path: Path) -> str:
    """Of a module and all that it imports, since Numba misses an edit to a callee elsewhere."""
    digest = hashlib.sha256(source := path.read_bytes())
    for module, *names in _IMPORT.findall(source):
        home = _PACKAGE.joinpath(*module.decode().split("."))
        members = (home / name for name in re.findall(r"\w+", b"".join(names).decode()))
        for imported in members if home.is_dir() else [home]:
            if (file := imported.with_suffix(".py")).is_file():
                digest.update(source_digest(file).encode())
    return digest.hexdigest()[:16]


class _Locator(caching._CacheLocator):
    def __init__(self, path: str) -> None:
        self._py_file = path

    @classmethod
    def from_function(cls, function: Any, path: str) -> _Locator:
        return cls(path)

    def get_cache_path(self) -> str:
        base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("frayed")
        return os.path.join(base, self.get_source_stamp())

    def get_source_stamp(self) -> str:
        return source_digest(Path(self._py_file))

    def get_disambiguator(self) -> str:
        return "checked" if CHECKS_BOUNDS else "fast"


class _Checksummed(caching.CompileResultCacheImpl):
    """Damaged machine code would crash the process. zlib's checksum stops it from loading."""

    _locator_classes = (_Locator,)  # type: ignore[assignment]

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class KernelCache(caching.FunctionCache):
    """What cannot be read is compiled again, and what cannot be written is not kept."""

    _impl_class = _Checksummed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba's own method first loads all that compiling needs, for a fifth of a second.
            compiled = self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            compiled = None
            with contextlib.suppress(OSError):
                self.flush()
        if compiled is None:
            compile_notice.give()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):  # it reads the index, which may be damaged for good
            super().save_overload(signature, compiled)
