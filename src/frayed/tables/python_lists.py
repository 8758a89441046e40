"""Turns columns into Python's own lists and tuples, as pandas and iteration give them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array, Ints
from frayed.core.limits import WORTH_A_KERNEL
from frayed.core.rows import starts_of_runs

_LISTS_AT_ONCE = 1 << 18  # between two chances to hear Ctrl-C


@contextmanager
def collector_paused() -> Iterator[None]:
    """New lists set off Python's collector, which would take most of the time and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def as_objects(column: pa.Array | pa.ChunkedArray, labels: Array | None = None) -> Array:
    """With `labels`, the column holds lists of places in them, and the lists share them."""
    if labels is not None or (is_full_lists(column) and len(column) >= WORTH_A_KERNEL):
        return _as_lists(column, labels)
    if is_full_numbers(column):
        return column.to_numpy().astype(object)
    return np.fromiter(column.to_pylist(), object, len(column))


def is_full_lists(column: pa.Array | pa.ChunkedArray) -> bool:
    return pa.types.is_large_list(column.type) and not column.null_count


def is_full_numbers(column: pa.Array | pa.ChunkedArray) -> bool:
    is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    return is_number and not column.null_count


def _ids(objects: Array) -> Ints:
    """The array's own memory, in which each object is its `id`."""
    return np.ndarray(len(objects), np.int64, objects)


def _as_lists(column: pa.ChunkedArray, labels: Array | None) -> Array:
    from frayed.tables.python_kernels import fill_lists

    lists, done = np.empty(len(column), object), 0
    for batch in pa.table([column], ["lists"]).to_batches(_LISTS_AT_ONCE):
        chunk = batch["lists"]
        flat, offsets = chunk.flatten(), chunk.offsets.to_numpy()
        values = as_objects(flat) if labels is None else labels
        codes = pa.array(np.arange(len(flat), dtype=np.uint32)) if labels is None else flat
        target = _ids(lists)[done : (done := done + len(chunk))]
        if not fill_lists(target, offsets - offsets[0], codes.to_numpy(), _ids(values)):
            raise MemoryError
    return lists


def as_rows(table: pa.Table, labels: dict[str, Array], kind: Any) -> list[Any]:
    """Each line as a `kind` of tuple."""
    if len(table) < WORTH_A_KERNEL and not labels:
        return list(map(kind._make, zip(*map(as_objects, table.columns), strict=True)))
    from frayed.tables.python_kernels import fill_tuples

    rows = np.empty(len(table), object)
    columns = [_shared(table[name], labels.get(name)) for name in table.column_names]
    if not fill_tuples(_ids(rows), id(kind), np.stack([_ids(own)[at] for own, at in columns])):
        raise MemoryError
    return rows.tolist()


def _shared(column: pa.ChunkedArray, labels: Array | None) -> tuple[Array, Ints | slice]:
    """Objects, and the place of each line's. A run of equal numbers, as counts have, gets one."""
    if not is_full_numbers(column):
        return as_objects(column, labels), slice(None)
    is_first = starts_of_runs(numbers := column.to_numpy())
    return numbers[is_first].astype(object), np.cumsum(is_first) - 1
