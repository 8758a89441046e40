"""Baskets: each row lists its items."""

from collections.abc import Iterable, Mapping
from operator import length_hint
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Integers
from frayed.core.errors import InputError, listed
from frayed.core.labels import plain_array
from frayed.core.limits import WORTH_A_KERNEL
from frayed.core.rows import Rows
from frayed.layouts import list_cells, names
from frayed.layouts.advice import joined_column, spelled
from frayed.layouts.coded import Coded, joined
from frayed.layouts.column_names import Column, Columns
from frayed.layouts.frame import Frame, as_column, as_frame, index_of, is_arrow, is_frame, is_from
from frayed.layouts.list_cells import is_list
lazy from frayed.layouts.python_baskets import from_python_baskets

_SPLIT = 'split text into lists first, as in frame[column].str.split(",")'


def from_values(
    lengths: Integers, values: pa.Array | pa.ChunkedArray, *, trim: bool = False
) -> Coded:
    codes, found = labels.encode(values, trim=trim)
    row = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return Coded(Rows.from_pairs(row, codes, len(lengths)), found)


def from_lists(lists: pa.Array | pa.ChunkedArray, *, trim: bool = False) -> Coded:
    """From an Arrow list column. A null basket is an empty row."""
    if not is_list(lists.type):
        raise InputError(
            f"each basket must be a list of items, not a single {lists.type} value; {_SPLIT}"
        )
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    return from_values(lengths, pc.list_flatten(lists), trim=trim)


def list_columns(frame: Frame) -> list[int]:
    return [p for p, c in enumerate(frame.columns) if is_arrow(c) and is_list(c.type)]


def check_not_joined(frame: Frame) -> None:
    """Refuses a frame in which one column holds whole baskets as text, such as "tea,jam"."""
    if found := joined_column(frame):
        raise InputError(f"the column {found[0]!r} holds several items in a text; {_SPLIT}")


def with_fields(frame: Frame, wanted: list[Any]) -> Frame:
    """With a column for each name such as `line_items.title`, a field of a column's objects."""
    for name in wanted:
        top, *keys = str(name).split(".")
        if keys and name not in frame.names and top in frame.names:
            column = list_cells.with_objects(frame.column(frame.names.index(top)), top)
            for key in keys:
                column = None if column is None else list_cells.field_of(column, key)
            if column is not None:
                frame = frame._replace(names=[*frame.names, name], columns=[*frame.columns, column])
    return frame


def _from_cells(column: Any, name: object, separator: str | None) -> Coded:
    column = list_cells.with_objects(column, name) if separator is None else column
    if is_list(column.type) and pa.types.is_struct(objects := column.type.value_type):
        fields = [field.name for field in objects]
        key = max(fields, key=lambda key: names.fits(f"{names.ITEM}|title|name", key))
        raise InputError(
            f"the lists in {name!r} hold objects with the fields {listed(fields)}; "
            f"choose one, as with {spelled({'item': f'{name}.{key}'})}"
        )
    if not labels.is_text(column.type):
        return from_lists(column)
    cells = labels.trimmed(plain_array(column))
    if separator is not None:
        return from_lists(pc.split_pattern(cells, separator), trim=True)
    places, distinct = labels.distinct_values(cells)
    coded = from_any(list_cells.parsed(distinct, name))
    return Coded(coded.rows.take(places.astype(np.int64)), coded.labels)


def from_frame(
    frame: Frame, item: Column | None, separator: str | None = None, *, trim: bool = False
) -> Coded:
    """From a frame's list column, or from padded rows with an item in each cell."""
    lists = list_columns(frame) if item is None else [frame.place("item", item)]
    if len(lists) > 1:
        found = listed([frame.names[place] for place in lists])
        raise InputError(f"the columns {found} all hold lists; choose one with `item`")
    if lists:
        coded = _from_cells(frame.column(lists[0]), frame.names[lists[0]], separator)
        return coded._replace(row_ids=frame.row_ids, carried=frame.carried)
    columns = [plain_array(frame.column(place)) for place in range(len(frame.names))]
    columns = [column for column in columns if column.null_count < len(column)]
    for name, column in zip(frame.names, frame.columns, strict=True):
        if is_arrow(column) and pa.types.is_nested(column.type):
            raise InputError(f"the column {name!r} holds objects, not items; leave it out")
    codes, known = labels.encode(joined(columns or [pa.array([], pa.large_string())]), trim=trim)
    row = np.tile(np.arange(frame.n_rows), len(columns))
    return Coded(
        Rows.from_pairs(row, codes, frame.n_rows), known, frame.row_ids, carried=frame.carried
    )


def from_any(
    baskets: Any, item: Column | None = None, id_column: Column | None = None, carry: Columns = None
) -> Coded:
    """The keys of a mapping of baskets, or a pandas index, become the row ids."""
    if is_frame(baskets):
        frame = with_fields(as_frame(baskets), [item]).without(id_column, None, carry)
        if item is None and not list_columns(frame):
            check_not_joined(frame)
        return from_frame(frame, item)
    if item is not None or id_column is not None or carry is not None:
        raise InputError("`item`, `id_column` and `carry` name columns, so they need a frame")
    if is_arrow(baskets) or is_from(baskets, "polars"):
        return from_lists(as_column(baskets))
    if isinstance(baskets, str | bytes) or not isinstance(baskets, Iterable):
        raise InputError(
            f"expected a list of baskets, such as [['milk', 'bread'], ['milk']], "
            f"and got {baskets!r:.60}; for a file, call frayed.read"
        )
    if isinstance(baskets, Mapping):
        return from_any(baskets.values())._replace(row_ids=labels.from_python(list(baskets)))
    ids = index_of(baskets) if type(baskets).__name__ == "Series" else None
    return _from_python(list(baskets))._replace(row_ids=ids)


def _from_python(baskets: list[Any]) -> Coded:
    if len(baskets) * max(10, length_hint(baskets[0]) if baskets else 0) >= WORTH_A_KERNEL:
        coded = from_python_baskets(baskets)
        if coded is None and (plain := labels.as_sequences(baskets)) is not baskets:
            coded = from_python_baskets(baskets := plain)
        if coded is not None:
            return coded
    return from_values(*labels.flatten(baskets))
