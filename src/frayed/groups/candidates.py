"""The patterns to test: those of all rows, and those that only a small group shows."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.rows import Rows
from frayed.groups.evidence import Evidence
from frayed.groups.grouped_rows import GroupedRows
from frayed.summary.neighbours import nearest_rows
from frayed.summary.source import row_draws
from frayed.summary.summarize import summarize
from frayed.tables.patterns import Patterns

# The summary of all rows sees a larger group well enough, and a smaller one can prove nothing.
_SMALL_SHARE, _FEWEST_ROWS = 0.1, 15
# A pattern that sets a group apart shows in this many of its rows.
SAMPLE_ROWS = 500


class Family(NamedTuple):
    patterns: Patterns
    log_weights: Floats  # each one's share of the error rate

    @staticmethod
    def of(patterns: Patterns, share: float = 1.0) -> Family:
        """For patterns that were found without a look at the groups."""
        weight = math.log(share / max(1, len(patterns)))
        return Family(patterns, np.full(len(patterns), weight))


def own_families(
    rows: GroupedRows, overall: Patterns, lines: Evidence, sizes: Ints, exclude: Any, seed: int
) -> Iterator[Family]:
    """For the small groups, but not those whose rows mostly match a pattern that is theirs."""
    is_theirs = (lines.counts > sizes[lines.groups] / 2) & (lines.counts > lines.rest_counts)
    is_small = (sizes >= _FEWEST_ROWS) & (sizes < _SMALL_SHARE * sizes.sum())
    if len(wanted := np.setdiff1d(np.flatnonzero(is_small), lines.groups[is_theirs])) == 0:
        return
    known, (tx, groups) = overall.coded(), rows.sample(overall.labels, sizes, seed)
    order = np.argsort(row_draws(tx.coded(), tx.n_items, seed), kind="stable")
    # Equal rows have equal draws, so deal them out again.
    order = np.random.default_rng(seed).permutation(order)
    for group in wanted:
        # Beside other rows, since what all rows of a group share is no pattern within it.
        is_member = groups[order] == group
        members = order[is_member][:SAMPLE_ROWS]
        sample = tx.take(np.append(members, order[~is_member][: len(members)]))
        found = summarize(sample, exclude=exclude, seed=seed)
        if len(found := found.take(_shares_within(found.coded(), known, tx.n_items) <= 0.5)):
            known = Rows.stack([known, found.coded()])
            yield Family(found, _among_all_itemsets(found.lengths, tx.n_items))


def _shares_within(itemsets: Rows, known: Rows, n_items: int) -> Floats:
    """For each itemset, the largest share of its items that a known one has."""
    both = Rows.stack([itemsets, known])
    is_known = (both.row_of_entry >= itemsets.n_rows).astype(np.float64)
    shared = nearest_rows(both, 1 - is_known, is_known, n_items)[1]
    return shared[: itemsets.n_rows] / itemsets.lengths


def _among_all_itemsets(lengths: Ints, n_items: int) -> Floats:
    """Weights for patterns that a group's own rows suggested, as if every itemset were tested."""
    taken = np.arange(lengths.max())
    log_choices = np.cumsum(np.log((n_items - taken) / (taken + 1)))
    return -np.log(2 * lengths * (lengths - 1)) - log_choices[lengths - 1]
