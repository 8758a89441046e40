"""The model behind `summarize`: a sparse noisy-OR, with a factor for the size of a row.

A row has a size `s`. Pattern `k` is active in it with odds `odds[k] * s ** elasticity`, and then
supplies each of its items with that entry's chance. The background supplies a free item with odds
`s * background`. In a table's column it draws one value, unless a pattern supplied one.
docs/algorithms.md has the formulas.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from frayed.core.arrays import Floats, Ints, Mask, pair_keys, sums_by
from frayed.core.rows import Rows
from frayed.summary.constants import ENTRY_COST, LEAST_SHARE


@dataclass(frozen=True, eq=False)
class Domain:
    """What is known of the data before any pattern."""

    columns: Ints  # of each item: a free item has one to itself
    is_free: Mask  # an item that is present or absent, and not one value of a table's column
    counts: Floats  # of the items
    n_rows: float
    longest: int  # the most free items in a row

    @property
    def n_items(self) -> int:
        return len(self.columns)

    @property
    def information(self) -> float:
        """About how many nats it takes to write the rows down, item by item."""
        counts = self.counts[self.counts > 0]
        return float(np.sum(counts * np.log(self.n_rows / counts)))

    @cached_property
    def costs(self) -> Floats:
        """The nats that describe a pattern of 0, 1, ... entries: its odds, items and chances."""
        n_seen, taken = np.count_nonzero(self.counts), np.arange(self.n_items + 1)
        naming = np.maximum(np.log(np.maximum(n_seen - taken, 1) / (taken + 1)), 0)
        price = max(np.log(self.n_rows + 1), LEAST_SHARE * self.information)
        return np.append(0, price + np.cumsum(naming + ENTRY_COST))

    def entry_costs(self, sizes: Ints) -> Floats:
        """What one more entry costs in patterns of these sizes."""
        return self.costs[sizes + 1] - self.costs[sizes]


@dataclass(frozen=True, eq=False)
class Model:
    domain: Domain
    patterns: Rows
    chances: Floats  # per entry of `patterns`
    odds: Floats  # per pattern
    background: Floats  # per item: odds if it is free, and otherwise its share of its column
    sizes: Floats  # that a row can have
    size_shares: Floats
    elasticity: float  # from 0 to 1: how far the patterns' odds follow the size

    @property
    def n_patterns(self) -> int:
        return self.patterns.n_rows

    @cached_property
    def cost(self) -> float:
        return float(self.domain.costs[self.patterns.lengths].sum())

    @cached_property
    def owners(self) -> Ints:
        """The pattern of each entry."""
        return self.patterns.row_of_entry

    @cached_property
    def column_chances(self) -> Floats:
        """Per entry, the chance that its pattern supplies any value of that column."""
        return self.column_sums(self.chances)

    def column_sums(self, values: Floats) -> Floats:
        if self.domain.is_free.all():
            return values
        keys = pair_keys(self.owners, self.domain.columns[self.patterns.items])
        groups = np.unique(keys, return_inverse=True)[1]
        return sums_by(groups, values)[groups]

    @cached_property
    def entry_odds(self) -> Floats:
        """Per entry, the odds of supplying it against supplying nothing in its column."""
        return self.chances / (1 - self.column_chances)

    @cached_property
    def log_silent_odds(self) -> Floats:
        """Per pattern, the odds that it is active and supplies nothing, at size 1."""
        shares = self.chances / self.column_chances  # so that each column counts once
        return np.log(self.odds) + self.by_pattern(shares * np.log1p(-self.column_chances))

    @property
    def unit_chances(self) -> Floats:
        """Each pattern's chances at length 1, so that two patterns' product is their cosine."""
        return self.chances / np.sqrt(self.by_pattern(self.chances**2))[self.owners]

    def by_pattern(self, values: Floats) -> Floats:
        return sums_by(self.owners, values, self.n_patterns)

    def with_entries(self, owners: Ints, items: Ints, chances: Floats, odds: Floats) -> Model:
        """Other patterns, from their entries in any order. Those with under two entries go."""
        is_kept = np.bincount(owners, minlength=len(odds)) >= 2
        entries = np.flatnonzero(is_kept[owners])
        keys = pair_keys(np.cumsum(is_kept)[owners[entries]] - 1, items[entries])
        order = np.argsort(keys)
        patterns = Rows.from_keys(keys[order], int(is_kept.sum()))
        model = replace(
            self, patterns=patterns, chances=chances[entries[order]], odds=odds[is_kept]
        )
        excess = np.maximum(model.column_chances / (1 - 0.01 / (self.domain.n_rows + 1)), 1)
        return replace(model, chances=model.chances / excess)

    def keep(self, entries: Mask) -> Model:
        items = self.patterns.items[entries].astype(np.int64)
        return self.with_entries(self.owners[entries], items, self.chances[entries], self.odds)


def ranks_within(patterns: Rows, values: Floats) -> Ints:
    """Of each entry within its pattern, from 0 for the highest."""
    owners, ranks = patterns.row_of_entry, np.empty(len(values), np.int64)
    ranks[np.lexsort((-values, owners))] = np.arange(len(values)) - patterns.offsets[owners]
    return ranks
