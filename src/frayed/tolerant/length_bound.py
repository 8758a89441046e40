"""How long a qualifying itemset can be, found by extending the few that lead to one.

Drop a qualifying itemset's worst items one by one: its share of misses never rises. So at each
size one of its subsets falls short by no more than `Tolerance.most_short`.
"""

import math

import numpy as np

from frayed.core.arrays import Codes, Mask
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.core.weighted_rows import distinct
from frayed.overlaps.bitset_scan import BitsetScan, count_extensions
from frayed.tolerant.lattice import Tolerance
from frayed.tolerant.levelwise import shortfalls


def longest_reached(
    job: Job, rows: Rows, n_items: int, stems: Rows, items: Codes, tolerance: Tolerance, most: int
) -> int | None:
    """The last size to which `stems` grow by `items`, or None if that takes over `most` trials."""
    size = len(stems.row(0))
    while (most := most - stems.n_rows * len(items)) >= 0:
        ends = Rows.from_lengths(np.full(stems.n_rows, len(items)), np.tile(items, stems.n_rows))
        chosen = np.flatnonzero(_lead_on(job, rows, n_items, stems, ends, tolerance))
        if len(chosen) == 0:
            return size
        lines = stems.items.reshape(-1, size)[chosen // len(items)]
        stems = distinct(Rows.from_lines(np.column_stack([lines, ends.items[chosen]])), n_items)
        size += 1
    return None


def _lead_on(
    job: Job, rows: Rows, n_items: int, stems: Rows, ends: Rows, tolerance: Tolerance
) -> Mask:
    size = len(stems.row(0)) + 1
    width = 2 + math.floor(size * tolerance.row_error)
    within = count_extensions(job, rows, stems, ends, n_items, width)
    # A row that lacks the new item must lack one less of the stem.
    stem_within = BitsetScan(job, rows, stems, n_items).count_within(width)[ends.row_of_entry]
    within[:, 1:] += (stem_within - within)[:, :-1]
    is_near = shortfalls(within, tolerance.min_count) <= tolerance.most_short(size)
    return is_near & ~stems.holds(ends)
