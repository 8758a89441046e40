"""What every layout becomes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.arrays import Floats, Integers, pair_keys, sums_by
from frayed.core.rows import Rows, check_size
from frayed.layouts.bins import Attributes
from frayed.layouts.carried import stacked


class Coded(NamedTuple):
    rows: Rows
    labels: pa.Array
    row_ids: pa.Array | None = None
    note: str = ""  # what was left out or changed
    attributes: Attributes | None = None  # of a table
    carried: pa.Table | None = None  # a line per row
    values: Floats | None = None  # one per entry


def summed(rows: Rows, row: Integers, item: Integers, values: Floats) -> Floats:
    """For each entry, the sum over its (row, item) pairs. A negative code has no entry."""
    is_known = (row >= 0) & (item >= 0)
    entries = np.searchsorted(rows.keys(), pair_keys(row[is_known], item[is_known]))
    return sums_by(entries, values[is_known], len(rows.items))


def stack(parts: Sequence[Coded]) -> Coded:
    """The rows of all parts, under one set of labels."""
    if len(parts) == 1:
        return parts[0]
    check_size(sum(p.rows.n_rows for p in parts), sum(len(p.rows.items) for p in parts))
    codes, names = labels.encode(joined([part.labels for part in parts]))
    own_codes = np.split(codes, np.cumsum([len(part.labels) for part in parts])[:-1])
    rows = Rows.stack([part.rows.rename(own) for part, own in zip(parts, own_codes, strict=True)])
    ids = [part.row_ids for part in parts if part.row_ids is not None]
    row_ids = joined(ids) if len(ids) == len(parts) else None
    return Coded(rows, names, row_ids, parts[0].note, carried=stacked([p.carried for p in parts]))


def joined(arrays: Sequence[pa.Array]) -> pa.Array:
    """One array; of text, if the types differ."""
    if len({array.type for array in arrays}) > 1:
        arrays = [labels.as_text(array) for array in arrays]
    return pa.concat_arrays(arrays)
