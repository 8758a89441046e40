"""Long data: one line per order and item."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Floats, Mask, Places, pair_keys, split_keys
from frayed.core.errors import InputError, counted
from frayed.core.labels import plain_array, trimmed
from frayed.core.options import several
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.layouts import numbers
from frayed.layouts.carried import first_of_rows
from frayed.layouts.coded import Coded, summed
from frayed.layouts.column_names import Column, Columns
from frayed.layouts.frame import Frame

_TOTAL = r"(?i)\b(sub)?totals?\b"


def from_long(
    frame: Frame,
    transaction: Columns,
    item: Column,
    quantity: Column | None,
    *,
    carry: Columns = None,
    value: Columns = None,
    trim: bool = False,
) -> Coded:
    """Rows come in the order of their first lines."""
    keys = [frame.place("transaction", name) for name in several(transaction)]
    item_at = frame.place("item", item)
    if not keys or item_at in keys:
        raise InputError("`transaction` must name one or more columns other than that of `item`")
    key_columns, items = [frame.column(place) for place in keys], frame.column(item_at)
    notes, carried, is_bought = [], frame.to_carry(carry), np.ones(frame.n_rows, bool)
    if quantity is not None:
        is_bought = ~(_amounts(frame, "quantity", quantity) <= 0)
        carried = None if carried is None else carried.filter(is_bought)
        key_columns, items = [c.filter(is_bought) for c in key_columns], items.filter(is_bought)
        notes.append(
            f"left out {counted(frame.n_rows - len(items), 'line')} with a quantity of 0 or less"
        )
    names = [str(frame.names[place]) for place in keys]
    steps = (
        partial(number_rows, key_columns, names, trim),
        partial(labels.encode, items, trim=trim),
    )
    with Job("grouping") as job:
        (row, ids), (codes, item_labels) = job.map(lambda step: step(), steps)
    if trim and (is_false := _false_orders(ids, row, codes)).any():
        row = np.append(np.where(is_false, -1, np.cumsum(~is_false) - 1), -1)[row]
        ids = ids.filter(~is_false)
    rows = Rows.from_pairs(row, codes, len(ids))
    values = None
    if several(value):
        worth = np.prod([_amounts(frame, "value", name) for name in several(value)], 0)[is_bought]
        values = summed(rows, row, codes, np.where(np.isnan(worth), 0, worth))
        if n_blank := np.count_nonzero(np.isnan(worth)):
            notes.append(f"counted {counted(int(n_blank), 'line')} with no value as 0")
    if keyless := np.count_nonzero(codes[row < 0] >= 0):
        rows, item_labels = _without_unused(rows, item_labels)
        notes.append(f"left out {counted(int(keyless), 'line')} with no {' or '.join(names)}")
    if n_empty := np.count_nonzero(rows.lengths == 0):
        notes.append(f"kept {counted(int(n_empty), 'row')} with no item")
    if carried is not None:
        carried = first_of_rows(carried, row, len(ids))
    return Coded(rows, item_labels, ids, "; ".join(notes), None, carried, values)


def _false_orders(ids: pa.Array, row: Places, codes: Places) -> Mask:
    """In text, a missing mark among numbered ids is no order, nor is a subtotal with no item."""
    is_false = np.zeros(len(ids), bool)
    for keys in ids.flatten() if pa.types.is_struct(ids.type) else [ids]:
        if not labels.is_text(keys.type):
            continue
        is_mark = labels.is_missing(numbers.without_marks(keys))
        if is_mark.any() and pc.match_substring_regex(keys, r"\d").true_count:
            is_false |= is_mark
        if codes.min(initial=0) < 0:
            is_total = np.array(pc.match_substring_regex(keys, _TOTAL))
            is_total[row[(codes >= 0) & (row >= 0)]] = False
            is_false |= is_total
    return is_false


def _amounts(frame: Frame, option: str, name: Column) -> Floats:
    place = frame.place(option, name)
    places, distinct = labels.distinct_values(frame.column(place))
    found = numbers.parse(distinct, money=True)
    return found.checked(frame.names[place], "a number", "mend that cell")[places]


def _without_unused(rows: Rows, names: pa.Array) -> tuple[Rows, pa.Array]:
    is_used = np.bincount(rows.items, minlength=len(names)) > 0
    return rows.rename(np.where(is_used, np.cumsum(is_used) - 1, -1)), names.filter(is_used)


def number_rows(columns: list[pa.Array], names: list[str], trim: bool) -> tuple[Places, pa.Array]:
    """Each line's row, or -1 where a key is missing, and the key of each row."""
    columns = [
        plain_array(c) if isinstance(c.type, pa.DictionaryType | pa.UuidType) else c
        for c in columns
    ]
    is_first = np.zeros(len(columns[0]), bool)
    is_first[:1] = True
    for column in columns:
        if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
            raise InputError(f"`transaction` must hold plain ids, not {column.type}")
        differs = pc.not_equal(column[1:], column[:-1]).fill_null(True)
        is_first[1:] |= differs.to_numpy(zero_copy_only=False)
    # An order's lines mostly stand together, so only the first of each run is looked up.
    has_runs = 2 * np.count_nonzero(is_first) < len(is_first)
    first, *others = (column.filter(is_first) if has_runs else column for column in columns)
    row, keys = _numbered(first, trim)
    ids = [keys]
    for column in others:
        places, keys = _numbered(column, trim)
        pairs = pa.array(pair_keys(row, places), mask=np.minimum(row, places) < 0)
        row, pairs = _numbered(pairs, False)
        earlier, last = split_keys(pairs.to_numpy())
        ids = [*(own.take(earlier) for own in ids), keys.take(last)]
    if has_runs:
        row = np.repeat(row, np.diff(np.flatnonzero(is_first), append=len(is_first)))
    return row, pa.StructArray.from_arrays(ids, names) if others else ids[0]


def _numbered(keys: pa.Array, trim: bool) -> tuple[Places, pa.Array]:
    places, distinct = labels.distinct_values(keys)
    distinct = plain_array(distinct)
    clean = trimmed(distinct) if trim else distinct
    is_known = ~labels.is_missing(clean)
    if is_known.all() and clean.equals(distinct):
        return places, distinct
    merged = np.full(len(distinct), -1, np.int32)
    merged[is_known], distinct = labels.distinct_values(clean.filter(is_known))
    return merged[places], distinct
