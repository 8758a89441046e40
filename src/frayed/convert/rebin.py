"""Puts a table's numbers into the bins of another table, which that one's labels spell out."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed import labels
from frayed.convert.table import Amounts
from frayed.rows import Rows

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]\d+)?"
_RANGE = re.compile(rf"({_NUMBER})(?:\.\.({_NUMBER}))?")


def rebinned(rows: Rows, own: pa.Array, amounts: Amounts, known: pa.Array) -> tuple[Rows, pa.Array]:
    """A number outside all the known bins keeps its own label."""
    row, items, names = rows.row_of_entry, rows.items.astype(np.int64), own.to_pylist()
    for column, values in amounts.items():
        prefix = f"{column}="
        texts = known.filter(pc.starts_with(known, prefix)).to_pylist()
        matches = filter(None, (_RANGE.fullmatch(text, len(prefix)) for text in texts))
        bins = sorted((float(m[1]), float(m[2] or m[1]), m.string) for m in matches)
        if bins:
            lows, highs, spelled = zip(*bins, strict=True)
            entries = np.flatnonzero(
                pc.starts_with(own, prefix).to_numpy(zero_copy_only=False)[rows.items]
            )
            numbers = values[row[entries]]
            slack = np.abs(numbers) * 1e-14  # labels have 15 digits
            place = np.searchsorted(lows, numbers + slack, "right") - 1
            is_inside = (place >= 0) & (numbers - slack <= np.array(highs)[place])
            items[entries[is_inside]] = len(names) + place[is_inside]
            names += spelled
    codes, merged = labels.encode(pa.array(names, pa.large_string()))
    return Rows.from_pairs(row, codes[items], rows.n_rows), merged
