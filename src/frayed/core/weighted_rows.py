"""Rows with equal ones merged, and the index from items to rows."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from frayed.core import row_table
from frayed.core.arrays import Integers, Ints
from frayed.core.labels import distinct_values
from frayed.core.parallel import Job
from frayed.core.rows import Rows

UNCUT = np.zeros(0, np.uint32)  # in place of the ends at which kernels cut rows
_ENTRIES_PER_TASK = 1 << 19


def count_items(job: Job, rows: Rows, n_items: int) -> Ints:
    def count(start: int, end: int) -> Ints:
        counts = np.zeros(n_items, np.int64)
        row_table.count_items(rows.items[start:end], counts)
        return counts

    grain = max(_ENTRIES_PER_TASK, len(rows.items) // job.threads + 1)
    return np.sum(job.ranges(count, len(rows.items), grain), axis=0)


class WeightedRows:
    """The distinct non-empty rows of a table, each with the number of its copies.

    With `items`, only those are kept, and each is numbered by its place in that list.
    """

    def __init__(
        self,
        rows: Rows,
        n_items: int,
        *,
        items: Integers | None = None,
        chosen: Integers | None = None,
        weights: Integers | None = None,
    ) -> None:
        items = np.arange(n_items) if items is None else items
        chosen = np.arange(rows.n_rows, dtype=np.uint32) if chosen is None else chosen
        weights = np.ones(rows.n_rows, np.uint32) if weights is None else weights
        self.n_items = len(items)
        renamed = np.full(n_items, row_table.DROPPED, np.uint32)
        renamed[items] = np.arange(len(items))
        size = row_table.table_size(len(chosen), len(items), len(rows.items))
        self.table = np.empty(size, np.uint32)
        selection = row_table.Selection(
            rows.offsets.astype(np.uint32),
            rows.items,
            weights.astype(np.uint32, copy=False),
            chosen.astype(np.uint32, copy=False),
            UNCUT,
        )
        row_table.project_rows(selection, renamed, len(items), self.table)
        self.n_rows = int(self.table[row_table.N_ROWS])
        starts, merged_weights, self._item_starts, self._entries = row_table.sections(self.table)
        self.starts = starts[: self.n_rows + 1]
        self.weights = merged_weights[: self.n_rows]
        self.rows = Rows(self.starts.astype(np.int64), self._entries[: self.starts[-1]])

    @cached_property
    def total(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def longest(self) -> int:
        return int(self.rows.lengths.max(initial=0))

    @cached_property
    def columns(self) -> Rows:
        """The rows that hold each item."""
        row_table.index_rows(self.table)
        starts = self._item_starts[: self.n_items + 1].astype(np.int64)
        return Rows(starts - starts[0], self._entries[starts[0] : starts[-1]])

    def subset(self, chosen: Integers) -> WeightedRows:
        return WeightedRows(self.rows, self.n_items, chosen=chosen, weights=self.weights)


def merge_under(job: Job, rows: Rows, n_items: int, items: Integers) -> WeightedRows:
    """Under few items a row is one word, and equal words are much quicker to find."""
    if len(items) > 63 or len(rows.items) < _ENTRIES_PER_TASK:
        return WeightedRows(rows, n_items, items=items)
    bit_of, words = np.zeros(n_items, np.int64), np.empty(rows.n_rows, np.int64)
    bit_of[items] = 1 << np.arange(len(items))

    def pack(start: int, end: int) -> None:
        row_table.pack_rows(rows.offsets[start:], rows.items, bit_of, words[start:end])

    job.ranges(pack, rows.n_rows, -(-rows.n_rows // job.threads))
    places, kinds = distinct_values(pa.array(words))
    chosen, weights = np.empty(len(kinds), np.uint32), np.empty(rows.n_rows, np.uint32)
    chosen[places] = np.arange(rows.n_rows, dtype=np.uint32)
    weights[chosen] = np.bincount(places)
    return WeightedRows(rows, n_items, items=items, chosen=chosen, weights=weights)


def distinct(rows: Rows, n_items: int) -> Rows:
    """The first of each set of equal rows, without the empty one."""
    return WeightedRows(rows, n_items).rows
