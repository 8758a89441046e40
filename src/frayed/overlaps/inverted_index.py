"""Counts overlaps through the rows that hold each item, so that other rows cost nothing."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Ints
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.rows import Rows, offsets_of
from frayed.core.weighted_rows import WeightedRows


class InvertedIndex(NamedTuple):
    """It has work arrays, so each thread needs its own: see `for_thread`."""

    columns: Rows  # the rows that hold each item
    lengths: Ints  # of the rows
    shared: Codes  # per row, and zero between tallies
    touched: Codes  # a tally writes one place past the rows that it lists

    @staticmethod
    def of(rows: Rows, n_items: int) -> InvertedIndex:
        return _with_work_arrays(rows.transposed(n_items), rows.lengths)

    @staticmethod
    def of_merged(data: WeightedRows) -> InvertedIndex:
        return _with_work_arrays(data.columns, data.rows.lengths)

    @property
    def n_rows(self) -> int:
        return len(self.lengths)

    def for_thread(self) -> InvertedIndex:
        return _with_work_arrays(self.columns, self.lengths)

    def overlaps(self, pattern: Codes) -> Codes:
        """How many of the pattern's items each row holds."""
        own = self.for_thread()
        _tally(own, pattern)
        return own.shared

    def sparse_overlaps(self, patterns: Rows) -> tuple[Codes, Codes, Ints]:
        """Patterns by rows, as the values, columns (in no order) and offsets of a CSR matrix."""
        counts, nothing = np.empty(patterns.n_rows, np.int64), np.empty(0, np.uint32)
        _list_overlaps(self, patterns, counts, nothing, nothing)
        rows, overlaps = (np.empty(counts.sum(), np.uint32) for _ in range(2))
        _list_overlaps(self, patterns, counts, rows, overlaps)
        return overlaps, rows, offsets_of(counts)


def _with_work_arrays(columns: Rows, lengths: Ints) -> InvertedIndex:
    shared, touched = np.zeros(len(lengths), np.uint32), np.empty(len(lengths) + 1, np.uint32)
    return InvertedIndex(columns, lengths, shared, touched)


@helper
def tally_shared(index: InvertedIndex, pattern: Codes) -> int:
    """Counts each row's items of the pattern in `shared`, and lists in `touched` the rows with any.

    Returns their number. The caller clears `shared` for them.
    """
    columns, _, shared, touched = index
    n_touched = unsigned(0)
    for item in pattern:
        rows = columns.items[columns.offsets[item] : columns.offsets[item + 1]]
        for at in range(len(rows)):
            row = rows[at]
            touched[n_touched] = row
            n_touched += unsigned(shared[row] == 0)
            shared[row] += 1
    return signed(n_touched)


@kernel
def _tally(index: InvertedIndex, pattern: Codes) -> None:
    tally_shared(index, pattern)


@kernel
def _list_overlaps(
    index: InvertedIndex, patterns: Rows, counts: Ints, rows: Codes, overlaps: Codes
) -> None:
    """Counts the rows that share anything with each pattern and, given room, lists them."""
    end = unsigned(0)
    for place in range(len(counts)):
        pattern = patterns.items[patterns.offsets[place] : patterns.offsets[place + 1]]
        counts[place] = tally_shared(index, pattern)
        for at in range(counts[place]):
            row = index.touched[at]
            if len(rows):
                rows[end], overlaps[end] = row, index.shared[row]
                end += unsigned(1)
            index.shared[row] = 0
