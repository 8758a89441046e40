"""Gives each row its group: a label, a carried column, or a period of a carried date."""

from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core.arrays import Array, Ints
from frayed.core.errors import InputError, check_choice, listed
from frayed.core.labels import as_text, codes_of, encode, plain_array, suggestion
from frayed.layouts.carried import typed
from frayed.layouts.column_names import find_column
from frayed.layouts.frame import as_column
from frayed.tables.transactions import Transactions

PERIODS = ("day", "week", "month", "quarter", "year")
MOST_GROUPS = 5000
_MOST_PERIODS = 24  # when frayed chooses the period


class Grouping(NamedTuple):
    of_row: Ints  # -1 for a row with no label
    labels: pa.Array


def labels_of_rows(tx: Transactions, by: Any) -> pa.Array:
    column = plain_array(_carried(tx, by) if isinstance(by, str) else as_column(by))
    if len(column) != len(tx):
        raise InputError(f"`by` has {len(column):,} labels for {len(tx):,} rows")
    return column


def grouping_of(
    column: pa.Array, period: str | None, against: Any, n_rows: Ints | None = None
) -> Grouping:
    """`n_rows` says how many rows each label of `column` stands for, if not one."""
    column = plain_array(cast(pa.Table, typed(pa.table({"by": column})))["by"])
    if pa.types.is_date(column.type) or pa.types.is_timestamp(column.type):
        column = _periods(column, period)
    elif period is not None:
        raise InputError("`period` needs dates, and `by` gives none; write them as 2024-01-31")
    places, labels = encode(column)
    if against is not None:
        chosen = _named(against, labels, np.bincount(places + 1, n_rows, len(labels) + 1)[1:])
        name = as_text(labels.take(chosen))[0].as_py()
        places = np.where(places < 0, -1, places == chosen[0])
        labels = pa.array([f"not {name}", name])
    if len(np.unique(places[places >= 0])) < 2:
        raise InputError("`by` puts the rows in fewer than two groups; choose another column")
    if len(labels) > MOST_GROUPS:
        raise too_many_groups()
    return Grouping(places.astype(np.int64), labels)


def _named(against: Any, labels: pa.Array, sizes: Array) -> Ints:
    with suppress(InputError):
        if len(chosen := codes_of("against", [against], labels)) == 1:
            return chosen
    known = listed(labels.take(np.argsort(-sizes, kind="stable")).to_pylist())
    cures = filter(None, [f"the largest are {known}", suggestion(against, labels)])
    raise InputError(f"`against` {against!r} is not a group; {'; '.join(cures)}")


def _carried(tx: Transactions, name: str) -> pa.ChunkedArray:
    if tx.carried is None:
        raise InputError(f"the rows carry no column {name!r}; name it in `carry` when reading")
    return tx.carried.column(find_column("by", name, tx.carried.column_names))


def _periods(moments: pa.Array, period: str | None) -> pa.Array:
    """The first day of each row's period. By default it is the shortest that gives few groups."""
    if period is not None:
        check_choice("period", period, PERIODS)
    elif pc.count_distinct(moments).as_py() <= _MOST_PERIODS:
        return moments
    for unit in PERIODS if period is None else [period]:
        days = pc.floor_temporal(moments.cast(pa.date32()), unit=unit)
        if pc.count_distinct(days).as_py() <= _MOST_PERIODS:
            break
    return days


def too_many_groups() -> InputError:
    return InputError(f"`by` gives over {MOST_GROUPS:,} groups; merge some, or set `against`")
