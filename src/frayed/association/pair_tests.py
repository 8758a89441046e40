"""Tests pairs of items from their counts. It never sees a row, so a cluster can supply those."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from frayed.association.column_model import FREE, ColumnModel
from frayed.association.length_model import LengthModel
from frayed.association.pair_counts import PairCounts, blocks_of
from frayed.core.arrays import Floats, Ints, Mask
from frayed.core.rows import descending


class Margins(NamedTuple):
    """What the null model keeps of the data."""

    item_counts: Ints
    rows_by_length: Ints  # counting only free items
    columns: Ints  # of each item, or `FREE`
    table: ColumnModel | None = None


class ScoredPairs(NamedTuple):
    pairs: PairCounts
    expected: Floats
    p_values: Floats

    def take(self, chosen: Ints) -> ScoredPairs:
        return ScoredPairs(self.pairs.take(chosen), self.expected[chosen], self.p_values[chosen])

    @staticmethod
    def stack(parts: Sequence[ScoredPairs]) -> ScoredPairs:
        pairs, *columns = zip(*parts, strict=True)
        return ScoredPairs(PairCounts.stack(pairs), *map(np.concatenate, columns))


@dataclass(frozen=True)
class PairTester:
    """It numbers the tested items by rank, from the commonest down."""

    margins: Margins
    model: LengthModel
    level: float  # pairs with a higher p-value are dropped
    codes: Ints  # of each rank
    groups: Ints  # in `model`, of each free item's rank
    ends: Ints  # for each rank, the first that is too rare for never meeting it to tell anything

    @staticmethod
    def of(margins: Margins, is_tested: Mask, level: float) -> PairTester:
        counts, is_free = margins.item_counts, margins.columns == FREE
        model = LengthModel.fit(counts[is_free & (counts > 0)], margins.rows_by_length)
        codes = np.flatnonzero(is_tested)
        codes = codes[descending(counts[codes])]
        counts, groups = counts[codes], model.groups_of(counts[codes])
        # A pair that is expected under half a time more likely than not never meets.
        least_mean = 0.5 if level < 1 else 0.0
        rarest = np.where(model.means >= least_mean, model.group_counts, np.inf)
        least_count = np.append(rarest.min(axis=1, initial=np.inf), np.inf)[groups]
        if margins.table is not None:
            least_count = np.minimum(least_count, least_mean * margins.table.fewest_rows / counts)
        ends = np.searchsorted(-counts, -least_count, side="right")
        return PairTester(margins, model, level, codes, groups, ends)

    @property
    def n_tests(self) -> int:
        columns = self.margins.columns[self.codes]
        n_values = np.bincount(columns[columns != FREE])
        return math.comb(len(columns), 2) - int((n_values * (n_values - 1) // 2).sum())

    @property
    def ranks(self) -> Ints:
        """Of each item, or -1 if it is not tested."""
        ranks = np.full(len(self.margins.item_counts), -1)
        ranks[self.codes] = np.arange(len(self.codes))
        return ranks

    def blocks(self) -> list[range]:
        columns, counts = self.margins.columns, self.margins.item_counts[self.codes]
        longest = len(self.margins.rows_by_length) + columns.max(initial=FREE)
        return blocks_of(np.minimum(counts * longest + self.ends, len(counts)))

    def test(self, block: range, met: PairCounts) -> ScoredPairs:
        """The block's pairs that reach the level, given those of them that meet."""
        pairs = met.with_zeros(block, self.ends)
        if (table := self.margins.table) is None:
            tested = self._test_free(pairs)
        else:
            own, other = (self.margins.columns[self.codes[ranks]] for ranks in pairs[:2])
            free = pairs.take(np.flatnonzero((own == FREE) & (other == FREE)))
            values = pairs.take(np.flatnonzero(own != other))
            tests = table.test(self.codes[values.firsts], self.codes[values.seconds], values.counts)
            tested = ScoredPairs.stack([self._test_free(free), ScoredPairs(values, *tests)])
        return tested.take(np.flatnonzero(tested.p_values <= self.level))

    def _test_free(self, pairs: PairCounts) -> ScoredPairs:
        grouped = PairCounts(self.groups[pairs.firsts], self.groups[pairs.seconds], pairs.counts)
        chosen = np.flatnonzero(self.model.may_reach(self.level, *grouped))
        grouped = grouped.take(chosen)
        expected = self.model.means[grouped.firsts, grouped.seconds]
        return ScoredPairs(pairs.take(chosen), expected, self.model.p_values(*grouped))
