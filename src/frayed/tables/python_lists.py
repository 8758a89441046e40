"""Turns a column of lists into Python's own lists, as pandas and iteration give them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array
from frayed.core.rows import starts_of_runs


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


def as_values(values: pa.Array | pa.ChunkedArray) -> list[Any]:
    is_number = pa.types.is_integer(values.type) or pa.types.is_floating(values.type)
    return values.to_numpy().tolist() if is_number and not values.null_count else values.to_pylist()


def as_objects(values: pa.Array) -> Array:
    return np.fromiter(as_values(values), object, len(values))


def lists_of(table: pa.Table, labels: dict[str, Array]) -> dict[str, Array]:
    """Each list column that has no gaps. `labels` are for those that hold codes."""
    return {
        name: _as_lists(column, labels.get(name))
        for name, column in zip(table.column_names, table.columns, strict=True)
        if pa.types.is_large_list(column.type) and not column.null_count
    }


def _as_lists(column: pa.ChunkedArray, labels: Array | None) -> Array:
    """An array of lists. With `labels`, the column holds places in it, and the lists share them."""
    lists, done = np.empty(len(column), object), 0
    for chunk in column.chunks:
        flat, lengths = chunk.flatten(), chunk.value_lengths().to_numpy()
        values, codes = (
            (as_objects(flat), np.arange(len(flat)))
            if labels is None
            else (labels, flat.to_numpy())
        )
        starts, order = np.cumsum(lengths) - lengths, np.argsort(lengths, kind="stable")
        # NumPy makes lists quickly only from a matrix, so take one length at a time.
        for rows in np.split(order, np.flatnonzero(starts_of_runs(lengths[order])))[1:]:
            matrix = values[codes[starts[rows, None] + np.arange(lengths[rows[0]])]]
            lists[done + rows] = np.fromiter(matrix.tolist(), object, len(rows))
        done += len(chunk)
    return lists
