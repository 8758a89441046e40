"""Writes tables as CSV, JSON Lines and Parquet."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
lazy import polars as pl
lazy import pyarrow.parquet as pq

from frayed.association.rule_table import Rules
from frayed.core.errors import InputError
from frayed.core.options import FilePath
from frayed.storage.atomic import replacing
from frayed.storage.saving import saved_parts
from frayed.storage.spmf import write_spmf
from frayed.tables.display import to_polars
from frayed.tables.patterns import Patterns
from frayed.tables.result import Result
from frayed.tables.table import Table
from frayed.tables.transactions import Transactions

FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".parquet": "parquet", ".spmf": "spmf"}
# What makes a spreadsheet run a cell as a formula.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def format_of(path: FilePath) -> str:
    ending = Path(path).suffix.lower()
    if ending not in FORMATS:
        raise InputError(f"cannot tell a format from {path}; end it in {', '.join(FORMATS)}")
    return FORMATS[ending]


def export(table: Table, path: FilePath) -> None:
    form = format_of(path)
    with replacing(path) as file:
        write(table, file, form)


def write(table: Table, file: BinaryIO, form: str) -> None:
    if form == "spmf" and isinstance(table, Transactions | Patterns | Rules):
        write_spmf(table, file)
    elif form == "parquet" and isinstance(table, Result):
        write_tables(saved_parts(table), file, form)
    else:
        write_tables(table.arrow_parts(), file, form)


def write_tables(parts: Iterable[pa.Table], file: BinaryIO, form: str) -> None:
    """Writes one or more parts of a table, which need not all be in memory at once."""
    if form == "parquet":
        _write_parquet(parts, file)
    elif form in ("csv", "jsonl"):
        for number, part in enumerate(parts):
            # Polars would turn the file's own errors, such as a closed pipe, into a plain OSError.
            text = io.BytesIO()
            if form == "csv":
                _for_spreadsheets(to_polars(part)).write_csv(text, include_header=number == 0)
            else:
                to_polars(part).write_ndjson(text)
            file.write(text.getbuffer())
    else:
        raise InputError(f"this table cannot be written as {form}; use csv, jsonl or parquet")


def _write_parquet(parts: Iterable[pa.Table], file: BinaryIO) -> None:
    remaining = iter(parts)
    first = next(remaining)
    with pq.ParquetWriter(file, first.schema, write_statistics=False) as writer:
        writer.write_table(first)
        for part in remaining:
            writer.write_table(part)


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists and compound ids become JSON, which keeps labels whole and starts no formula."""
    columns = []
    for name, kind in frame.schema.items():
        column = pl.col(name)
        if kind.is_nested():
            wrapped = pl.struct(v=column).struct.json_encode()
            column = wrapped.str.strip_prefix('{"v":').str.strip_suffix("}")
            column = pl.when(pl.col(name).is_not_null()).then(column)
        elif kind == pl.String:
            column = pl.when(column.str.contains(_FORMULA)).then("'" + column).otherwise(column)
        columns.append(column.alias(name))
    return frame.select(columns)
