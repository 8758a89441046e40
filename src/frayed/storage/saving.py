"""A result as Parquet: its columns, and in the metadata all else that loading needs."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from frayed.association.corrections import CORRECTIONS
from frayed.association.rule_table import Rules
from frayed.storage.packing import packed
from frayed.tables.patterns import Patterns
from frayed.tables.result import Result

METADATA_KEY = b"frayed"
FORMAT_VERSION = 2


def saved_parts(result: Result) -> Iterator[pa.Table]:
    about: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "type": type(result).__name__,
        "n_rows": result.n_rows,
        "miner": result.miner,
        "parameters": dict(result.parameters),
        "hint": result.hint,
        "bins": dict(result.bins),
        "made_from": result.made_from,
        "columns": list(result._columns),
    }
    if isinstance(result, Patterns) and result.matcher is not None:
        about["matcher"] = packed(result.matcher, result.labels)
        about["by_presence"] = result._by_presence
    if isinstance(result, Rules):
        about["space"] = result._family.space
        if result._places is not None:  # a part of a family could not work these out again
            result = result.with_measures(*CORRECTIONS)
    metadata = {METADATA_KEY: json.dumps(about)}
    return (part.replace_schema_metadata(metadata) for part in result.arrow_parts())
