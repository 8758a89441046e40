"""Writes itemsets and rules as SPMF's text, in which items are whole numbers."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.errors import printable
from frayed.core.labels import as_text, spell
from frayed.core.rows import Array, Rows

Piece = str | Rows | Array


def write_spmf(file: BinaryIO, labels: pa.Array, parts: Iterable[list[Piece]]) -> None:
    """Each part lists the pieces of its lines: fixed text, itemsets and numbers."""
    numbers = as_text(labels)
    if not _are_ids(labels):
        names = (f"@ITEM={n}={printable(name)}\n" for n, name in enumerate(numbers.to_pylist(), 1))
        file.write(f"@CONVERTED_FROM_TEXT\n{''.join(names)}".encode())
        numbers = as_text(pa.array(np.arange(1, len(labels) + 1)))

    def text(piece: Piece) -> pa.Array | pa.Scalar:
        if isinstance(piece, str):
            return pa.scalar(piece, pa.large_string())
        if isinstance(piece, Rows):
            return pc.binary_join(spell(piece, numbers).combine_chunks(), text(" "))
        return as_text(pa.array(piece))

    for pieces in parts:
        lines = pc.binary_join_element_wise(*map(text, [*pieces, "\n", ""]))
        whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), text(""))
        file.write(whole[0].as_buffer())


def _are_ids(labels: pa.Array) -> bool:
    """SPMF holds an item in a Java int, and gives 0 and less other meanings."""
    if not pa.types.is_integer(labels.type):
        return False
    return len(labels) == 0 or 0 < pc.min(labels).as_py() <= pc.max(labels).as_py() < 2**31
