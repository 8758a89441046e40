"""The ways to look at, slice and export an array-backed result."""

import copyreg
import functools
import operator
from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Iterator
from itertools import chain
from typing import Any, ClassVar, Self, cast

import numpy as np
import pyarrow as pa
lazy import pandas as pd
lazy import polars as pl

from frayed.core.arrays import Array, Ints
from frayed.core.errors import InputError, require_extra
from frayed.core.options import FilePath
from frayed.tables import display
from frayed.tables.python_lists import (
    as_objects,
    as_rows,
    collector_paused,
    is_full_lists,
    is_full_numbers,
)
lazy from frayed.storage.export import export

PART_ROWS = 1 << 18


@functools.cache
def _row_type(fields: tuple[str, ...]) -> Any:
    kind = cast(Any, namedtuple("Row", fields))
    kind.__hash__ = lambda row: hash(row[:])  # a kernel leaves unset the hash that tuples cache
    # Pickle cannot find this class by its name.
    copyreg.pickle(kind, lambda row: (_row, (fields, tuple(row))))
    return kind


def _row(fields: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(fields)._make(values)


class Table(ABC):
    _hidden: ClassVar[tuple[str, ...]] = ()  # columns too bulky for a terminal

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _select(self, chosen: Ints | slice) -> Self:
        """The rows at some positions, or in a slice that has a start, a stop and no step."""

    @abstractmethod
    def to_arrow(self) -> pa.Table: ...

    @property
    @abstractmethod
    def title(self) -> str:
        """One line that says what this is."""

    def to_polars(self) -> pl.DataFrame:
        return display.to_polars(self.to_arrow())

    def to_pandas(self) -> pd.DataFrame:
        """A pandas frame, whose list columns hold Python lists."""
        require_extra("pandas", "to_pandas", "pandas")
        table, labels = self._with_codes()
        columns: dict[str, Any] = {}
        with collector_paused():
            for name, column in zip(table.column_names, table.columns, strict=True):
                if is_full_lists(column):
                    lists = as_objects(column, labels.get(name))
                    columns[name] = pd.Series(lists, dtype=object, copy=False)
                else:
                    columns[name] = (
                        np.array(column) if is_full_numbers(column) else column.to_pandas()
                    )
        return pd.DataFrame(columns, copy=False)

    def _with_codes(self) -> tuple[pa.Table, dict[str, Array]]:
        """The table, in which some columns may hold places in labels; and those labels."""
        return self.to_arrow(), {}

    def head(self, n: int = display.SHOWN_ROWS) -> Self:
        return self.take(slice(n))

    def take(self, chosen: Any) -> Self:
        """The rows that a slice, a list of positions or a mask of booleans picks."""
        if isinstance(chosen, slice):
            start, stop, step = chosen.indices(len(self))
            if step == 1:
                return self._select(slice(start, max(start, stop)))
        elif len(chosen := np.asarray(chosen)) == 0:
            return self._select(slice(0, 0))
        try:
            return self._select(np.arange(len(self))[chosen])
        except IndexError:
            raise InputError(
                f"pick rows by positions below {len(self):,} or by {len(self):,} booleans"
            ) from None

    def __getitem__(self, index: Any) -> Any:
        """One row by its position, one column by its name, or else `take`."""
        if isinstance(index, str):
            return self.to_polars()[index]
        if isinstance(index, slice) or np.ndim(index):
            return self.take(index)
        position = range(len(self))[operator.index(index)]
        return next(iter(self.take(slice(position, position + 1))))

    def parts(self, size: int = PART_ROWS) -> Iterator[Self]:
        for start in range(0, max(1, len(self)), size):
            yield self.take(slice(start, start + size))

    def __iter__(self) -> Iterator[Any]:
        """Named tuples with a field per column."""
        return chain.from_iterable(self._rows_in_parts())

    def _rows_in_parts(self) -> Iterator[list[Any]]:
        for part in self.parts():
            table, labels = part._with_codes()
            yield from as_rows(table, labels, _row_type(tuple(table.column_names)))

    def export(self, path: FilePath) -> None:
        """Writes `.csv`, `.jsonl`, `.parquet` or `.spmf`, as the path ends, whole or not at all."""
        export(self, path)

    def arrow_parts(self) -> Iterator[pa.Table]:
        """One or more parts of `to_arrow`, so that a large table need not be decoded at once."""
        return (part.to_arrow() for part in self.parts())

    def preview(self, n: int = display.SHOWN_ROWS) -> pa.Table:
        table = self.head(n).to_arrow()
        return table.select([name for name in table.column_names if name not in self._hidden])

    def __repr__(self) -> str:
        return display.as_text(self.title, self.preview(), len(self))

    def _repr_html_(self) -> str:
        return display.as_html(self.title, self.preview(), len(self))
