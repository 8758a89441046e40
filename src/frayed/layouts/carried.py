"""The columns that stay with their rows, such as a country or a date."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Places
from frayed.core.labels import plain_array, trimmed
from frayed.layouts import numbers
from frayed.layouts.times import parse_times

_WHOLE = r"^-?\d+(\.0+)?$"
_CODE = r"^(-?0\d|\+|\d+[eE]\d)|^-?\d{16}"  # a number would not give these back


def first_of_rows(table: pa.Table, row: Places, n_rows: int) -> pa.Table:
    """For each row, the first filled cell among its lines. A line of row -1 has none."""
    columns = []
    for column in map(plain_array, table.columns):
        lines = np.flatnonzero(~labels.is_missing(trimmed(column)) & (row >= 0))
        first = np.full(n_rows, len(row))
        np.minimum.at(first, row[lines], lines)
        columns.append(column.take(pa.array(first, mask=first == len(row))))
    return pa.table(columns, table.column_names)


def typed(table: pa.Table | None, *, from_text: bool = False) -> pa.Table | None:
    """Dates and times in their own types; numbers too, if the source could only spell them."""
    if table is None:
        return None
    return pa.table([_typed(plain_array(c), from_text) for c in table.columns], table.column_names)


def _typed(column: pa.Array, from_text: bool) -> pa.Array:
    if not labels.is_text(column.type):
        return column
    places, texts = labels.distinct_values(trimmed(column) if from_text else column)
    texts = pc.if_else(labels.is_missing(texts), None, texts)
    known = numbers.without_marks(texts)
    found = parse_times(known)
    if found is None and from_text:
        found = _as_numbers(known)
    return (texts if found is None else found).take(places)


def _as_numbers(texts: pa.Array) -> pa.Array | None:
    found = numbers.parse(texts)
    is_doubtful = found.invalid is not None or found.is_ambiguous or texts.null_count == len(texts)
    if is_doubtful or pc.match_substring_regex(texts, _CODE).true_count:
        return None
    values = pa.array(found.values, from_pandas=True)
    is_whole = not pc.match_substring_regex(texts, _WHOLE).false_count
    return values.cast(pa.int64()) if is_whole else values


def stacked(tables: Sequence[pa.Table | None]) -> pa.Table | None:
    """The lines of tables that hold the same columns in the same order."""
    if (first := tables[0]) is None:
        return None
    parts = zip(*(table.columns for table in tables if table is not None), strict=True)
    return pa.table([labels.chained(own) for own in parts], first.column_names)
