"""Counts the rows that pairs of items share, a block of first items at a time.

The counts are sums over rows, so parts of the data can be counted apart and then added.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Ints, pair_keys, split_keys, sums_by
from frayed.core.rows import Rows, offsets_of, spread, starts_of_runs
from frayed.overlaps.inverted_index import InvertedIndex

BLOCK_PAIRS = 1 << 19


class PairCounts(NamedTuple):
    """Each pair comes once, with its lower code first."""

    firsts: Ints
    seconds: Ints
    counts: Ints

    def take(self, chosen: Ints) -> PairCounts:
        return PairCounts(*(column[chosen] for column in self))

    @staticmethod
    def stack(parts: Sequence[PairCounts]) -> PairCounts:
        return PairCounts(*map(np.concatenate, zip(*parts, strict=True)))

    @staticmethod
    def total(parts: Sequence[PairCounts]) -> PairCounts:
        firsts, seconds, counts = PairCounts.stack(parts)
        keys, places = np.unique(pair_keys(firsts, seconds), return_inverse=True)
        return PairCounts(*split_keys(keys), sums_by(places, counts).astype(np.int64))

    def with_zeros(self, block: range, ends: Ints) -> PairCounts:
        """Also the pairs that never meet, of each first item with the items before its end."""
        items = np.arange(block.start, block.stop)
        widths = np.maximum(ends[items] - items - 1, 0)
        offsets = offsets_of(widths)
        firsts, seconds, _ = self.take(np.flatnonzero(self.seconds < ends[self.firsts]))
        is_zero = np.ones(offsets[-1], bool)
        is_zero[offsets[firsts - block.start] + seconds - firsts - 1] = False
        every = PairCounts(np.repeat(items, widths), spread(items + 1, widths), 0 * is_zero)
        return PairCounts.stack([self, every.take(np.flatnonzero(is_zero))])


def blocks_of(most_partners: Ints) -> list[range]:
    """Runs of first items with about `BLOCK_PAIRS` pairs each, at most."""
    starts = np.flatnonzero(starts_of_runs(offsets_of(most_partners)[:-1] // BLOCK_PAIRS))
    return [range(*ends) for ends in pairwise([*starts.tolist(), len(most_partners)])]


class PairCounter:
    """With rows and items swapped, a pair's count is the overlap of its items' lists of rows."""

    def __init__(self, rows: Rows, n_items: int) -> None:
        self._columns = rows.transposed(n_items)
        self._index = InvertedIndex.of(self._columns, rows.n_rows)

    def count(self, block: range) -> PairCounts:
        """The pairs that meet, and whose first item is in the block."""
        own = self._columns.between(block.start, block.stop)
        counts, seconds, offsets = self._index.for_thread().sparse_overlaps(own)
        firsts = np.repeat(np.arange(block.start, block.stop), np.diff(offsets))
        later = np.flatnonzero(seconds > firsts)
        return PairCounts(firsts[later], *(x[later].astype(np.int64) for x in (seconds, counts)))
