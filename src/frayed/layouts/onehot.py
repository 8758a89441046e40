"""One-hot data: a column per item, and a cell above zero where the row holds it."""

import collections
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.arrays import Ints, Places
from frayed.core.errors import BadCell, InputError
from frayed.core.parallel import Job
from frayed.core.rows import Rows, check_size
from frayed.layouts import flags
from frayed.layouts.coded import Coded
from frayed.layouts.frame import Frame, is_arrow
from frayed.layouts.names import fits
from frayed.layouts.numbers import Numbers, parse
lazy from frayed.layouts.flag_columns import rows_of_flags

_MANY_CELLS = 1 << 16
_CURE = "name it in `id_column` or `ignore`, or read the data as a table"


def from_columns(frame: Frame) -> Coded:
    (row, column), (codes, known) = _entries(frame), _encode_names(frame.names)
    coded = _coded(row, codes[column], frame.n_rows, known)
    return coded._replace(row_ids=frame.row_ids, carried=frame.carried)


def from_rows(frame: Frame) -> Coded:
    """From a line per item, which its row id names, and a column per row."""
    if frame.carried is not None:
        raise InputError(
            "`carry` names columns, and under `transpose` those are rows; leave it out"
        )
    item, row = _entries(frame)
    names = list(range(frame.n_rows)) if frame.row_ids is None else frame.row_ids.to_pylist()
    codes, known = _encode_names(names)
    coded = _coded(row, codes[item], len(frame.names), known)
    return coded._replace(row_ids=labels.from_python(frame.names))


def ends_in_totals(frame: Frame) -> bool:
    """Whether the last column is named as a pivot table's margin, and sums up the others."""
    if len(frame.names) < 3 or not fits("(grand)?totals?|sum|all", frame.names[-1]):
        return False
    amounts = [parse(labels.plain_array(frame.column(place))) for place in range(len(frame.names))]
    if any(own.invalid is not None for own in amounts):
        return False
    *cells, totals = (np.nan_to_num(own.values) for own in amounts)
    return np.allclose(sum(cells), totals) and bool(totals.max(initial=0) > 1)


def _entries(frame: Frame) -> tuple[Ints, Ints]:
    """The row and the column of each cell above zero."""

    def of_batch(batch: tuple[int, Any]) -> Ints:
        start, cells = batch
        if is_arrow(cells) and not isinstance(found := flags.above_zero(cells), Numbers):
            return start * frame.n_rows + np.flatnonzero(found)
        # One by one, to name a bad cell's column.
        places = range(start, start + len(cells) // max(1, frame.n_rows))
        own = [p * frame.n_rows + _rows_with(frame.names[p], frame.columns[p]) for p in places]
        return np.concatenate([np.zeros(0, np.int64), *own])

    with Job("reading") as job:
        parts = job.map(of_batch, list(flags.batches(frame.columns)))
    column, row = np.divmod(np.concatenate([np.zeros(0, np.int64), *parts]), max(1, frame.n_rows))
    return row, column


def typed_matrix(data: Any) -> Any:
    """A matrix of Python's numbers and booleans as floats; anything else as it is."""
    is_untyped = isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype == object
    if is_untyped and all(isinstance(cell, Real | np.bool_) for cell in data.flat):
        return data.astype(float)
    return data


def from_matrix(matrix: Any, names: Sequence[Any] | None) -> Coded:
    """From a NumPy or SciPy matrix, whose items are by default the columns' positions."""
    is_sparse = hasattr(matrix, "tocoo")
    if not is_sparse:
        try:
            matrix = typed_matrix(np.asarray(matrix))
        except ValueError:
            raise InputError(
                "one-hot rows must be equally long; for lists use from_baskets"
            ) from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError("one-hot data must be a frame, or a matrix of numbers or booleans")
    n_rows, n_columns = matrix.shape
    check_size(n_rows, n_columns)
    if names is not None and len(names) != n_columns:
        raise InputError(f"`labels` has {len(names):,} values for {n_columns:,} columns")
    codes, known = np.arange(n_columns, dtype=np.int32), pa.array(np.arange(n_columns))
    if names is not None:
        codes, known = _encode_names(list(names))
    if is_sparse:
        entries = matrix.tocsr().tocoo()
        is_held = entries.data > 0
        return _coded(entries.row[is_held], codes[entries.col[is_held]], n_rows, known)
    is_held = matrix if matrix.dtype == bool else matrix > 0
    if is_held.flags.f_contiguous and is_held.size >= _MANY_CELLS and codes.min() >= 0:
        return Coded(rows_of_flags(is_held.T, codes), known)
    row, column = np.divmod(np.flatnonzero(is_held), max(1, n_columns))
    return _coded(row, codes[column], n_rows, known)


def _encode_names(names: list[Any]) -> tuple[Places, pa.Array]:
    codes, known = labels.encode(labels.from_python(names))
    if len(known) < np.count_nonzero(codes >= 0):
        twice = collections.Counter(name for name in names if name != "").most_common(1)[0][0]
        raise InputError(f"two columns are named {twice!r}; rename one")
    return codes, known


def _coded(row: Ints, item: Places, n_rows: int, known: pa.Array) -> Coded:
    if np.any(item < 0):
        raise InputError("a column with items has no name; name it, or make it the `id_column`")
    return Coded(Rows.from_pairs(row, item, n_rows), known)


def _rows_with(name: object, column: Any) -> Ints:
    if not is_arrow(column):  # pandas' sparse column
        if column.fill_value == column.fill_value and column.fill_value:
            return _rows_with(name, pa.array(np.asarray(column)))
        return column.sp_index.indices[_rows_with(name, pa.array(column.sp_values))].astype(
            np.int64
        )
    if isinstance(found := flags.above_zero(column), Numbers):
        raise BadCell(name, str(found.invalid), "0, 1, true, false or a quantity", _CURE)
    return np.flatnonzero(found)
