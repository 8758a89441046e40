"""The complete search for itemsets under any row constraint and column constraint.

It keeps the subsets that a qualifying itemset can have. Take an itemset's `min_count` best rows,
and call the items that they lack, summed, its shortfall. A subset of `j` items of a qualifying
itemset of `k` falls short by no more than either constraint lets it: a share `column_error` of
its own `j` columns, and `allowed(k)` a row.
"""

import math
from fractions import Fraction

import numpy as np

from frayed.core.arrays import Ints, Mask
from frayed.core.limits import Limit
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.exact.search import rank_items
from frayed.tolerant.lattice import Lattice, Tolerance
from frayed.tolerant.lattice_kernels import LevelCounts
from frayed.tolerant.length_bound import longest_reached
from frayed.tolerant.levelwise import Family, LevelSearch, shortfalls

_MOST_EXTENSIONS = 1 << 21


def search_tolerant(
    job: Job, rows: Rows, item_counts: Ints, tolerance: Tolerance, max_length: int, limit: Limit
) -> tuple[Lattice, list[LevelCounts]]:
    """A lattice that holds every qualifying itemset, and its counts by size."""
    ranked = rank_items(item_counts, tolerance.least_item_count)
    longest = min(max_length, _longest_possible(rows, tolerance, len(ranked)))

    def search(length: int) -> tuple[Lattice, list[LevelCounts]]:
        growing = LevelSearch(job, rows, item_counts, ranked, limit)
        level_counts = []
        family = _family(tolerance, length, length == longest)
        for size, counted in enumerate(growing.grow(family), 1):
            is_weak = tolerance.is_weak
            level_counts.append(_weakly(tolerance, size, counted.within) if is_weak else counted)
            if not _leads_on(tolerance, size, counted).any():
                break
        return growing.lattice, level_counts

    if tolerance.column_error <= tolerance.row_error or tolerance.row_error == 0:
        return search(longest)
    # Only the row constraint prunes here, the less the longer an itemset may be. So try lengths.
    length = 1
    while True:
        lattice, level_counts = search(length := min(length, longest))
        if length == longest or len(level_counts) < length:
            return lattice, level_counts
        leading = np.flatnonzero(_leads_on(tolerance, length, level_counts[-1]))
        if len(leading) == 0:
            return lattice, level_counts
        stems = lattice.itemsets_of(job, lattice.starts[length] + leading)
        # Extending these may show the last length, for less work than the next search.
        items, most = np.sort(lattice.codes), min(2 * len(lattice.exact), _MOST_EXTENSIONS)
        reached = longest_reached(job, rows, len(item_counts), stems, items, tolerance, most)
        if reached == length:
            return lattice, level_counts
        del lattice, level_counts, stems  # or two searches would be in memory at once
        if reached is not None:
            longest = min(longest, reached)
            return search(longest)
        length += 1


def _longest_possible(rows: Rows, tolerance: Tolerance, n_items: int) -> int:
    if tolerance.min_count > rows.n_rows:
        return 0
    longest = np.partition(rows.lengths, -tolerance.min_count)[-tolerance.min_count :]
    row_length = (
        Fraction(int(longest.sum()), len(longest)) if tolerance.is_weak else int(longest[0])
    )
    if tolerance.row_error == 1:
        return n_items
    return min(
        n_items, math.floor((row_length + tolerance.max_missing) / (1 - tolerance.row_error))
    )


def _weakly(tolerance: Tolerance, size: int, within: Ints) -> LevelCounts:
    """Yang et al.'s weak test. Rows count up to the misses of the worst row that it needs."""
    needed = np.sum(within < tolerance.min_count, axis=1)
    misses = np.maximum(needed, tolerance.allowed(size))
    passes = shortfalls(within, tolerance.min_count) <= tolerance.most_short(size)
    counts = within[np.arange(len(within)), misses] * passes
    return LevelCounts(within, counts, misses.astype(np.uint8))


def _leads_on(tolerance: Tolerance, size: int, counted: LevelCounts) -> Mask:
    """Drop a qualifying itemset's worst items one by one: its share of misses never rises."""
    return shortfalls(counted.within, tolerance.min_count) <= tolerance.most_short(size)


def _family(tolerance: Tolerance, longest: int, is_last: bool) -> Family:
    # A trial must also keep what only leads on to longer itemsets.
    most_missed = tolerance.allowed(longest) if is_last and not tolerance.is_weak else longest

    def misses_a_row(size: int) -> Fraction:
        return min(
            size * tolerance.column_error, tolerance.max_missing + longest * tolerance.row_error
        )

    def most_short(size: int) -> int:
        return math.floor(tolerance.min_count * misses_a_row(size))

    def width(size: int) -> int:
        if tolerance.is_weak:
            return 1 + size
        wanted = max(
            tolerance.allowed(size), math.floor(misses_a_row(size)) + (tolerance.row_error > 0)
        )
        return 1 + min(size, wanted)

    def keeps(size: int, counted: LevelCounts) -> Mask:
        if tolerance.row_error == 0 and tolerance.column_error == 1:
            return counted.counts > 0  # with a fixed number of misses, subsets qualify too
        is_kept = shortfalls(counted.within, tolerance.min_count) <= most_short(size)
        if most_missed < width(size):
            is_kept &= counted.within[:, most_missed] >= tolerance.min_count
        return is_kept

    least_pair_count = math.ceil(tolerance.min_count * (1 - misses_a_row(2)))
    if most_missed == 0:
        least_pair_count = tolerance.min_count
    return Family(tolerance, width, keeps, least_pair_count, longest, most_short)
