"""Writes a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from frayed.errors import InputError

FilePath = str | os.PathLike[str]


def check_writable(path: FilePath) -> None:
    """Lets a command refuse a bad target before its long work rather than after."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder; name a file in it")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: make the folder {target.parent} first")


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete."""
    target = Path(path).expanduser().resolve()
    check_writable(target)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as failure:
        raise InputError(f"cannot write {path}: {failure.strerror or failure}") from None
    finally:
        draft.unlink(missing_ok=True)
