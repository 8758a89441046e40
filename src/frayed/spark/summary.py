"""`summarize` on Spark: the same search, whose passes over the rows run in tasks."""

import functools
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from frayed.core.labels import codes_of
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets, coded_parts
from frayed.spark.item_counts import counted_baskets
from frayed.spark.tasks import (
    PICKLED,
    Batches,
    collected,
    kept,
    keys_of_partitions,
    n_cores,
    packed,
    task_job,
    unpacked,
)
from frayed.summary.item_space import ItemSpace
from frayed.summary.source import Distinct, Source
from frayed.summary.summarize import SummaryPlan
from frayed.tables.patterns import Patterns

MOST_ITEMS = 1_000_000
_ENTRIES_PER_PART = 5_000_000
_COLLECTORS = 8  # tasks that add up the others' results, so that the driver gets few


@limits_threads
def summarize(
    frame: DataFrame,
    *,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    n_patterns: int | None = None,
    overlap: bool | None = None,
    min_count: int = 1,
    max_length: int | None = None,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """As `frayed.summarize`. Only sums and samples of two million entries reach the driver."""
    with counted_baskets(as_baskets(frame, items, transaction, item, quantity), frame) as counted:
        labels, counts = counted.items(1, exclude, most=MOST_ITEMS)
        excluded, is_used = codes_of("exclude", exclude, labels), counts > 0
        plan = SummaryPlan.of(
            n_patterns, overlap, min_count, max_length, labels.take(excluded), seed
        )
        is_used[excluded] = False
        space = ItemSpace.of(is_used, None)
        n_parts = max(n_cores(frame), int(counts.sum()) // _ENTRIES_PER_PART)
        parts = _distinct_parts(counted.baskets, labels.take(space.codes), n_parts, plan.seed)
        with kept(parts) as cached, Job("summarize") as job:
            return plan.run(job, _ClusterRows(space, cached, n_parts), labels, counted.n_rows)


def _distinct_parts(baskets: DataFrame, known: pa.Array, n_parts: int, seed: int) -> DataFrame:
    """Equal rows have equal draws, and so meet in one part."""
    keys = keys_of_partitions(baskets, n_parts)

    def deal(batches: Batches) -> Batches:
        for rows in coded_parts(batches, known):
            merged = Distinct.of(rows, None, len(known), seed)
            bounds = np.searchsorted(merged.draws, np.arange(1, n_parts) / n_parts).tolist()
            for key, (start, end) in zip(
                keys, pairwise([0, *bounds, len(merged.draws)]), strict=True
            ):
                yield packed(
                    (merged.observed.rows.between(start, end), merged.copies[start:end]), key
                )

    def merge(batches: Batches) -> Batches:
        if parts := list(unpacked(batches)):
            rows, copies = zip(*parts, strict=True)
            yield packed(Distinct.of(Rows.stack(rows), np.concatenate(copies), len(known), seed))

    return baskets.mapInArrow(deal, PICKLED).repartition(n_parts, "key").mapInArrow(merge, PICKLED)


class _ClusterRows(Source):
    def __init__(self, space: ItemSpace, parts: DataFrame, n_parts: int) -> None:
        super().__init__(space)
        self._parts, self._n_parts = parts, n_parts

    def reduce[Total](
        self, work: Callable[[Job, Distinct], Total], add: Callable[[list[Total]], Total]
    ) -> Total:
        def run(batches: Batches) -> Batches:
            with task_job() as job:
                totals = [work(job, part) for part in unpacked(batches)]
            return map(packed, totals)

        def collect(batches: Batches) -> Batches:
            if (total := next(totals := unpacked(batches), None)) is not None:
                yield packed(functools.reduce(lambda a, b: add([a, b]), totals, total))

        totals = self._parts.mapInArrow(run, PICKLED)
        if self._n_parts > _COLLECTORS:
            totals = totals.repartition(_COLLECTORS).mapInArrow(collect, PICKLED)
        return add(collected(totals))
