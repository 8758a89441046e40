"""Takes any data frame as Arrow columns, and finds the columns that a user names."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.labels import plain_array
from frayed.core.options import several
from frayed.core.rows import offsets_of
from frayed.layouts.column_names import Column, Columns, find_column


class Frame(NamedTuple):
    names: list[Any]  # in their own type, as pandas allows
    columns: list[Any]  # Arrow arrays, or pandas' sparse ones
    n_rows: int
    row_ids: pa.Array | None = None
    carried: pa.Table | None = None

    def place(self, option: str, wanted: Column) -> int:
        return find_column(option, wanted, self.names)

    def column(self, place: int) -> pa.Array | pa.ChunkedArray:
        values = self.columns[place]
        return values if is_arrow(values) else _from_pandas(np.asarray(values))

    def to_carry(self, carry: Columns) -> pa.Table | None:
        places = [self.place("carry", name) for name in several(carry)]
        columns = {str(self.names[place]): self.column(place) for place in places}
        if taken := {"row_id", "items"} & set(columns):
            raise InputError(f"`carry` cannot keep a column named {taken.pop()}; rename it")
        return pa.table(columns) if columns else self.carried

    def without(
        self, id_column: Column | None, ignore: Columns = None, carry: Columns = None
    ) -> Frame:
        """The frame less some columns, with the id column as its row ids."""
        dropped = {self.place("ignore", name) for name in several(ignore)}
        dropped |= {self.place("carry", name) for name in several(carry)}
        ids = self.row_ids
        if id_column is not None and id_column is not False:
            dropped.add(place := self.place("id_column", id_column))
            ids = plain_array(self.column(place))
        kept = [place for place in range(len(self.names)) if place not in dropped]
        names, columns = [self.names[p] for p in kept], [self.columns[p] for p in kept]
        return Frame(names, columns, self.n_rows, ids, self.to_carry(carry))


def is_from(value: object, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def is_arrow(values: object) -> bool:
    return isinstance(values, pa.Array | pa.ChunkedArray)


def is_frame(data: object) -> bool:
    is_table = isinstance(data, Frame | pa.Table | pa.RecordBatch)
    return is_table or type(data).__name__ == "LazyFrame" or hasattr(type(data), "columns")


def as_frame(data: Any) -> Frame:
    if isinstance(data, Frame):
        return data
    if is_from(data, "pyspark"):
        raise InputError("this is a Spark frame; pass it to the miners in frayed.spark")
    if is_from(data, "pandas") and is_frame(data):
        columns = [series.array for _, series in data.items()]
        columns = [c if hasattr(c, "sp_index") else _from_pandas(c) for c in columns]
        return Frame(list(data.columns), columns, len(data), index_of(data))
    if isinstance(data, Mapping):
        columns = [as_column(values) for values in data.values()]
        if len(lengths := set(map(len, columns))) != 1:
            raise InputError("give at least one column, and all of the same length")
        return Frame(list(data), columns, lengths.pop())
    if is_from(data, "polars") and is_frame(data):
        data = data.lazy().collect().to_arrow()
    if not hasattr(data, "__arrow_c_stream__") or is_arrow(data):
        raise InputError(
            f"expected a pandas, Polars or Arrow frame, or a dict of columns, "
            f"and got {type(data).__name__}"
        )
    table = pa.table(data)
    return Frame(table.column_names, table.columns, len(table))


def as_column(values: Any) -> pa.Array | pa.ChunkedArray:
    if is_arrow(values):
        return values
    if is_from(values, "polars"):
        return values.to_arrow()
    if is_from(values, "pandas") or isinstance(values, np.ndarray):
        return _from_pandas(values)
    return _from_objects(list(values))


def _from_pandas(values: Any) -> pa.Array:
    if values.dtype.kind == "O" and str(values.dtype) == "object":
        return _from_objects(list(values))
    if str(values.dtype) == "category":
        coded = getattr(values, "array", values)
        return _from_pandas(coded.categories).take(pa.array(coded.codes, mask=coded.codes < 0))
    if str(values.dtype).startswith(
        ("interval", "period", "timedelta")
    ):  # Arrow cannot spell these
        return labels.from_python([None if v != v else str(v) for v in values])
    return pa.array(values, from_pandas=True)


def _from_objects(values: list[Any]) -> pa.Array:
    collections = (list, tuple, set, frozenset, np.ndarray)
    kinds = set(map(type, values))
    if bool in kinds and kinds & {int, float} and kinds <= {bool, int, float}:
        return pa.array(np.array(values, float), from_pandas=True)  # flags, spelled in two ways
    if not any(issubclass(kind, collections) for kind in kinds):
        return labels.from_python(values)
    lengths, flat = labels.flatten(values)
    return pa.LargeListArray.from_arrays(offsets_of(lengths), flat)


def index_of(data: Any) -> pa.Array:
    """A pandas index as row ids."""
    index = data.index
    levels = [plain_array(_from_pandas(index.get_level_values(n))) for n in range(index.nlevels)]
    names = [str(n if name is None else name) for n, name in enumerate(index.names)]
    return levels[0] if len(levels) == 1 else pa.StructArray.from_arrays(levels, names)
