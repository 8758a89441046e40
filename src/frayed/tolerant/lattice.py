"""A downward-closed family of itemsets with exact counts, and what follows from it alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from frayed.core.arrays import Codes, Integers, Ints, Mask
from frayed.core.limits import Footprint, Limit
from frayed.core.parallel import Job
from frayed.core.rows import Rows, descending, offsets_of
from frayed.exact.search import Counted, Goal, tree_records
from frayed.exact.search_state import TREE
from frayed.tolerant import lattice_kernels as kernels
from frayed.tolerant.lattice_kernels import LevelCounts, Thresholds

GRAIN = 1 << 15
NODE = Footprint(88, 8)  # with its links, its tolerant counts and its place in a result


def tree_goal(min_count: int, max_length: int, limit: Limit, footprint: Footprint = NODE) -> Goal:
    return Goal(TREE, min_count, limit, max_length=max_length, footprint=footprint)


@dataclass(frozen=True)
class Tolerance:
    """The row constraint and the column constraint that every tolerant miner is a case of."""

    min_count: int
    row_error: Fraction = Fraction(0)
    max_missing: int = 0
    column_error: Fraction = Fraction(1)
    min_item_count: int = 0
    keep_exact: bool = True
    is_weak: bool = False  # the rows need keep to `row_error` only on average

    def allowed(self, size: int) -> int:
        """How many of `size` items a row may lack."""
        return min(size, self.max_missing + math.floor(size * self.row_error))

    def most_short(self, size: int) -> int:
        """How many items `min_count` rows may lack in all, under the row constraint."""
        return math.floor(self.min_count * (self.max_missing + size * self.row_error))

    def thresholds(self, size: int) -> Thresholds:
        numerator, denominator = self.column_error.as_integer_ratio()
        return Thresholds(
            self.min_count,
            self.allowed(size),
            numerator,
            denominator,
            self.min_item_count,
            self.keep_exact,
        )

    @property
    def least_item_count(self) -> int:
        """How often an item must occur to pass the column constraint in any itemset."""
        return max(1, self.min_item_count, math.ceil(self.min_count * (1 - self.column_error)))


class Lattice:
    """Nodes are laid out as `lattice_kernels` describes. Items are ranks into `codes`."""

    def __init__(self, n_rows: int, codes: Integers) -> None:
        self.codes = codes.astype(np.uint32)
        self.starts = np.array([0, 1])  # of the levels
        self.parents = np.zeros(1, np.uint32)
        self.items = np.zeros(1, np.uint32)
        self.exact = np.array([n_rows], np.int64)
        self.children = np.ones(2, np.uint32)
        self.links = [np.zeros((1, 0), np.uint32)]

    @staticmethod
    def mine(job: Job, rows: Rows, item_counts: Ints, ranked: Ints, goal: Goal) -> Lattice:
        """The lattice of the frequent itemsets over the `ranked` items."""
        records, _ = tree_records(job, Counted(rows, item_counts, rows.n_rows), ranked, goal)
        return Lattice.from_records(job, records, rows.n_rows, ranked)

    @staticmethod
    def from_records(job: Job, records: Codes, n_rows: int, codes: Integers) -> Lattice:
        """From the preorder records of a search in `TREE` mode."""
        self = Lattice(n_rows, codes)
        sizes = np.bincount(records[::3], minlength=1)
        sizes[0] = 1
        self.starts = offsets_of(sizes)
        n_nodes = int(self.starts[-1])
        self.parents, self.items = np.zeros(n_nodes, np.uint32), np.zeros(n_nodes, np.uint32)
        self.exact, self.children = np.empty(n_nodes, np.int64), np.empty(n_nodes + 1, np.uint32)
        self.exact[0], self.children[0], self.children[-1] = n_rows, 1, n_nodes
        cursors = np.concatenate([[1], self.starts[1:]])
        kernels.arrange_levels(
            records, cursors, self.parents, self.items, self.exact, self.children
        )
        for size in range(1, len(sizes)):
            level = self.level(size)
            self.links.append(self.link(job, self.parents[level], self.items[level]))
        return self

    def append(self, parents: Codes, items: Codes, exact: Ints, links: Codes) -> None:
        """Adds a level, whose nodes come in the order of their parents and then their items."""
        first, end = self.starts[-2:]
        children = end + np.searchsorted(parents, np.arange(first, end, dtype=np.uint32))
        leaves = np.full(len(parents) + 1, end + len(parents))
        self.children = np.concatenate([self.children[:first], children, leaves]).astype(np.uint32)
        self.parents, self.items = np.append(self.parents, parents), np.append(self.items, items)
        self.exact = np.append(self.exact, exact)
        self.starts = np.append(self.starts, end + len(parents))
        self.links.append(links)

    @property
    def depth(self) -> int:
        return len(self.links) - 1

    def level(self, size: int) -> slice:
        return slice(self.starts[size], self.starts[size + 1])

    def sizes_of(self, nodes: Ints) -> Integers:
        return np.repeat(np.arange(self.depth + 1, dtype=np.uint8), np.diff(self.starts))[nodes]

    def link(self, job: Job, parents: Codes, items: Codes) -> Codes:
        """The links of nodes one level below the deepest linked one."""
        links = np.empty((len(parents), self.depth + 1), np.uint32)
        first, parent_links = int(self.starts[self.depth]), self.links[-1]

        def link_part(start: int, end: int) -> None:
            part = slice(start, end)
            kernels.link_level(
                parents[part],
                items[part],
                self.items,
                self.children,
                first,
                parent_links,
                links[part],
            )

        job.ranges(link_part, len(parents), GRAIN)
        return links

    def count_level(
        self, job: Job, exact: Ints, links: Codes, below: Ints, tolerance: Tolerance, width: int
    ) -> LevelCounts:
        """Tolerant counts for one level, from `below`, the `within` of the level before."""
        n_nodes, size = links.shape
        found = LevelCounts.for_nodes(n_nodes, width)
        first, thresholds = int(self.starts[size - 1]), tolerance.thresholds(size)

        def count_part(start: int, end: int) -> None:
            part, lacking = slice(start, end), np.empty(size + 16, np.int64)
            own = LevelCounts(found.within[part], found.counts[part], found.misses[part])
            kernels.count_tolerantly(
                exact[part], links[part], first, below, thresholds, lacking, own
            )

        job.ranges(count_part, n_nodes, GRAIN)
        return found

    def count_levels(self, job: Job, tolerance: Tolerance) -> Iterator[LevelCounts]:
        """Tolerant counts for sizes 1, 2, ... They cost nothing per row of the data."""
        within = self.exact[:1].reshape(1, 1)
        for size in range(1, self.depth + 1):
            exact, width = self.exact[self.level(size)], tolerance.allowed(size) + 1
            counted = self.count_level(job, exact, self.links[size], within, tolerance, width)
            within = counted.within
            yield counted

    def condense(self, job: Job, counts: Ints, kind: str) -> Ints:
        """The nodes with a count that are closed or maximal, or all of them, highest first."""
        best = np.zeros_like(counts)
        if kind != "all":
            for size in range(self.depth, 1, -1):
                level, below = self.level(size), self.level(size - 1)
                best[below] = self._best_below(job, counts[level], best[level], size)
        nodes = np.flatnonzero((counts > 0) & (best == 0) if kind == "maximal" else counts > best)
        return nodes[descending(counts[nodes])]

    def _best_below(self, job: Job, counts: Ints, best: Ints, size: int) -> Ints:
        first, last = int(self.starts[size - 1]), int(self.starts[size])

        def pass_down(start: int, end: int) -> Ints:
            below = np.zeros(last - first, np.int64)
            links = self.links[size][start:end]
            kernels.pass_best_down(counts[start:end], best[start:end], links, first, below)
            return below

        grain = max(GRAIN, -(-len(counts) // min(job.threads, 4)))
        below, *others = job.ranges(pass_down, len(counts), grain)
        for other in others:
            np.maximum(below, other, out=below)
        return below

    def holding(self, required: Integers) -> Mask:
        """A mask of the nodes that hold all the `required` item codes."""
        is_required = np.isin(self.codes, required)
        n_required = np.zeros(len(self.parents), np.uint8)
        for size in range(1, self.depth + 1):
            level = self.level(size)
            n_required[level] = n_required[self.parents[level]] + is_required[self.items[level]]
        return n_required == len(required)

    def itemsets_of(self, job: Job, nodes: Ints) -> Rows:
        offsets = offsets_of(self.sizes_of(nodes))
        decoded = np.empty(offsets[-1], np.uint32)
        nodes = nodes.astype(np.int64, copy=False)

        def decode(start: int, end: int) -> None:
            kernels.decode_nodes(
                nodes[start:end], self.parents, self.items, self.codes, offsets[start:], decoded
            )

        job.ranges(decode, len(nodes), GRAIN // 2)
        return Rows(offsets, decoded)
