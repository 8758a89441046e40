"""What a pattern's own rows look like."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.overlaps.row_pair_kernels import count_held, count_whole, list_differences


class Profile(NamedTuple):
    """Sums over rows, so the profiles of parts of the data add up to that of the whole."""

    counts: Array
    exact_counts: Array
    held: Array  # per entry of the patterns

    def presence(self, patterns: Rows) -> Array:
        return self.held / np.maximum(1, self.counts)[patterns.row_of_entry]

    def miss_rates(self, patterns: Rows) -> Array:
        cells = self.counts * patterns.lengths
        return (cells - patterns.sums(self.held)) / np.maximum(1, cells)


def profile(job: Job, data: WeightedRows, patterns: Rows, rows: Array, owners: Array) -> Profile:
    """The profile when row `rows[i]` belongs to pattern `owners[i]`."""
    held = np.zeros(len(patterns.items), np.int64)
    count_held(data.rows, data.weights, patterns, rows, owners, held)
    counts = np.bincount(owners, data.weights[rows], patterns.n_rows).astype(np.int64)
    exact_counts = np.zeros(patterns.n_rows, np.int64)
    columns = data.columns

    def count_part(start: int, end: int) -> None:
        work = np.zeros(data.n_rows, np.uint32), np.empty(data.n_rows + 1, np.uint32)
        part = patterns.between(start, end)
        count_whole(columns, data.weights, part, exact_counts[start:end], *work)

    job.ranges(count_part, patterns.n_rows, 64)
    return Profile(counts, exact_counts, held)


def differences(
    job: Job, data: Rows, patterns: Rows, rows: Array, owners: Array
) -> tuple[Rows, Rows]:
    """The missing and the extra items when row `rows[i]` is set against pattern `owners[i]`."""
    lengths, sizes = data.lengths, patterns.lengths

    def compare(start: int, end: int) -> list[Rows]:
        own_rows, own = rows[start:end], owners[start:end]
        missing, extra = (
            Rows(np.zeros(end - start + 1, np.int64), np.empty(room.sum(), np.uint32))
            for room in (sizes[own], lengths[own_rows])
        )
        list_differences(data, patterns, own_rows, own, missing, extra)
        return [part.between(0, end - start) for part in (missing, extra)]

    missing, extra = zip(*job.ranges(compare, len(rows), 1 << 17), strict=True)
    return Rows.stack(missing), Rows.stack(extra)
