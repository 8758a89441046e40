"""Reads files of baskets."""

import csv
import io
from pathlib import Path

import pyarrow as pa

from frayed.errors import InputError
from frayed.model.transactions import Transactions
from frayed.tables.files import FilePath


def read(path: FilePath, *, separator: str | None = None) -> Transactions:
    """Baskets from a CSV, TSV or FIMI file, plain or gzipped."""
    try:
        text = pa.input_stream(str(path)).read().decode("utf-8-sig")
    except OSError as failure:
        raise InputError(f"cannot read {path}: {failure}") from None
    except UnicodeError:
        raise InputError(f"{path} is binary, or not UTF-8 text") from None
    if "\0" in text:
        raise InputError(f"{path} is binary, or not UTF-8 text")
    if not text.strip():
        raise InputError(f"{path} is empty")
    if ".dat" in Path(path).suffixes:
        lines = filter(str.strip, text.splitlines())
        return Transactions.from_baskets([map(int, line.split()) for line in lines])
    rows = csv.reader(io.StringIO(text), delimiter=separator or ("\t" if "\t" in text else ","))
    return Transactions.from_baskets([map(str.strip, row) for row in rows if row])
