"""Recognises the files that frayed writes."""

import csv
import json
import os
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
lazy import pyarrow.parquet as pq

from frayed.storage.export import FORMATS

_DATA = ["row_id", "items"]
_MODEL = ["item", "count", "bias", "neighbours", "weights"]
# The columns of `by`, or of the data, may come before these, and a miner's own after them.
_RESULTS = (
    ["items", "count", "support"],
    ["items", "group", "count", "support"],
    ["antecedent", "consequent", "count", "support", "confidence", "lift"],
    ["pattern", "item", "chance", "is_defining"],
    ["pattern", "score", "missing", "extra"],
    ["row_id", "rank", "item", "score", "because"],
    ["threshold", "coverage", "precision", "fit"],
)
_SPMF_RESULT, _SPMF_NAMES = b" #SUP: ", (b"@CONVERTED_FROM_TEXT", b"@ITEM=")
_REPORT = b"Made by frayed "
_MOST_BYTES = 1 << 24


def kind_of(name: str) -> str | None:
    """Whether a file holds frayed's "results", "data", "a model" or "a report"; else None."""
    path = Path(name).expanduser()
    form = FORMATS.get(path.suffix.lower(), "html")
    try:
        with path.open("rb") as file:
            if form == "html":
                file.seek(max(0, os.path.getsize(path) - _MOST_BYTES))
                return "a report" if _REPORT in file.read() else None
            if form == "spmf":
                return "results" if _is_spmf_result(file) else None
            names = _column_names(file, form)
    except OSError, ValueError, RecursionError, csv.Error, pa.ArrowException:
        return None
    if any(names[n : n + len(own)] == own for own in _RESULTS for n in range(len(names))):
        return "results"
    return "data" if names == _DATA else "a model" if names == _MODEL else None


def _is_spmf_result(file: BinaryIO) -> bool:
    lines = iter(lambda: file.readline(_MOST_BYTES), b"")
    first = next((line for line in lines if not line.startswith(_SPMF_NAMES)), None)
    return first is None or _SPMF_RESULT in first  # an empty result has only the items' names


def _column_names(file: BinaryIO, form: str) -> list[str]:
    if form == "parquet":
        return pq.read_schema(file).names
    line = file.readline(_MOST_BYTES).decode()
    if form == "csv":
        return next(csv.reader([line]), [])
    return list(row) if isinstance(row := json.loads(line), dict) else []
