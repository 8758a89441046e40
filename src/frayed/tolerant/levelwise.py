"""Grows a lattice size by size, for families that no single exact threshold describes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Ints, Mask
from frayed.core.limits import Footprint, Limit
from frayed.core.parallel import Job
from frayed.core.rows import Rows, offsets_of, spread
from frayed.overlaps.bitset_scan import count_extensions
from frayed.tolerant.lattice import Lattice, Tolerance, tree_goal
from frayed.tolerant.lattice_kernels import LevelCounts, keep_promising, sum_shortfalls

_JOINS_AT_ONCE = 1 << 20
_PAIR = Footprint(200, 0)  # the pairs are counted all at once
_LATER = 48  # bytes for each itemset kept, to choose and list the results


class Family(NamedTuple):
    """Which itemsets to keep. A kept one must have all its subsets kept."""

    tolerance: Tolerance
    width: Callable[[int], int]  # of `within` by size; it may grow by one a size
    keeps: Callable[[int, LevelCounts], Mask]
    least_pair_count: int
    max_length: int
    most_short: Callable[[int], int] | None = None  # by size, a bound on kept `shortfalls`


def shortfalls(within: Ints, min_count: int) -> Ints:
    """Per itemset, no more than the items that its `min_count` best rows lack, summed."""
    found = np.empty(len(within), np.int64)
    sum_shortfalls(within, min_count, found)
    return found


class _Candidates(NamedTuple):
    parents: Codes
    items: Codes
    exact: Ints
    links: Codes


class LevelSearch:
    def __init__(self, job: Job, rows: Rows, item_counts: Ints, ranked: Ints, limit: Limit) -> None:
        self.job, self.rows, self.item_counts = job, rows, item_counts
        self.lattice, self._room = Lattice(rows.n_rows, ranked), limit

    def grow(self, family: Family) -> Iterator[LevelCounts]:
        """Adds sizes 1, 2, ... to `self.lattice`, and yields their counts."""
        lattice = self.lattice
        below = lattice.exact.reshape(1, 1)
        for size in range(1, min(family.max_length, len(lattice.codes)) + 1):
            self.job.stage, parts = f"{size} items", []
            for found in self._candidates(size, family, below):
                counts = lattice.count_level(
                    self.job, found.exact, found.links, below, family.tolerance, family.width(size)
                )
                kept = np.flatnonzero(family.keeps(size, counts) | (size == 1))
                parts.append([column.take(kept, 0) for column in (*found, *counts)])
                # Each part is copied once, when the level is put together.
                n_bytes = 2 * sum(column.nbytes for column in parts[-1]) + _LATER * len(kept)
                self._room = self._room.less(0, n_bytes)
            if not any(len(part[0]) for part in parts):
                return
            columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
            lattice.append(*columns[:4])
            counted = LevelCounts(*columns[4:])
            below = counted.within
            yield counted

    def _candidates(self, size: int, family: Family, below: Ints) -> Iterator[_Candidates]:
        lattice, job = self.lattice, self.job
        if size > 2 or (size == 2 and family.least_pair_count < 1):
            if family.most_short is None:
                yield from self._joins(np.zeros(len(below), np.int64), 0)
            else:
                short = shortfalls(below, family.tolerance.min_count)
                yield from self._joins(short, family.most_short(size))
            return
        # The exact search lists these without looking at every pair of items.
        ranked = lattice.codes.astype(np.int64)
        if size == 1:
            parents, items = (
                np.zeros(len(ranked), np.uint32),
                np.arange(len(ranked), dtype=np.uint32),
            )
            exact = self.item_counts[ranked]
        else:
            goal = tree_goal(family.least_pair_count, 2, self._room, _PAIR)
            pairs = Lattice.mine(job, self.rows, self.item_counts, ranked, goal)
            level = slice(1 + len(ranked), None)
            parents, items, exact = pairs.parents[level], pairs.items[level], pairs.exact[level]
        self._room = self._room.less(len(parents), 0)
        yield _Candidates(parents, items, exact, lattice.link(job, parents, items))

    def _joins(self, short: Ints, most_short: int) -> Iterator[_Candidates]:
        """Extends each of the longest itemsets by the last item of each earlier sibling."""
        lattice, job = self.lattice, self.job
        nodes = np.arange(*lattice.starts[-2:])
        eldest = lattice.children[lattice.parents[nodes]].astype(np.int64)
        sums = offsets_of(nodes - eldest)
        # Every candidate counts, and before any work on it, so that a refusal comes soon.
        self._room = self._room.less(sums[-1], 0)
        cuts = np.unique(np.searchsorted(sums, np.arange(0, sums[-1], _JOINS_AT_ONCE)))
        for start, end in zip(cuts, [*cuts[1:], len(nodes)], strict=False):
            job.done = float(sums[start] / sums[-1])
            n_joins = np.diff(sums[start : end + 1])
            parents = np.repeat(nodes[start:end].astype(np.uint32), n_joins)
            items = lattice.items[spread(eldest[start:end], n_joins)]
            links = lattice.link(job, parents, items)
            n_kept = keep_promising(parents, items, links, int(nodes[0]), short, most_short)
            parents, items, links = parents[:n_kept], items[:n_kept], links[:n_kept]
            n_children = np.bincount(parents - nodes[start])
            stems = lattice.itemsets_of(job, nodes[start] + np.flatnonzero(n_children))
            extensions = Rows.from_lengths(n_children[n_children > 0], lattice.codes[items])
            exact = count_extensions(job, self.rows, stems, extensions, len(self.item_counts))
            yield _Candidates(parents, items, exact.ravel(), links)
