"""The data that every miner takes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from frayed.convert import baskets as basket_layout
from frayed.errors import InputError
from frayed.labels import from_python, recode, spell
from frayed.rows import Array, Rows
from frayed.tables.base import Table
from frayed.tables.display import counted


@dataclass(frozen=True, eq=False, repr=False)
class Transactions(Table):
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
    source: str = ""  # how a file was read

    @staticmethod
    def from_baskets(baskets: Any, *, row_ids: Iterable[Any] | None = None) -> "Transactions":
        """From lists of items. Repeats count once; None, NaN and "" are skipped."""
        tx = Transactions(*basket_layout.from_iterable(baskets))
        if row_ids is None:
            return tx
        ids = from_python(list(row_ids))
        if len(ids) != len(tx):
            raise InputError(f"`row_ids` has {len(ids):,} values for {len(tx):,} baskets")
        return replace(tx, _row_ids=ids)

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
    def lengths(self) -> Array:
        return self._rows.lengths

    @property
    def item_counts(self) -> Array:
        """The number of rows that hold each label."""
        return np.bincount(self._rows.items, minlength=self.n_items)

    def coded(self, labels: pa.Array | None = None) -> Rows:
        """The rows as the engine takes them; under other labels, without the unknown items."""
        return self._rows if labels is None else self._rows.rename(recode(self.labels, labels))

    def with_rows(self, rows: Rows) -> Self:
        """Other rows under the same labels and row ids."""
        return replace(self, _rows=rows, source="")

    def to_arrow(self) -> pa.Table:
        return pa.table({"row_id": self.row_ids, "items": spell(self._rows, self.labels)})

    def __iter__(self) -> Iterator[list[Any]]:
        for part in self.parts(1 << 14):
            yield from spell(part._rows, self.labels).to_pylist()

    def _select(self, chosen: Array | slice) -> Self:
        if self._row_ids is None:
            is_slice = isinstance(chosen, slice)
            ids = pa.array(np.arange(chosen.start, chosen.stop) if is_slice else chosen)  # type: ignore[union-attr]
        else:
            ids = self._row_ids[chosen] if isinstance(chosen, slice) else self._row_ids.take(chosen)
        return replace(self, _rows=self._rows.take(chosen), _row_ids=ids)

    @property
    def title(self) -> str:
        return f"{counted(len(self), 'row')}, {counted(self.n_items, 'item')}"


Data = Transactions | Iterable[Iterable[Any]]


def as_transactions(data: Data) -> Transactions:
    return data if isinstance(data, Transactions) else Transactions.from_baskets(data)
