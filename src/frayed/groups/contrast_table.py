"""What `frayed.contrast` returns."""

from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from frayed.core.arrays import Array, Ints
from frayed.core.labels import decode
from frayed.core.rows import Rows
from frayed.tables.result import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Contrast(Result):
    """A line for each pattern and each group in which it is commoner than in the other rows.

    `count` and `support` are of the group's rows, `rest_support` is of all others, and `ratio` is
    the first share over the second.
    """

    _rows: Rows  # with each pattern's items in the order to show them
    groups: pa.Array  # of each line

    _noun = "difference"
    _derived = ("length",)

    def column(self, name: str, default: float | None = None) -> Array:
        return self._rows.lengths if name == "length" else super().column(name, default)

    def to_arrow(self) -> pa.Table:
        items = decode(self._rows, self.labels)
        return pa.table({"items": items, "group": self.groups, **self._columns})

    def _itemsets(self) -> list[Rows]:
        return [self._rows]

    def _select(self, chosen: Ints | slice) -> Self:
        groups = self.groups[chosen] if isinstance(chosen, slice) else self.groups.take(chosen)
        columns = {name: values[chosen] for name, values in self._columns.items()}
        return replace(self, _rows=self._rows.take(chosen), groups=groups, _columns=columns)
