"""Scores patterns against weighted rows under one of LET-FP's similarities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Floats, Mask
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp import similarity_kernels as kernels
from frayed.letfp.similarity_kernels import Cover, Fitted, Histogram, Measure, Nearest, Sample
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.overlaps.length_bitsets import LengthBitsets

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
CORE_WIDTH = 3  # a row is in a pattern's core if its support (13) is at least exp(-3)
_ENTRIES_PER_TASK = 1 << 25
_STEPS_PER_TASK = 1 << 21
STEPS = 30  # the most updates of a tolerance


class Similarity(Measure):
    """A measure with the methods that call its kernels."""

    def fit(self, job: Job, data: WeightedRows, patterns: Rows, steps: int = STEPS) -> Fitted:
        return Scorer(job, self, data).fit(patterns, steps)

    def nearest(self, index: InvertedIndex, patterns: Rows) -> Nearest:
        """Each row's most similar pattern, the first of equals, and its score."""
        assignment, scores = nearest = Nearest(np.full(index.n_rows, -1), np.zeros(index.n_rows))
        kinship = np.zeros(index.n_rows if self.kind == kernels.HIERARCHY else 0)
        step = max(1, _ENTRIES_PER_TASK // max(1, len(index.columns.items)))
        for first in range(0, patterns.n_rows, step):
            last = min(first + step, patterns.n_rows)
            kernels.find_nearest(self, index, patterns, first, last, kinship, nearest)
        if self.kind == kernels.FAULT_TOLERANT:
            # A pattern that may lack all its items also takes rows that the index never finds.
            for place in np.flatnonzero(patterns.lengths <= self.max_missing)[:1]:
                is_taken = (index.lengths > 0) & ((assignment < 0) | (assignment > place))
                assignment[is_taken], scores[is_taken] = place, 1
        return nearest


class Scorer:
    """Fits batch after batch of patterns to the same rows, and keeps its work arrays."""

    def __init__(self, job: Job, measure: Measure, data: WeightedRows) -> None:
        self.job, self.measure, self.data = job, measure, data
        self.index = InvertedIndex.of_merged(data)
        bitsets, tally = LengthBitsets.of(data), np.zeros((kernels.SHORT_ROW,) * 2, np.int64)
        work = Histogram(np.empty((data.n_rows + 1, 2)), tally, np.zeros(data.n_rows))
        self.sample = Sample(self.index, bitsets, data.weights, data.total, work)
        self._spare = [self.sample]
        is_walked = measure.kind == kernels.HIERARCHY or not bitsets.bits.size
        n_steps = len(data.rows.items) if is_walked else bitsets.levels.size // 4
        self.batch = max(4, _STEPS_PER_TASK // max(1, n_steps))  # patterns that are worth a thread

    def fit(self, patterns: Rows, steps: int = STEPS) -> Fitted:
        fitted = Fitted(np.empty(patterns.n_rows), np.empty(patterns.n_rows))
        self.fit_between(patterns, 0, patterns.n_rows, fitted, steps)
        return fitted

    def fit_between(
        self, patterns: Rows, first: int, last: int, fitted: Fitted, steps: int = STEPS
    ) -> None:
        def fit_part(start: int, end: int) -> None:
            try:
                own = self._spare.pop()
            except IndexError:
                own = self._sample_for_thread()
            kernels.fit_tolerances(
                self.measure, own, patterns, first + start, first + end, steps, fitted
            )
            self._spare.append(own)

        self.job.ranges(fit_part, last - first, self.batch)

    def _sample_for_thread(self) -> Sample:
        index, bitsets, weights, total, work = self.sample
        own = Histogram._make(map(np.zeros_like, work))
        return Sample(index.for_thread(), bitsets.for_thread(), weights, total, own)

    def with_new_cores(self, patterns: Rows, tolerances: Floats, least_rows: int) -> Mask:
        """Marks each pattern whose core is mostly rows that no marked one before it has."""
        n_rows, is_kept = self.data.n_rows, np.zeros(patterns.n_rows, bool)
        cover = Cover(np.zeros(n_rows, bool), np.zeros(n_rows), is_kept)
        kernels.cover_rows(
            self.measure,
            self.index,
            self.data.weights,
            patterns,
            CORE_WIDTH * tolerances,
            least_rows,
            cover,
        )
        return is_kept


def similarity_of(parameters: Mapping[str, Any], names: pa.Array) -> Similarity:
    paths = NO_ROWS
    if parameters["similarity"] == "hierarchy":
        parts = pc.split_pattern(labels.as_text(names), parameters["path_separator"])
        codes, _ = labels.encode(parts.flatten())
        paths = Rows.from_lengths(pc.list_value_length(parts).to_numpy(), codes).keep(codes >= 0)
    return Similarity(SIMILARITIES[parameters["similarity"]], parameters["max_missing"], paths)


def in_core(nearest: Nearest, tolerances: Floats) -> Mask:
    widths = CORE_WIDTH * np.append(tolerances, -1.0)  # the last is for rows without a pattern
    return (1 - nearest.scores) ** 2 <= widths[nearest.assignment]
