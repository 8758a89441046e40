"""Opens what `save` wrote."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import pyarrow as pa
lazy import pyarrow.parquet as pq

from frayed.core.errors import InputError
from frayed.core.options import FilePath
from frayed.storage.migrations import from_version_1
from frayed.storage.restoring import Damaged, restored
from frayed.storage.saving import FORMAT_VERSION, METADATA_KEY
lazy from frayed.storage.recommenders import restored_recommender

_CURE = "make one with `save`, or with --output FILE.parquet"


def is_saved(path: FilePath) -> bool:
    try:
        path = Path(os.path.expanduser(path))
        if path.suffix.lower() != ".parquet" or not path.is_file():
            return False
        return METADATA_KEY in (pq.read_schema(path).metadata or {})
    except pa.ArrowException, OSError:
        return False


def load(path: FilePath) -> Any:
    """The result or the `Recommender` in a saved file, just as it was saved."""
    try:
        with Path(path).expanduser().open("rb") as file:
            table = pq.ParquetFile(file).read()
        about = json.loads((table.schema.metadata or {})[METADATA_KEY])
        if about["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer frayed; upgrade to open it")
        if about["format_version"] == 1:
            return from_version_1(table, about)
        if about["type"] == "Recommender":
            return restored_recommender(table, about)
        return restored(table, about)
    except Damaged as failure:
        raise InputError(f"{path} was changed after it was saved: {failure}; {_CURE}") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as failure:
        raise InputError(f"cannot read {path}: {failure.strerror}; check the path") from None
    except InputError:
        raise
    except pa.ArrowException, OSError, LookupError, TypeError, ValueError, zlib.error:
        raise InputError(f"{path} is not a saved result, or is damaged; {_CURE}") from None
