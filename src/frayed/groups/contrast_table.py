"""What `frayed.contrast` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array, Floats, Ints
from frayed.core.labels import decode
from frayed.core.rows import Rows
from frayed.tables import display
from frayed.tables.result import Result

ITEM_SHARES = ("presence", "item_support", "item_rest_support")
_ITEMS_WITH_SHARES = 3  # in a terminal


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Contrast(Result):
    """A line for each pattern and each group in which it is commoner than in the other rows.

    `count` and `support` are of the group's rows, `rest_support` is of all others, and `ratio` is
    the first share over the second.

    The items that most set the group apart come first. Three lists give each item's share of the
    line's rows (`presence`), of the group (`item_support`) and of the rest (`item_rest_support`).
    """

    _rows: Rows  # with each pattern's items in the order to show them
    groups: pa.Array  # of each line
    # Per entry of `_rows`. A saved file may lack them.
    _shares: Mapping[str, Floats] = field(default_factory=dict)

    _noun = "difference"
    _derived = ("length",)
    _hidden = ITEM_SHARES

    @property
    def call(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        notes = ""
        if self.made_from:
            notes, options = f"# patterns: {self.made_from}\n", f", patterns=patterns{options}"
        if "by" not in self.options:
            notes, options = f"{notes}# groups: a label for each row\n", f", by=groups{options}"
        return f"{notes}frayed.contrast(data{options})"

    def __getitem__(self, index: Any) -> Any:
        is_list = isinstance(index, str) and index in self._shares
        return self.to_polars()[index] if is_list else super().__getitem__(index)

    def column(self, name: str, default: float | None = None) -> Array:
        return self._rows.lengths if name == "length" else super().column(name, default)

    def to_arrow(self) -> pa.Table:
        items = decode(self._rows, self.labels)
        shares = {
            name: pa.LargeListArray.from_arrays(self._rows.offsets, own)
            for name, own in self._shares.items()
        }
        return pa.table({"items": items, "group": self.groups, **self._columns, **shares})

    def preview(self, n: int = display.SHOWN_ROWS) -> pa.Table:
        table = super().preview(n)
        if not self._shares or not len(table):
            return table
        cells = [list(map(str, line.items)) for line in self.head(n)]
        for names, line in zip(cells, self.head(n), strict=True):
            for at in range(min(len(names), _ITEMS_WITH_SHARES)):
                names[at] += f" ({line.item_support[at]:.0%} v {line.item_rest_support[at]:.0%})"
        return table.set_column(0, "items (group v rest)", pa.array(cells))

    def _itemsets(self) -> list[Rows]:
        return [self._rows]

    def _select(self, chosen: Ints | slice) -> Self:
        groups = self.groups[chosen] if isinstance(chosen, slice) else self.groups.take(chosen)
        columns = {name: values[chosen] for name, values in self._columns.items()}
        entries = self._rows.entries_of(np.arange(len(self))[chosen])
        shares = {name: own[entries] for name, own in self._shares.items()}
        rows = self._rows.take(chosen)
        return replace(self, _rows=rows, groups=groups, _columns=columns, _shares=shares)
