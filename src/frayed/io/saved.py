"""Opens what `save` wrote."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa

from frayed.errors import InputError
from frayed.model.patterns import Patterns
from frayed.model.result import FORMAT_VERSION, METADATA_KEY
from frayed.model.rules import Rules
from frayed.tables.files import FilePath

_TYPES: dict[str, Any] = {"Patterns": Patterns, "Rules": Rules}
_CURE = "make one with `save`, or with --output FILE.parquet"


def is_saved(path: FilePath) -> bool:
    try:
        if Path(path).suffix.lower() != ".parquet" or not Path(path).is_file():
            return False
        import pyarrow.parquet as pq

        return METADATA_KEY in (pq.read_schema(path).metadata or {})
    except (pa.ArrowException, OSError):
        return False


def load(path: FilePath) -> Any:
    """The `Patterns` or `Rules` in a saved file, with the parameters that made them."""
    import pyarrow.parquet as pq

    try:
        with Path(path).expanduser().open("rb") as file:
            table = pq.ParquetFile(file).read()
        about = json.loads((table.schema.metadata or {})[METADATA_KEY])
        if about["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer frayed; upgrade to open it")
        return _TYPES[about["type"]].from_saved(
            table,
            n_rows=about["n_rows"],
            miner=about["miner"],
            _parameters=about["parameters"],
            hint=about["hint"],
        )
    except (FileNotFoundError, IsADirectoryError, PermissionError) as failure:
        raise InputError(f"cannot read {path}: {failure.strerror}; check the path") from None
    except (pa.ArrowException, OSError, KeyError, json.JSONDecodeError):
        raise InputError(f"{path} is not a saved result, or is damaged; {_CURE}") from None
