"""Writes itemsets and rules as SPMF's text, in which items are whole numbers."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.association.rule_table import Rules
from frayed.core.arrays import Array
from frayed.core.errors import InputError, printable
from frayed.core.labels import as_text, decode
from frayed.core.rows import Rows
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

Field = str | Rows | Array


def _fields(table: Transactions | Patterns | Rules) -> list[Field]:
    """What each line is made of: fixed text, itemsets and numbers."""
    if isinstance(table, Transactions):
        return [table.coded()]
    if isinstance(table, Patterns):
        return [table.coded(), " #SUP: ", table.column("count")]
    (first, second), count = table.coded(), table.column("count")
    return [first, " ==> ", second, " #SUP: ", count, " #CONF: ", table.column("confidence")]


def write_spmf(table: Transactions | Patterns | Rules, file: BinaryIO) -> None:
    if isinstance(table, Transactions) and np.any(table.lengths == 0):
        raise InputError("SPMF text cannot hold these data's empty rows; write .parquet or .csv")
    labels = table.labels
    numbers = as_text(labels)
    if not _are_ids(labels):
        names = (f"@ITEM={n}={printable(name)}\n" for n, name in enumerate(numbers.to_pylist(), 1))
        file.write(f"@CONVERTED_FROM_TEXT\n{''.join(names)}".encode())
        numbers = as_text(pa.array(np.arange(1, len(labels) + 1)))

    def text(field: Field) -> pa.Array | pa.Scalar:
        if isinstance(field, str):
            return pa.scalar(field, pa.large_string())
        if isinstance(field, Rows):
            return pc.binary_join(decode(field, numbers).combine_chunks(), text(" "))
        return as_text(pa.array(field))

    for part in table.parts():
        lines = pc.binary_join_element_wise(*map(text, [*_fields(part), "\n", ""]))
        whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), text(""))
        file.write(whole[0].as_buffer())


def _are_ids(labels: pa.Array) -> bool:
    """SPMF holds an item in a Java int, and gives 0 and less other meanings."""
    if not pa.types.is_integer(labels.type):
        return False
    return len(labels) == 0 or 0 < pc.min(labels).as_py() <= pc.max(labels).as_py() < 2**31
