"""The data that every miner takes."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, Protocol, Self

import numpy as np
import pyarrow as pa
lazy from scipy.sparse import csr_matrix

from frayed.core.arrays import Floats, Ints
from frayed.core.errors import InputError, counted, require_extra
from frayed.core.labels import decode, is_text, plain_array, recode
from frayed.core.options import FilePath, several
from frayed.core.rows import Rows
from frayed.layouts import baskets as basket_layout
from frayed.layouts import long, onehot, table
from frayed.layouts.bins import Attributes, Bins, rebinned
from frayed.layouts.carried import typed
from frayed.layouts.coded import Coded
from frayed.layouts.column_names import Column, Columns
from frayed.layouts.frame import as_column, as_frame, is_frame, is_from
from frayed.layouts.infer import find_id
from frayed.layouts.mapping import ItemMap, mapped
from frayed.layouts.memory import from_memory
from frayed.tables.itemset_table import ItemsetTable
from frayed.tables.python_lists import as_objects, collector_paused
from frayed.tables.table import Table
lazy from frayed.readers.item_map import read_item_map


class Mined(Protocol):
    """Anything that was made from data, and may meet other data."""

    @property
    def labels(self) -> pa.Array: ...

    @property
    def bins(self) -> Mapping[str, Bins]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Transactions(ItemsetTable):
    """Rows of items. Make them with `frayed.read` or a `from_` method.

    >>> tx = Transactions.from_baskets([["milk", "bread"], ["milk"], []])
    >>> len(tx), tx.n_items
    (3, 2)
    >>> list(tx)
    [['bread', 'milk'], ['milk'], []]
    """

    _rows: Rows
    labels: pa.Array  # sorted
    _row_ids: pa.Array | None = None
    _how: str = ""  # the data were read, and what was left out
    attributes: Attributes | None = None  # of a table
    carried: pa.Table | None = None  # the columns that `carry` named, with a line per row
    values: Floats | None = None  # one per entry of `coded()`, if `value` was given
    _path: str = ""
    _layout: str = ""  # of the files that were read
    _row_keys: tuple[str, ...] = ()  # the columns that made a row of long data

    @staticmethod
    def from_baskets(
        baskets: Any,
        *,
        item: Column | None = None,
        id_column: Column | None = None,
        carry: Columns = None,
        row_ids: Iterable[Any] | None = None,
    ) -> Transactions:
        """From lists of items, a dict of them, a list column, or a frame of padded rows.

        Repeats count once; None, NaN and "" are skipped. `item` names a frame's list column.
        """
        return _made(basket_layout.from_any(baskets, item, id_column, carry))._with_ids(row_ids)

    @staticmethod
    def from_long(
        frame: Any,
        *,
        transaction: Columns,
        item: Column,
        quantity: Column | None = None,
        carry: Columns = None,
        value: Columns = None,
    ) -> Transactions:
        """From a line per order and item. Lines with a `quantity` of 0 or less are left out.

        `carry` names columns to keep with each row. `value` names the column of what a line is
        worth, or several to multiply.

        >>> lines = {"order": [7, 7, 8], "product": ["tea", "jam", "tea"]}
        >>> list(Transactions.from_long(lines, transaction="order", item="product"))
        [['jam', 'tea'], ['tea']]
        """
        if is_from(frame, "pandas") and is_frame(frame):
            levels = [n for n in frame.index.names if n is not None and n not in frame.columns]
            frame = frame.reset_index(levels) if levels else frame
        return _made(
            long.from_long(as_frame(frame), transaction, item, quantity, carry=carry, value=value)
        )

    @staticmethod
    def from_onehot(
        data: Any,
        *,
        id_column: Column | None = None,
        ignore: Columns = None,
        carry: Columns = None,
        labels: Sequence[Any] | None = None,
        row_ids: Iterable[Any] | None = None,
    ) -> Transactions:
        """From a frame or matrix, dense or sparse, whose cells above zero are the items.

        `labels` names a matrix's columns.

        >>> list(Transactions.from_onehot({"tea": [2, 0], "jam": [True, True]}))
        [['jam', 'tea'], ['jam']]
        """
        has_names = is_frame(data) or isinstance(data, Mapping)
        if (labels is not None) if has_names else (id_column, ignore, carry) != (None,) * 3:
            raise InputError(
                "`labels` is for a matrix, and `id_column`, `ignore` and `carry` for a frame"
            )
        if has_names:
            frame = as_frame(data)
            if id_column is None:
                id_column = find_id(frame.without(None, ignore, carry))
            coded = onehot.from_columns(frame.without(id_column, ignore, carry))
        else:
            coded = onehot.from_matrix(data, labels)
        return _made(coded)._with_ids(row_ids)

    @staticmethod
    def from_table(
        frame: Any,
        *,
        id_column: Column | None = None,
        ignore: Columns = None,
        carry: Columns = None,
        bins: int = table.BINS,
        missing: str | Sequence[str] = "?",
    ) -> Transactions:
        """From a table, whose cells become `column=value`. Numbers go into `bins` equal groups.

        >>> people = {"age": [20, 30, 40, 50], "job": ["cook", None, "cook", "vet"]}
        >>> list(Transactions.from_table(people, bins=2))[:3]
        [['age=20..30', 'job=cook'], ['age=20..30'], ['age=40..50', 'job=cook']]
        """
        columns = as_frame(frame).without(id_column, ignore, carry)
        return _made(table.from_table(columns, bins, several(missing), find_ids=id_column is None))

    def _with_ids(self, row_ids: Iterable[Any] | None) -> Self:
        if row_ids is None:
            return self
        ids = plain_array(as_column(row_ids))
        if len(ids) != len(self):
            raise InputError(f"`row_ids` has {len(ids):,} values for {len(self):,} rows")
        return replace(self, _row_ids=ids)

    def __len__(self) -> int:
        return self._rows.n_rows

    @property
    def n_items(self) -> int:
        return len(self.labels)

    @property
    def n_entries(self) -> int:
        return len(self._rows.items)

    @property
    def row_ids(self) -> pa.Array:
        """The user's own ids, or else the rows' positions."""
        return pa.array(np.arange(len(self))) if self._row_ids is None else self._row_ids

    @property
    def lengths(self) -> Ints:
        return self._rows.lengths

    @property
    def item_counts(self) -> Ints:
        """The number of rows that hold each label."""
        return np.bincount(self._rows.items, minlength=self.n_items)

    def coded(self, labels: pa.Array | None = None) -> Rows:
        """The rows as the engine takes them; under other labels, without the unknown items."""
        return self._rows if labels is None else self._rows.rename(recode(self.labels, labels))

    @property
    def source(self) -> str:
        """Where the data came from, how they were read, and what was left out."""
        return f"{self._path} as {self._how}" if self._path else self._how

    def without_folder(self) -> Self:
        """The same data with only their file's name in `source`, to show to other people."""
        return replace(self, _path=PurePath(self._path).name)

    @property
    def bins(self) -> Mapping[str, Bins]:
        """For each numeric column of a table, its bins' labels and cut points."""
        return {} if self.attributes is None else self.attributes.bins

    def aligned(self, mined: Mined) -> Self:
        """Ready to meet what was mined from other data: numbers go into those data's bins."""
        tx, known = self, mined.labels
        if self.attributes is not None and mined.bins and mined.bins != self.bins:
            rows, labels, attributes = rebinned(
                self._rows, self.labels, self.attributes, mined.bins
            )
            tx = replace(self, _rows=rows, labels=labels, attributes=attributes._replace(bins={}))
        is_telling = tx.n_items >= (10 if is_text(known.type) == is_text(tx.labels.type) else 1)
        if is_telling and len(known) and np.all(recode(known, tx.labels) < 0):
            warnings.warn(
                f"no item of these rows (such as {tx.labels[0].as_py()!r}) is in the mined data "
                f"(such as {known[0].as_py()!r}); are both read the same way?",
                stacklevel=3,
            )
        return tx

    def with_rows(self, rows: Rows) -> Self:
        """Other rows under the same labels and row ids."""
        return type(self)(rows, self.labels, self._row_ids, carried=self.carried)

    def map_items(self, mapping: ItemMap | FilePath) -> Transactions:
        """The rows under new labels, from a dict, a function or a file of two columns.

        An item with no entry stays as it is, and None drops one. Values add up as items merge.

        >>> tx = Transactions.from_baskets([["tea", "cola", "jam"], ["bag"]])
        >>> list(tx.map_items({"tea": "drink", "cola": "drink", "bag": None}))
        [['drink', 'jam'], []]
        """
        if isinstance(mapping, str | os.PathLike):
            mapping = read_item_map(mapping)
        new = mapped(Coded(self._rows, self.labels, values=self.values), mapping)
        return replace(self, _rows=new.rows, labels=new.labels, values=new.values, attributes=None)

    def to_sparse(self) -> Any:
        """A SciPy CSR matrix of booleans, with a column per label."""
        require_extra("scipy.sparse", "to_sparse", "sparse")
        offsets, items = self._rows
        arrays = np.ones(len(items), bool), items.astype(np.int32), offsets.astype(np.int32)
        return csr_matrix(arrays, shape=(len(self), self.n_items))

    def to_arrow(self) -> pa.Table:
        columns = {"row_id": self.row_ids, "items": decode(self._rows, self.labels)}
        if self.carried is not None:
            columns |= zip(self.carried.column_names, self.carried.columns, strict=True)
        return pa.table(columns)

    def __iter__(self) -> Iterator[list[Any]]:
        for part in self.parts(1 << 16):
            table, labels = part._with_codes()
            with collector_paused():
                lists = as_objects(table["items"], labels.get("items"))
            yield from lists.tolist()

    def _select(self, chosen: Ints | slice) -> Self:
        if self._row_ids is None:
            is_slice = isinstance(chosen, slice)
            ids = pa.array(np.arange(chosen.start, chosen.stop) if is_slice else chosen)  # type: ignore[union-attr]
        else:
            ids = self._row_ids[chosen] if isinstance(chosen, slice) else self._row_ids.take(chosen)
        attributes = self.attributes and self.attributes.take(chosen)
        carried, values = self.carried, self.values
        if carried is not None:
            carried = carried[chosen] if isinstance(chosen, slice) else carried.take(chosen)
        if values is not None and isinstance(chosen, slice):
            values = values[self._rows.offsets[chosen.start] : self._rows.offsets[chosen.stop]]
        elif values is not None and not isinstance(chosen, slice):
            values = values[self._rows.entries_of(chosen)]
        rows = self._rows.take(chosen)
        return replace(
            self, _rows=rows, _row_ids=ids, attributes=attributes, carried=carried, values=values
        )

    def _itemsets(self) -> list[Rows]:
        return [self._rows]

    @property
    def title(self) -> str:
        size = f"{counted(len(self), 'row')}, {counted(self.n_items, 'item')}"
        return f"{self.source}: {size}" if self.source else size


def _made(coded: Coded) -> Transactions:
    return Transactions(*coded._replace(carried=typed(coded.carried)))


Data = Transactions | Iterable[Iterable[Any]]


def as_transactions(data: Data) -> Transactions:
    if isinstance(data, Table) and not isinstance(data, Transactions):
        raise InputError(
            f"expected data, and got a result ({data.title}); check the arguments' order"
        )
    return data if isinstance(data, Transactions) else Transactions(*from_memory(data))


def non_empty(data: Data) -> Transactions:
    tx = as_transactions(data)
    if len(tx) == 0:
        raise InputError("the data have no rows; give at least one basket")
    return tx
