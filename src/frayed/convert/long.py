"""Long data: one line per order and item."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed import labels
from frayed.convert import numbers
from frayed.convert.coded import Coded
from frayed.convert.frames import Column, Columns, Frame, several, trimmed, whole
from frayed.errors import InputError, counted
from frayed.parallel import Job
from frayed.rows import Array, Rows


def from_long(
    frame: Frame, transaction: Columns, item: Column, quantity: Column | None, *, trim: bool = False
) -> Coded:
    """Rows come in the order of their first lines."""
    keys = [frame.place("transaction", name) for name in several(transaction)]
    item_at = frame.place("item", item)
    if not keys or item_at in keys:
        raise InputError("`transaction` must name one or more columns other than that of `item`")
    key_columns, items = [frame.column(place) for place in keys], frame.column(item_at)
    notes = []
    if quantity is not None:
        place = frame.place("quantity", quantity)
        places, distinct = labels.distinct_values(frame.column(place))
        amounts = numbers.parse(distinct).checked(frame.names[place], "a number", "mend that cell")
        is_bought = ~(amounts <= 0)[places]
        key_columns, items = [c.filter(is_bought) for c in key_columns], items.filter(is_bought)
        notes.append(
            f"left out {counted(frame.n_rows - len(items), 'line')} with a quantity of 0 or less"
        )
    names = [str(frame.names[place]) for place in keys]
    steps = (
        partial(_number_rows, key_columns, names, trim),
        partial(labels.encode, items, trim=trim),
    )
    with Job("grouping") as job:
        (row, ids), (codes, item_labels) = job.map(lambda step: step(), steps)
    rows = Rows.from_pairs(row, codes, len(ids))
    if keyless := np.count_nonzero(codes[row < 0] >= 0):
        rows, item_labels = _without_unused(rows, item_labels)
        notes.append(f"left out {counted(int(keyless), 'line')} with no {' or '.join(names)}")
    if n_empty := np.count_nonzero(rows.lengths == 0):
        notes.append(f"kept {counted(int(n_empty), 'row')} with no item")
    return Coded(rows, item_labels, ids, "; ".join(notes))


def _without_unused(rows: Rows, names: pa.Array) -> tuple[Rows, pa.Array]:
    is_used = np.bincount(rows.items, minlength=len(names)) > 0
    return rows.rename(np.where(is_used, np.cumsum(is_used) - 1, -1)), names.filter(is_used)


def _number_rows(columns: list[pa.Array], names: list[str], trim: bool) -> tuple[Array, pa.Array]:
    """Each line's row, or -1 where a key is missing, and the key of each row."""
    columns = [whole(c) if pa.types.is_dictionary(c.type) else c for c in columns]
    # An order's lines mostly stand together, so only the first of each run is looked up.
    is_first = np.ones(len(columns[0]), bool)
    is_first[1:] = False
    for column in columns:
        if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
            raise InputError(f"`transaction` must hold plain ids, not {column.type}")
        differs = pc.not_equal(column[1:], column[:-1]).fill_null(True)
        is_first[1:] |= differs.to_numpy(zero_copy_only=False)
    firsts = np.flatnonzero(is_first)
    keys = [whole(column.filter(is_first)) for column in columns]
    keys = [trimmed(key) for key in keys] if trim else keys
    is_known = ~np.any([labels.is_missing(key) for key in keys], axis=0)
    keys = [key.filter(is_known) for key in keys]
    places, _ = labels.distinct_values(keys[0])
    for key in keys[1:]:
        pairs = places.astype(np.int64) << 32 | labels.distinct_values(key)[0]
        places, _ = labels.distinct_values(pa.array(pairs))
    row = np.full(len(firsts), -1, np.int32)
    row[is_known] = places
    is_new = np.diff(np.maximum.accumulate(places), prepend=-1) > 0
    ids = [key.filter(is_new) for key in keys]
    row = np.repeat(row, np.diff(firsts, append=len(is_first)))
    return row, ids[0] if len(ids) == 1 else pa.StructArray.from_arrays(ids, names)
