"""Gives rows to patterns, and sums up what that shows."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.overlaps.pattern_counts import PatternCounts
from frayed.overlaps.row_pairs import Pairs, item_counts
from frayed.summary.chance import LengthClasses, levels_at
from frayed.summary.cover_kernels import cover_rows

_ENTRIES_PER_TASK = 1 << 16


class Model(NamedTuple):
    patterns: Rows = NO_ROWS
    min_present: Array = np.zeros(0, np.int64)
    overlap: bool = True

    def take(self, chosen: Array) -> "Model":
        return Model(self.patterns.take(chosen), self.min_present[chosen], self.overlap)


class Evidence(NamedTuple):
    """Sums over rows, so the evidence of parts of the data adds up to that of the whole."""

    counts: Array
    later_counts: Array  # the rows where another pattern came first
    held: Array  # per entry of the patterns
    levels: Array  # as `kernels.cover` tallies them, but for the level of no items
    left_counts: Array  # per item, the entries that no pattern explains
    left_sizes: Array  # the length classes of those entries' rows
    moved: Array  # per pattern, how those sizes change if it gives its entries back

    def profile(self, patterns: Rows) -> PatternCounts:
        exact_counts = self.levels[0].sum(axis=0)[levels_at(patterns)[1:] - 1].astype(np.int64)
        return PatternCounts(self.counts, exact_counts, self.held)


class Summary(NamedTuple):
    model: Model
    evidence: Evidence
    strengths: Array


class Cover(NamedTuple):
    rows: Array
    patterns: Array
    present: Array
    owners: Array  # per entry of the data
    evidence: Evidence


def cover(
    job: Job, data: Rows, weights: Array, n_items: int, model: Model, classes: LengthClasses
) -> Cover:
    patterns, n_patterns = model.patterns, model.patterns.n_rows
    holders, starts = patterns.transposed(n_items), levels_at(patterns)
    bands = classes.bands[classes.of_length]
    owners, left_lengths = np.empty(len(data.items), np.int32), np.empty(data.n_rows, np.int64)

    def cover_part(start: int, end: int) -> tuple[Array, Evidence]:
        matches = np.empty((data.offsets[end] - data.offsets[start], 4), np.int32)
        levels, left_counts = (
            np.zeros((2, classes.n_bands, starts[-1])),
            np.zeros(n_items, np.int64),
        )
        n_matches = cover_rows(
            data, weights, start, end, holders, patterns.lengths, model.min_present, model.overlap,
            starts, bands, np.zeros((3, n_patterns + 1), np.int64), owners, left_lengths,
            left_counts, levels, matches,
        )  # fmt: skip
        found = matches[:n_matches].T.astype(np.int64, order="C")
        rows, chosen, present, turns = found
        held, own = item_counts(data, patterns, Pairs(rows, chosen), weights), weights[rows]

        def sizes_at(lengths: Array) -> Array:
            keys = chosen * len(classes) + classes.of_length[lengths]
            return np.bincount(keys, own, n_patterns * len(classes)).reshape(-1, len(classes))

        left = left_lengths[rows]
        return found[:3], Evidence(
            np.bincount(chosen, own, n_patterns).astype(np.int64),
            np.bincount(chosen, own * (turns > 0), n_patterns),
            held,
            levels,
            left_counts,
            classes.sizes(left_lengths[start:end], weights[start:end]),
            sizes_at(left + present) - sizes_at(left),
        )

    # Each task has sums of its own, which must not outweigh its entries.
    entries = max(_ENTRIES_PER_TASK, len(data.items) // 16, n_items + n_patterns * len(classes))
    parts = job.ranges(cover_part, data.n_rows, data.n_rows * entries // max(1, len(data.items)))
    rows, chosen, present = np.concatenate([found for found, _ in parts], axis=1)
    return Cover(rows, chosen, present, owners, add_up([evidence for _, evidence in parts]))


def add_up(parts: list[Evidence]) -> Evidence:
    return Evidence(*(np.sum(field, axis=0) for field in zip(*parts, strict=True)))
