"""What every miner returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
lazy import pandas as pd
lazy import polars as pl

from frayed.core.arrays import Array, Floats, Ints
from frayed.core.errors import InputError
from frayed.core.labels import decode, joint_labels
from frayed.core.parallel import thread_limit
from frayed.core.rows import Rows
from frayed.tables.display import to_polars
from frayed.tables.matcher import Matcher
from frayed.tables.result import Result
from frayed.tables.transactions import Transactions


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Patterns(Result):
    """Itemsets with their counts: `items`, `count`, `support`, and the miner's own columns.

    >>> import frayed
    >>> patterns = frayed.frequent([["a", "b"], ["a"]], min_count=1)
    >>> patterns[0]
    Row(items=['a'], count=2, support=1.0)
    >>> patterns.to_polars()["count"].to_list()
    [2, 1, 1]
    """

    _rows: Rows
    _presence: Floats | None = None  # per entry of `_rows`
    _by_presence: bool = False  # whether items are shown most present first, or sorted
    matcher: Matcher | None = None  # without one, a row matches if it lacks `max_missing` at most

    _noun = "pattern"
    _derived = ("support", "length")
    _hidden = ("presence", "max_missing", "min_present", "priority")

    @staticmethod
    def from_itemsets(itemsets: Iterable[Iterable[Any]]) -> Patterns:
        """Patterns of your own, to match, validate or compare. They have no counts."""
        listed = Transactions.from_baskets(itemsets)
        if np.any(listed.lengths == 0):
            raise InputError("every itemset needs at least one item")
        columns = {"count": np.zeros(len(listed), np.int64)}
        return Patterns(
            _rows=listed.coded(), _columns=columns, labels=listed.labels, n_rows=0, miner="a list"
        )

    @property
    def lengths(self) -> Ints:
        return self._rows.lengths

    def coded(self) -> Rows:
        """The itemsets as the engine takes them: places in `labels`."""
        return self._rows

    def recoded_for(self, tx: Transactions) -> tuple[Rows, pa.Array]:
        """The itemsets in the codes of `tx`, and its labels followed by those that it lacks."""
        codes, labels = joint_labels(self.labels, tx.labels)
        return self._rows.rename(codes), labels

    @property
    def presence(self) -> Floats | None:
        """For each item of each pattern, in a row, the share of its rows that hold it, if known."""
        return None if self._presence is None else self._presence[self._shown_order()].copy()

    def shown(self) -> Rows:
        """As `coded`, but with each pattern's items in the order of `items` and `presence`."""
        return Rows(self._rows.offsets, self._rows.items[self._shown_order()])

    def _shown_order(self) -> Ints | slice:
        if not self._by_presence or self._presence is None:
            return slice(None)
        return np.lexsort((-self._presence, self._rows.row_of_entry))

    def all_items(self) -> pl.DataFrame:
        """A line per pattern of a summary and item, the faint ones too: `chance`, `is_defining`.

        `chance` is how often the pattern brings the item into a row in which it is active.
        """
        return to_polars(self.all_items_table())

    def all_items_table(self) -> pa.Table:
        if self.matcher is None or (known := self.matcher.all_items()) is None:
            raise InputError("only the patterns that summarize finds have faint items; see `items`")
        priorities = self._columns["priority"]
        rows, chances = known[0].take(priorities), known[1][known[0].entries_of(priorities)]
        is_defining = self._rows.holds(rows)
        order = np.lexsort((-chances, ~is_defining, rows.row_of_entry))
        columns = {"pattern": rows.row_of_entry, "item": self.labels.take(rows.items)}
        return pa.table(columns | {"chance": chances, "is_defining": is_defining}).take(order)

    def column(self, name: str, default: float | None = None) -> Array:
        if name == "support":
            return self._columns["count"] / max(1, self.n_rows)
        return self.lengths if name == "length" else super().column(name, default)

    def to_arrow(self) -> pa.Table:
        with thread_limit(self._threads):
            items = decode(self.shown(), self.labels)
        columns = {
            "items": items,
            "count": self._columns["count"],
            "support": self.column("support"),
            **self._columns,
        }
        if self._presence is not None:
            columns["presence"] = pa.LargeListArray.from_arrays(self._rows.offsets, self.presence)
        return pa.table(columns)

    def to_mlxtend(self) -> pd.DataFrame:
        """mlxtend's frame of `support` and `itemsets`. Supports are exact, as its rules assume.

        Its `association_rules` also needs every subset, as `frequent` gives them by default.
        """
        counts = self._columns.get("exact_count", self._columns["count"])
        frame = self.to_pandas()
        frame = frame.assign(support=counts / max(1, self.n_rows))
        return frame.assign(itemsets=frame["items"].map(frozenset))[["support", "itemsets"]]

    def _itemsets(self) -> list[Rows]:
        return [self._rows]

    def _select(self, chosen: Ints | slice) -> Self:
        presence = self._presence
        if presence is not None:
            presence = presence[self._rows.entries_of(np.arange(len(self))[chosen])]
        columns = {name: values[chosen] for name, values in self._columns.items()}
        return replace(self, _rows=self._rows.take(chosen), _columns=columns, _presence=presence)


def check_patterns(value: object) -> Patterns:
    if not isinstance(value, Patterns):
        raise InputError(
            f"expected Patterns, and got {type(value).__name__}; "
            "pass a miner's result, or Patterns.from_itemsets([...])"
        )
    return value
