"""What given pairs of a row and a pattern have in common, and where they differ."""

import numpy as np

from frayed.core.arrays import Codes, Ints
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.overlaps.row_pair_kernels import Pairs as Pairs
from frayed.overlaps.row_pair_kernels import add_item_counts, list_differences


def item_counts(data: Rows, patterns: Rows, pairs: Pairs, weights: Codes | None = None) -> Ints:
    """Per entry of the patterns, how many of that pattern's rows hold the item."""
    counts = np.zeros(len(patterns.items), np.int64)
    weights = np.ones(data.n_rows, np.uint32) if weights is None else weights
    add_item_counts(data, weights, patterns, pairs, counts)
    return counts


def intersections(data: Rows, patterns: Rows, pairs: Pairs) -> Rows:
    """Per pair, the pattern's items that the row holds."""
    copies = patterns.take(pairs.patterns)
    return copies.keep(item_counts(data, copies, Pairs(pairs.rows, np.arange(copies.n_rows))) > 0)


def differences(job: Job, data: Rows, patterns: Rows, pairs: Pairs) -> tuple[Rows, Rows]:
    """Per pair, the pattern's items that the row lacks, and the row's extra items."""
    lengths, sizes = data.lengths, patterns.lengths

    def compare(start: int, end: int) -> list[Rows]:
        own = Pairs(pairs.rows[start:end], pairs.patterns[start:end])
        missing, extra = (
            Rows(np.zeros(end - start + 1, np.int64), np.empty(room.sum(), np.uint32))
            for room in (sizes[own.patterns], lengths[own.rows])
        )
        list_differences(data, patterns, own, missing, extra)
        return [part.between(0, end - start) for part in (missing, extra)]

    missing, extra = zip(*job.ranges(compare, len(pairs.rows), 1 << 17), strict=True)
    return Rows.stack(missing), Rows.stack(extra)
