"""Scores patterns against weighted rows under one of LET-FP's similarities."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp import similarity_kernels as kernels

SIMILARITIES = {
    "total": kernels.TOTAL,
    "row_inclusion": kernels.ROW_INCLUSION,
    "pattern_inclusion": kernels.PATTERN_INCLUSION,
    "fault_tolerant": kernels.FAULT_TOLERANT,
    "precision": kernels.PRECISION,
    "coverage": kernels.COVERAGE,
    "cosine": kernels.COSINE,
    "minpc": kernels.MINPC,
    "hierarchy": kernels.HIERARCHY,
}
# Left alone, equation 15 falls to zero or grows until every row counts.
LOWEST_TOLERANCE, HIGHEST_TOLERANCE = 0.04, 0.1
CORE_WIDTH = 3  # a row is in a pattern's core if its support (13) is at least exp(-3)
_ENTRIES_PER_TASK = 1 << 22


class Similarity(NamedTuple):
    kind: int = kernels.MINPC
    max_missing: int = 0
    paths: Rows = NO_ROWS  # for the hierarchy: the parts of each label, as codes

    def fit(
        self, job: Job, data: WeightedRows, patterns: Rows, steps: int = 30
    ) -> tuple[Array, Array]:
        """Each pattern's tolerance (15) and its total support (11) under that tolerance."""
        tolerances = np.full(patterns.n_rows, HIGHEST_TOLERANCE)
        supports = np.zeros(patterns.n_rows)
        columns, lengths = data.columns, data.rows.lengths

        def fit_part(start: int, end: int) -> None:
            kernels.fit_tolerances(
                columns, lengths, data.weights, data.total, self.paths, self.kind,
                self.max_missing, patterns.between(start, end), steps, LOWEST_TOLERANCE,
                HIGHEST_TOLERANCE, tolerances[start:end], supports[start:end],
                *_work_arrays(data.n_rows), np.empty((data.n_rows + 1, 2)),
                np.zeros((kernels.SHORT_ROW, kernels.SHORT_ROW), np.int64),
            )  # fmt: skip

        n_tasks = min(16, 1 + 8 * len(columns.items) * patterns.n_rows // _ENTRIES_PER_TASK)
        job.ranges(fit_part, patterns.n_rows, -(-patterns.n_rows // n_tasks))
        return tolerances, supports

    def nearest(self, columns: Rows, lengths: Array, patterns: Rows) -> tuple[Array, Array]:
        """Each row's most similar pattern, the first of equals or -1 for none, and its score."""
        scores, owners = np.zeros(len(lengths)), np.full(len(lengths), -1)
        work = _work_arrays(len(lengths))
        step = max(1, 8 * _ENTRIES_PER_TASK // max(1, len(columns.items)))
        for first in range(0, patterns.n_rows, step):
            kernels.find_nearest(
                columns, lengths, self.paths, self.kind, self.max_missing, patterns, first,
                min(first + step, patterns.n_rows), scores, owners, *work,
            )  # fmt: skip
        takes_all = np.flatnonzero(patterns.lengths <= self.max_missing)
        if self.kind == kernels.FAULT_TOLERANT and len(takes_all):
            is_taken = (lengths > 0) & ((owners < 0) | (owners > takes_all[0]))
            owners[is_taken], scores[is_taken] = takes_all[0], 1
        return owners, scores


def in_core(owners: Array, scores: Array, tolerances: Array) -> Array:
    widths = CORE_WIDTH * np.append(tolerances, -1.0)  # the last is for rows without an owner
    return (1 - scores) ** 2 <= widths[owners]


def _work_arrays(n_rows: int) -> tuple[Array, Array, Array]:
    return np.zeros(n_rows, np.uint32), np.empty(n_rows + 1, np.uint32), np.zeros(n_rows)
