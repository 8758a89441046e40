"""One-hot data: a column per item, and a cell above zero where the row holds it."""

import collections
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Ints
from frayed.core.errors import InputError
from frayed.core.parallel import Job
from frayed.core.rows import Rows, check_size
from frayed.layouts import numbers
from frayed.layouts.coded import Coded
from frayed.layouts.frame import Frame, is_arrow
from frayed.layouts.names import is_id

YES_WORDS, NO_WORDS = ("true", "t", "yes", "y", "x"), ("false", "f", "no", "n", "-")
_CURE = "name it in `id_column` or `ignore`, or read the data as a table"


def from_columns(frame: Frame) -> Coded:
    def rows_with(start: int, end: int) -> list[Ints]:
        return [_rows_with(frame.names[p], frame.columns[p]) for p in range(start, end)]

    with Job("reading") as job:
        parts = job.ranges(rows_with, len(frame.names), 1 + 2_000_000 // max(1, frame.n_rows))
    columns = [rows for part in parts for rows in part]
    column = np.repeat(np.arange(len(columns)), [len(rows) for rows in columns])
    row = np.concatenate([np.zeros(0, np.int64), *columns])
    return _coded(row, column, frame.n_rows, frame.names)._replace(
        row_ids=frame.row_ids, carried=frame.carried
    )


def named_id(frame: Frame) -> Any:
    """The column that both its name and its distinct values show to hold ids, if there is one."""
    for place, name in enumerate(frame.names):
        if isinstance(name, str) and name and is_id(name):
            values = labels.as_text(labels.distinct_values(frame.column(place))[1])
            is_flag = set(values[:3].to_pylist()) <= {"0", "1", "true", "false", None}
            if len(values) == frame.n_rows and not is_flag:
                return name
    return None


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
    if is_sparse:
        entries = matrix.tocsr().tocoo()
        is_held = entries.data > 0
        row, column = entries.row[is_held], entries.col[is_held]
    else:
        is_held = matrix if matrix.dtype == bool else matrix > 0
        row, column = np.divmod(np.flatnonzero(is_held), max(1, n_columns))
    if names is None:
        return Coded(Rows.from_pairs(row, column, n_rows), pa.array(np.arange(n_columns)))
    return _coded(row, column, n_rows, list(names))


def _coded(row: Ints, column: Ints, n_rows: int, names: list[Any]) -> Coded:
    codes, item_labels = labels.encode(labels.from_python(names))
    if np.any(codes[column] < 0):
        raise InputError("a column with items has no name; name it, or make it the `id_column`")
    if len(item_labels) < np.count_nonzero(codes >= 0):
        twice = collections.Counter(name for name in names if name != "").most_common(1)[0][0]
        raise InputError(f"two columns are named {twice!r}; rename one")
    return Coded(Rows.from_pairs(row, codes[column], n_rows), item_labels)


def _rows_with(name: object, column: Any) -> Ints:
    if not is_arrow(column):  # pandas' sparse column
        if column.fill_value == column.fill_value and column.fill_value:
            return _rows_with(name, pa.array(np.asarray(column)))
        return column.sp_index.indices[_rows_with(name, pa.array(column.sp_values))]
    if pa.types.is_boolean(column.type):
        return np.flatnonzero(column.fill_null(False).to_numpy(zero_copy_only=False))
    if numbers.is_numeric(column.type):
        return np.flatnonzero(numbers.parse(column).values > 0)
    places, distinct = labels.distinct_values(column)
    words = pc.utf8_lower(pc.utf8_trim_whitespace(labels.as_text(distinct)))
    for spellings, digit in ((YES_WORDS, "1"), (NO_WORDS, "0")):
        distinct = pc.if_else(pc.is_in(words, pa.array(spellings)), digit, labels.as_text(distinct))
    amounts = numbers.parse(distinct).checked(name, "0, 1, true, false or a quantity", _CURE)
    return np.flatnonzero((amounts > 0)[places])
