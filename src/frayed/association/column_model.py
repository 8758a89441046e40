"""The null model for the values of a table: each column is shuffled among the rows that have it.

A row then keeps its length, and its one value in each column. Fisher's test is exact for that.
"""

from typing import NamedTuple

import numpy as np

from frayed.association.fisher import fisher_tails
from frayed.core.arrays import Floats, Integers, Ints
from frayed.core.rows import Rows, starts_of_runs

FREE = -1  # in place of a column, for an item that has no alternatives


def columns_with_alternatives(of_item: Integers, item_counts: Ints) -> Ints:
    """Each item's column, counted anew. A column with one value is a free item, as in a basket."""
    n_values = np.bincount(of_item, item_counts > 0)
    return np.where(n_values > 1, np.cumsum(n_values > 1) - 1, FREE)[of_item]


class ColumnModel(NamedTuple):
    """Its tables have a line for each column with gaps, and a last one for all the others."""

    lines: Ints  # of each item's column
    item_counts: Ints  # by line and item, in the rows that have the column
    n_rows: Ints  # by two lines, the rows that have both columns

    @staticmethod
    def fit(rows: Rows, columns: Ints) -> ColumnModel:
        column_of_entry, row_of_entry = columns[rows.items], rows.row_of_entry
        sizes = np.bincount(column_of_entry[column_of_entry != FREE])
        gappy = np.flatnonzero(sizes < rows.n_rows)
        lines = np.where(np.isin(columns, gappy), np.searchsorted(gappy, columns), len(gappy))
        item_counts = np.empty((len(gappy) + 1, len(columns)), np.int64)
        n_rows = np.empty((len(gappy) + 1,) * 2, np.int64)
        for line, column in enumerate([*gappy, None]):
            is_known = np.full(rows.n_rows, column is None)
            is_known[row_of_entry[column_of_entry == column]] = True
            known = rows.items[is_known[row_of_entry]]
            item_counts[line] = np.bincount(known, minlength=len(columns))
            n_rows[line] = np.bincount(lines, item_counts[line], len(gappy) + 1)
            n_rows[line, -1] = np.count_nonzero(is_known)
        return ColumnModel(lines, item_counts, n_rows)

    @property
    def fewest_rows(self) -> int:
        """On which any pair is tested."""
        return int(self.n_rows[self.n_rows > 0].min())

    def test(self, firsts: Ints, seconds: Ints, counts: Ints) -> tuple[Floats, Floats]:
        """Each pair's expected count, and twice its smaller tail, in the rows with both columns."""
        own, other = self.lines[firsts], self.lines[seconds]
        n_rows = self.n_rows[own, other]
        a, b = self.item_counts[other, firsts], self.item_counts[own, seconds]
        expected = a * b / np.maximum(n_rows, 1)
        # Few rows with both items are many with only the first.
        is_low = counts < expected
        counts, b = np.where(is_low, a - counts, counts), np.where(is_low, n_rows - b, b)
        tails, order = np.empty(len(counts)), np.argsort(n_rows, kind="stable")
        for run in np.split(order, np.flatnonzero(starts_of_runs(n_rows[order])))[1:]:
            own_tails = np.empty(len(run))
            fisher_tails(int(n_rows[run[0]]), counts[run], a[run], b[run], own_tails)
            tails[run] = own_tails
        return expected, np.minimum(2 * tails, 1)
