"""The complete search for itemsets under any row rule and column rule.

It keeps the subsets that a qualifying itemset can have. Take an itemset's `min_count` best rows,
and call the items that they lack, summed, its shortfall. A subset of `j` items of a qualifying
itemset of `k` falls short by no more than either rule lets it: a share `column_error` of its own
`j` columns, and `allowed(k)` a row.
"""

import math
from fractions import Fraction

import numpy as np

from frayed.core.arrays import Array
from frayed.core.limits import Limit
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.exact.search import rank_items
from frayed.tolerant.lattice import Lattice, LevelCounts, Tolerance
from frayed.tolerant.levelwise import Family, LevelSearch


def search_tolerant(
    job: Job, rows: Rows, item_counts: Array, rule: Tolerance, max_length: int, limit: Limit
) -> tuple[Lattice, list[LevelCounts]]:
    """A lattice that holds every qualifying itemset, and its counts by size."""
    ranked = rank_items(item_counts, rule.least_item_count)
    longest = min(max_length, _longest_possible(rows, rule, len(ranked)))

    def search(length: int) -> tuple[Lattice, list[LevelCounts]]:
        growing = LevelSearch(job, rows, item_counts, ranked, limit)
        levels = []
        for size, level in enumerate(growing.levels(_family(rule, length, length == longest)), 1):
            levels.append(level)
            if not _can_grow(rule, size, level):
                break
        return growing.lattice, levels

    if rule.column_error <= rule.row_error or rule.row_error == 0:
        return search(longest)
    # Here only the row rule prunes, and the less the longer an itemset may be. So try lengths.
    length = 1
    while True:
        lattice, levels = search(length := min(length, longest))
        if length == longest or len(levels) < length or not _can_grow(rule, length, levels[-1]):
            return lattice, levels
        del lattice, levels  # or two searches would be held at once
        length += 1


def _longest_possible(rows: Rows, rule: Tolerance, n_items: int) -> int:
    if rule.min_count > rows.n_rows:
        return 0
    held = np.partition(rows.lengths, -rule.min_count)[-rule.min_count]
    if rule.row_error == 1:
        return n_items
    return min(n_items, math.floor((int(held) + rule.max_missing) / (1 - rule.row_error)))


def _shortfalls(rule: Tolerance, level: LevelCounts) -> Array:
    """At most the true values, as `within` may stop short of the rows that lack most."""
    return sum(np.maximum(rule.min_count - column, 0) for column in level.within.T)  # type: ignore[return-value]


def _can_grow(rule: Tolerance, size: int, level: LevelCounts) -> bool:
    """Drop a qualifying itemset's worst items one by one: its share of misses never rises."""
    most = math.floor(rule.min_count * (rule.max_missing + size * rule.row_error))
    return bool(np.any(_shortfalls(rule, level) <= most))


def _family(rule: Tolerance, longest: int, is_last: bool) -> Family:
    # A trial must also keep what only leads on to longer itemsets.
    most_missed = rule.allowed(longest) if is_last else longest

    def misses_a_row(size: int) -> Fraction:
        return min(size * rule.column_error, rule.max_missing + longest * rule.row_error)

    def width(size: int) -> int:
        wanted = max(rule.allowed(size), math.floor(misses_a_row(size)) + (rule.row_error > 0))
        return 1 + min(size, wanted)

    def keeps(size: int, level: LevelCounts) -> Array:
        if rule.row_error == 0 and rule.column_error == 1:
            return level.counts > 0  # with a fixed number of misses, subsets qualify too
        is_kept = _shortfalls(rule, level) <= math.floor(rule.min_count * misses_a_row(size))
        if most_missed < width(size):
            is_kept &= level.within[:, most_missed] >= rule.min_count
        return is_kept

    least_pair_count = math.ceil(rule.min_count * (1 - misses_a_row(2)))
    if most_missed == 0:
        least_pair_count = rule.min_count
    return Family(rule, width, keeps, least_pair_count, longest)
