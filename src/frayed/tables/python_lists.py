"""Turns columns into Python's own lists and tuples, as pandas and iteration give them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array, Codes, Ints
from frayed.core.limits import WORTH_A_KERNEL
from frayed.core.rows import starts_of_runs
lazy from frayed.tables.python_kernels import fill_lists, fill_tuples

_LISTS_AT_ONCE = 1 << 18  # between two chances to hear Ctrl-C
_ROWS_AT_ONCE = 1 << 10  # so few that a loop uses the same memory again, and not new pages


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


class _Lists(NamedTuple):
    """Lists of the `values` that codes name, to be made on demand."""

    offsets: Ints
    codes: Codes
    values: Array

    @staticmethod
    def of(column: pa.Array, labels: Array | None) -> _Lists:
        flat, offsets = column.flatten(), column.offsets.to_numpy()
        codes = pa.array(np.arange(len(flat), dtype=np.uint32)) if labels is None else flat
        values = as_objects(flat) if labels is None else labels
        return _Lists(offsets - offsets[0], codes.to_numpy(), values)

    def fill(self, target: Array, start: int) -> Ints:
        """Makes the lists from `start` on, and gives their ids."""
        if not fill_lists(ids := _ids(target), self.offsets[start:], self.codes, _ids(self.values)):
            raise MemoryError
        return ids


def _as_lists(column: pa.ChunkedArray, labels: Array | None) -> Array:
    lists, done = np.empty(len(column), object), 0
    for batch in pa.table([column], ["lists"]).to_batches(_LISTS_AT_ONCE):
        _Lists.of(batch["lists"], labels).fill(lists[done : (done := done + len(batch))], 0)
    return lists


def as_rows(table: pa.Table, labels: dict[str, Array], kind: Any) -> Iterator[list[Any]]:
    """Each line as a `kind` of tuple, some at a time."""
    if len(table) < WORTH_A_KERNEL and not labels:
        yield list(map(kind._make, zip(*map(as_objects, table.columns), strict=True)))
        return
    with collector_paused():
        columns = [_prepared(table[name], labels.get(name)) for name in table.column_names]
    for start in range(0, len(table), _ROWS_AT_ONCE):
        n_rows = min(_ROWS_AT_ONCE, len(table) - start)
        rows, ids = np.empty(n_rows, object), np.empty((len(columns), n_rows), np.int64)
        lists = []  # keeps them until the tuples do
        with collector_paused():
            for place, own in enumerate(columns):
                if isinstance(own, _Lists):
                    lists.append(np.empty(n_rows, object))
                    ids[place] = own.fill(lists[-1], start)
                else:
                    ids[place] = own[1][start : start + n_rows]
            if not fill_tuples(_ids(rows), id(kind), ids):
                raise MemoryError
        yield rows.tolist()


def _prepared(column: pa.ChunkedArray, labels: Array | None) -> _Lists | tuple[Array, Ints]:
    """Lists to make, or objects and each line's id. A run of equal numbers gets one object."""
    if is_full_lists(column):
        return _Lists.of(column.combine_chunks(), labels)
    if not is_full_numbers(column):
        return (objects := as_objects(column)), _ids(objects)
    starts = np.flatnonzero(starts_of_runs(numbers := column.to_numpy()))
    objects = numbers[starts].astype(object)
    return objects, np.repeat(_ids(objects), np.diff(starts, append=len(numbers)))
