"""The counts that describe each pattern's own rows."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.rows import Rows


class PatternCounts(NamedTuple):
    """Sums over rows, so the counts of parts of the data add up to those of all of it."""

    counts: Ints  # the rows assigned to each pattern
    exact_counts: Ints  # all the rows that hold it whole
    item_counts: Ints  # per entry of the patterns, the assigned rows that hold the item

    def presence(self, patterns: Rows) -> Floats:
        return self.item_counts / np.maximum(1, self.counts)[patterns.row_of_entry]

    def miss_rates(self, patterns: Rows) -> Floats:
        cells = self.counts * patterns.lengths
        return (cells - patterns.sums(self.item_counts)) / np.maximum(1, cells)
