"""Scans the rows of any data for many patterns, block by block."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints, pair_keys, split_keys
from frayed.core.limits import LimitPassed
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.overlaps import bitset_kernels as kernels
from frayed.overlaps.bitset_kernels import BLOCK_ROWS

_PATTERNS_PER_TASK = 1 << 16


class Block(NamedTuple):
    start: int
    end: int
    bits: Ints
    work: Ints


class BitsetScan:
    """In `self.patterns` and `self.others`, each item is renamed to its line of a block."""

    def __init__(
        self, job: Job, rows: Rows, patterns: Rows, n_items: int, others: Rows = NO_ROWS
    ) -> None:
        is_used = np.zeros(n_items, bool)
        is_used[patterns.items] = is_used[others.items] = True
        self.job, self.rows = job, rows
        self.line_of = np.where(is_used, np.cumsum(is_used) - 1, -1).astype(np.int32)
        self.patterns, self.others = (
            Rows(own.offsets, self.line_of[own.items].view(np.uint32)) for own in (patterns, others)
        )
        self._n_lines = int(is_used.sum()) + 1
        self._spare: list[tuple[Ints, Ints]] = []

    def map[Outcome](
        self, work: Callable[[Block, int, int], Outcome], grain: int = _PATTERNS_PER_TASK
    ) -> list[Outcome]:
        """The results of `work(block, first, last)` for each block and range of patterns."""
        n_rows, n_patterns = self.rows.n_rows, self.patterns.n_rows
        firsts = range(0, n_patterns, grain)

        def run(task: int) -> Outcome:
            start, first = task // len(firsts) * BLOCK_ROWS, firsts[task % len(firsts)]
            try:
                arrays = self._spare.pop()
            except IndexError:
                bits = np.zeros((self._n_lines, kernels.WORDS), np.int64)
                arrays = bits, np.zeros((kernels.WORK_LINES, kernels.WORDS), np.int64)
            block = Block(start, min(start + BLOCK_ROWS, n_rows), *arrays)
            kernels.toggle_block(self.rows, start, block.end, self.line_of, block.bits)
            result = work(block, first, min(first + grain, n_patterns))
            kernels.toggle_block(self.rows, start, block.end, self.line_of, block.bits)
            self._spare.append(arrays)
            return result

        return self.job.map(run, range(-(-n_rows // BLOCK_ROWS) * len(firsts)))

    def part(self, first: int, last: int) -> Rows:
        return Rows(self.patterns.offsets[first : last + 1], self.patterns.items)

    def count_within(self, width: int = 1) -> Ints:
        """`[p, d]`: the rows that lack at most `d` items of pattern `p`, for `d` below `width`."""
        totals = np.zeros((self.patterns.n_rows, width), np.int64)
        lock = threading.Lock()

        def count(block: Block, first: int, last: int) -> None:
            counts = np.empty((last - first, width), np.int64)
            kernels.count_within(block.bits, self.part(first, last), block.work, counts)
            with lock:
                totals[first:last] += counts

        self.map(count)
        return totals

    def pairs_within(self, misses: Ints, limit: int) -> tuple[Ints, Ints]:
        """Each (row, pattern) where the row lacks at most the pattern's `misses`, by row."""
        n_listed: list[int] = []

        def list_rows(block: Block, first: int, last: int) -> Ints:
            counts = np.empty(last - first, np.int64)
            known = block.bits, self.part(first, last), misses[first:last], block.work, counts
            kernels.list_within(*known, np.empty(0, np.int64))
            n_listed.append(n_pairs := int(counts.sum()))
            if sum(n_listed) > limit:
                raise LimitPassed
            rows = np.empty(n_pairs, np.int64)
            if n_pairs:
                kernels.list_within(*known, rows)
            return np.sort(pair_keys(rows + block.start, np.repeat(np.arange(first, last), counts)))

        keys = np.concatenate([np.zeros(0, np.int64), *self.map(list_rows)])
        if self.patterns.n_rows > _PATTERNS_PER_TASK:
            keys.sort()
        return split_keys(keys)


def exact_counts(job: Job, rows: Rows, itemsets: Rows, n_items: int) -> Ints:
    """The number of rows that hold each itemset whole."""
    return BitsetScan(job, rows, itemsets, n_items).count_within()[:, 0]


def count_extensions(
    job: Job, rows: Rows, stems: Rows, ends: Rows, n_items: int, width: int = 1
) -> Ints:
    """`[e, d]`: the rows that hold entry `e` of `ends`, and lack at most `d` of its stem."""
    scan = BitsetScan(job, rows, stems, n_items, ends)
    totals = np.zeros((len(ends.items), width), np.int64)
    lock = threading.Lock()

    def count(block: Block, first: int, last: int) -> None:
        own = Rows(ends.offsets[first : last + 1], scan.others.items)
        counts = np.empty((own.offsets[-1] - own.offsets[0], width), np.int64)
        kernels.count_extensions(block.bits, scan.part(first, last), own, block.work, counts)
        with lock:
            totals[own.offsets[0] : own.offsets[-1]] += counts

    scan.map(count, 1 + stems.n_rows // (1 + totals.size // (1 << 18)))
    return totals


def best_overlaps(job: Job, rows: Rows, patterns: Rows, n_items: int) -> Floats:
    """Per row, its best precision, coverage and MinPC with any pattern: shape (3, rows).

    `Similarity.nearest` gives the same scores, and the patterns behind them. It needs a pass for
    each measure, and on thousands of patterns one pass takes ten times as long as this scan.
    """
    scan = BitsetScan(
        job, rows, patterns.take(np.argsort(patterns.lengths, kind="stable")), n_items
    )
    sizes, lengths = scan.patterns.lengths, np.maximum(rows.lengths, 1)
    best = np.zeros((3, rows.n_rows))
    lock = threading.Lock()

    def improve(block: Block, first: int, last: int) -> None:
        own = slice(block.start, block.end)
        fewest = np.empty(block.end - block.start, np.int64)
        while first < last:
            size = sizes[first]
            end = min(last, int(np.searchsorted(sizes, size, "right")))
            kernels.fewest_misses(block.bits, scan.part(first, end), block.work, fewest)
            precision, coverage = (size - fewest) / size, (size - fewest) / lengths[own]
            scores = precision, coverage, np.minimum(precision, coverage)
            with lock:
                np.maximum(best[:, own], scores, out=best[:, own])
            first = end

    scan.map(improve)
    return best
