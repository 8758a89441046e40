"""Maximal approximate itemsets, from the maximal cores down, for cores too long to list."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Ints
from frayed.core.limits import Footprint, Limit, LimitPassed
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.core.weighted_rows import distinct
from frayed.exact.bounded_search import ExactSearch
from frayed.exact.scope import Scope
from frayed.exact.search import Goal
from frayed.exact.search_state import MAXIMAL
from frayed.overlaps.bitset_scan import BitsetScan, count_extensions, exact_counts
from frayed.tolerant.lattice import Tolerance
from frayed.tolerant.lattice_kernels import LevelCounts, count_tolerantly
from frayed.tolerant.results import Found

_CANDIDATE = Footprint(100, 200)  # with the counts of its subsets, and the sorting of its items
# A sample keeps a threshold of 100, or of a dozen if it has 500 rows.
_AMPLE_COUNT, _LEAST_COUNT, _AMPLE_ROWS = 100, 12, 500


class Descent(NamedTuple):
    """The maximal itemsets of more than `unsearched` items."""

    found: Found
    unsearched: int


def has_long_core(job: Job, rows: Rows, usable: Ints, n_items: int, goal: Goal) -> bool:
    """Whether the subsets of one core are sure to pass the limit. It may miss such a core."""
    length = _too_long(goal)
    if min(goal.max_length, len(usable)) < length:
        return False
    long_rows = np.flatnonzero(rows.lengths >= length)
    if len(long_rows) < goal.min_count:
        return False
    unusable = np.setdiff1d(np.arange(n_items), usable)
    sparse_step = min(goal.min_count // _LEAST_COUNT, len(long_rows) // _AMPLE_ROWS)
    # A sample goes first, so that data without such a core pay next to nothing.
    for step in sorted({max(1, goal.min_count // _AMPLE_COUNT, sparse_step), 1}, reverse=True):
        search = ExactSearch.of(job, rows.take(long_rows[::step]), n_items, usable[:0], unusable)
        try:
            search.run(Goal(MAXIMAL, goal.min_count // step, Limit.of(0), length))
        except LimitPassed:
            continue
        return False
    return True


def _too_long(goal: Goal) -> int:
    """The fewest items whose subsets pass the limit."""
    length = 0
    with suppress(LimitPassed):
        while True:
            length += 1
            n_subsets = 2**length - 1
            goal.limit.less(n_subsets, goal.footprint.of(n_subsets, length * 2 ** (length - 1)))
    return length


def descend(
    job: Job, rows: Rows, cores: ExactSearch, core_count: int, tolerance: Tolerance, scope: Scope
) -> Descent:
    """Tests each maximal core, and goes on to its subsets only if it fails."""
    n_items, room = len(cores.item_counts), scope.limit
    goal = Goal(MAXIMAL, core_count, room, scope.min_length, scope.max_length, None, _CANDIDATE)
    tops = cores.run(goal).rows
    lengths, found, failed, unsearched = tops.lengths, Found.none(), NO_ROWS, 0
    for size in range(int(lengths.max(initial=0)), scope.min_length - 1, -1):
        if size <= unsearched:
            break
        job.stage = f"{size} items"
        n_subsets = len(failed.items)
        room = room.less(n_subsets, _CANDIDATE.of(n_subsets, n_subsets * size))
        tried = Rows.stack([tops.take(np.flatnonzero(lengths == size)), _subsets(failed, scope)])
        tried = distinct(tried, n_items)
        tried = tried.take(np.flatnonzero(exact_counts(job, found.rows, tried, n_items) == 0))
        failed = NO_ROWS
        if tried.n_rows == 0:
            continue
        within = BitsetScan(job, rows, tried, n_items).count_within(size + 1)
        holders = count_extensions(job, rows, tried, tried, n_items, tolerance.allowed(size) + 1)
        counted = _count(within, holders, tolerance)
        level = Found(tried, counted.counts, counted.within[:, 0], counted.misses)
        found = found.joined(level.take(np.flatnonzero(counted.counts)))
        # The way down to under half the size leads through the most subsets. From below is nearer.
        longest = _longest_subsets(within, tolerance)
        is_far = (counted.counts == 0) & (2 * longest < size)
        unsearched = max(unsearched, int(longest[is_far].max(initial=0)))
        failed = tried.take(np.flatnonzero((counted.counts == 0) & ~is_far))
    return Descent(found, unsearched)


def _subsets(itemsets: Rows, scope: Scope) -> Rows:
    """Each itemset without each one of its items, but for the required ones."""
    dropped = np.flatnonzero(~np.isin(itemsets.items, scope.required))
    copies = itemsets.take(itemsets.row_of_entry[dropped])
    return copies.keep(copies.items != np.repeat(itemsets.items[dropped], copies.lengths))


def _count(within: Ints, holders: Ints, tolerance: Tolerance) -> LevelCounts:
    """As on a lattice. Without an item, the rows that lack it may lack one more."""
    exact, size, width = within[:, 0].copy(), within.shape[1] - 1, holders.shape[1]
    below = holders[:, :-1] + np.repeat(within[:, 1:width], size, axis=0) - holders[:, 1:]
    links = np.arange(len(below), dtype=np.uint32).reshape(-1, size)
    counted, lacking = LevelCounts.for_nodes(len(exact), width), np.empty(size, np.int64)
    count_tolerantly(exact, links, 0, below, tolerance.thresholds(size), lacking, counted)
    return counted


def _longest_subsets(within: Ints, tolerance: Tolerance) -> Ints:
    """A bound on the size of qualifying subsets: enough rows must hold most of their items."""
    held = np.sum(within >= tolerance.min_count, axis=1) - 1
    needed = [size - tolerance.allowed(size) for size in range(1, within.shape[1])]
    return np.searchsorted(needed, held, "right")
