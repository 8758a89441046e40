"""Writes a file whole or not at all."""

import os
import shutil
import signal
import stat
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from frayed.core.errors import InputError
from frayed.core.options import FilePath

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_drafts: set[Path] = set()


def real_path(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def check_writable(path: FilePath) -> None:
    """Lets a command refuse a bad target before its long work rather than after."""
    folder = real_path(path).parent
    try:
        mode = os.stat(os.path.expanduser(path)).st_mode
    except FileNotFoundError, NotADirectoryError:
        mode = None
    except OSError as failure:
        raise InputError(f"cannot write {path}: {failure.strerror}; check the path") from None
    if mode is None:
        if not folder.is_dir():
            raise InputError(f"cannot write {path}: make the folder {folder} first")
    elif stat.S_ISDIR(mode):
        raise InputError(f"cannot write {path}: it is a folder; name a file in it")
    elif not stat.S_ISREG(mode):
        raise InputError(f"cannot write {path}: it is a pipe or a device; name a plain file")
    # Renaming a draft over a file asks for no leave to write that file, and root needs none.
    elif not mode & 0o222 or not os.access(real_path(path), os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only; allow writing, or name another")
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is read-only; write to another place")


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete."""
    check_writable(path)
    target = real_path(path)
    try:
        with _draft_beside(target) as draft:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
    except OSError as failure:
        raise InputError(f"cannot write {path}: {failure.strerror or failure}") from None


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """A name for a file that is removed afterwards, even if a signal ends the process."""
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    # Only the main thread may set a handler, and the program's own must stay.
    is_main = threading.current_thread() is threading.main_thread()
    caught = [n for n in _ENDING_SIGNALS if is_main and signal.getsignal(n) is signal.SIG_DFL]
    try:
        _drafts.add(draft)
        for number in caught:
            signal.signal(number, _end_without_drafts)
        yield draft
    finally:
        _remove(draft)
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


def _end_without_drafts(number: int, _: object) -> None:
    for draft in list(_drafts):
        _remove(draft)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process outlives its own signal
