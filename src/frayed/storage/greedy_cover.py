"""The rule by which summaries of format version 1 match rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Integers, Ints
from frayed.core.compiler import helper, kernel
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.overlaps.bitset_scan import BitsetScan
from frayed.overlaps.row_pairs import Pairs, intersections
from frayed.tables.matcher import Matcher, Matches
from frayed.tables.transactions import Transactions


@dataclass(frozen=True, eq=False)
class GreedyCover(Matcher):
    """Of the patterns whose `min_present` a row reaches, it takes the one that explains most of it.

    With `overlap` it goes on to others, each of which must explain two or more new items, and be
    as complete on the items still open.
    """

    kind = "greedy cover"

    min_present: Ints
    overlap: bool

    def match(self, job: Job, tx: Transactions, codes: Integers, labels: pa.Array) -> Matches:
        listed = np.flatnonzero(self.itemsets.lengths)
        itemsets, least = self.itemsets.take(listed).rename(codes), self.min_present[listed]
        scan = BitsetScan(job, tx.coded(), itemsets, len(labels))
        rows, patterns = scan.pairs_within(itemsets.lengths - least, 2**62)
        held = intersections(tx.coded(), itemsets, Pairs(rows, patterns))
        options = _Options(rows, held, itemsets.lengths[patterns], least[patterns])
        chosen = np.empty(len(rows), np.int64)
        chosen = chosen[: _cover(options, self.overlap, np.full(len(labels), -1), chosen)]
        return Matches(rows[chosen], listed[patterns[chosen]])


class _Options(NamedTuple):
    """A line for each row and each pattern that it may take."""

    rows: Ints
    held: Rows
    sizes: Ints
    min_present: Ints


@helper
def _best_option(options: _Options, start: int, end: int, explained_in: Ints) -> int:
    best, most, fewest = -1, 0, 0
    for at in range(start, end):
        held = options.held.items[options.held.offsets[at] : options.held.offsets[at + 1]]
        new, lacking, least = 0, options.sizes[at] - len(held), options.min_present[at]
        for item in held:
            new += explained_in[item] != options.rows[at]
        is_enough = new >= min(2, least) and new * options.sizes[at] >= least * (new + lacking)
        if is_enough and (new, -lacking) > (most, -fewest):
            best, most, fewest = at, new, lacking
    return best


@kernel
def _cover(options: _Options, overlap: bool, explained_in: Ints, chosen: Ints) -> int:
    count = start = 0
    while start < len(options.rows):
        end = start
        while end < len(options.rows) and options.rows[end] == options.rows[start]:
            end += 1
        for _ in range(end - start if overlap else 1):
            best = _best_option(options, start, end, explained_in)
            if best < 0:
                break
            chosen[count], count = best, count + 1
            for item in options.held.items[
                options.held.offsets[best] : options.held.offsets[best + 1]
            ]:
                explained_in[item] = options.rows[start]
        start = end
    return count
