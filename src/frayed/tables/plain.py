"""Any Arrow table, with a title."""

from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from frayed.core.arrays import Ints
from frayed.tables.table import Table


@dataclass(frozen=True, repr=False)
class PlainTable(Table):
    _title: str
    _table: pa.Table

    def __len__(self) -> int:
        return len(self._table)

    def _select(self, chosen: Ints | slice) -> Self:
        table = self._table[chosen] if isinstance(chosen, slice) else self._table.take(chosen)
        return replace(self, _table=table)

    def to_arrow(self) -> pa.Table:
        return self._table

    @property
    def title(self) -> str:
        return self._title
