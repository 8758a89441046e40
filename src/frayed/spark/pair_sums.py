"""`pairs` on Spark: tasks sum the counts and test them, a block at a time."""

from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from frayed.association.column_model import FREE
from frayed.association.pair_counts import PairCounter, PairCounts
from frayed.association.pair_tests import Margins, PairTester
from frayed.association.pairs import MAX_PAIRS, PairPlan
from frayed.core.arrays import Ints, sums_by
from frayed.core.parallel import limits_threads
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets, coded_parts
from frayed.spark.item_counts import counted_baskets
from frayed.spark.tasks import (
    PICKLED,
    Batches,
    collected,
    fetched,
    n_cores,
    packed,
    task_job,
    unpacked,
)
from frayed.tables.patterns import Patterns

_BLOCKS_PER_TASK = 8


@limits_threads
def pairs(
    frame: DataFrame,
    *,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    fdr: float = 0.05,
    direction: str = "both",
    min_item_count: int = 1,
    exclude: Any = None,
    max_patterns: int = MAX_PAIRS,
    threads: int | None = None,
) -> Patterns:
    """As `frayed.pairs`. The driver gets the counts of items and lengths, and the likely pairs."""
    with counted_baskets(as_baskets(frame, items, transaction, item, quantity), frame) as counted:
        labels, counts = counted.items(1)
        plan = PairPlan.of(labels, fdr, direction, min_item_count, exclude, max_patterns)
        lengths = _rows_by_length(counted.baskets, labels)
        tester = plan.tester(Margins(counts, lengths, np.full(len(labels), FREE)))
        for scored in fetched(_tested(counted.baskets, labels.take(tester.codes), tester)):
            plan.add(scored)
        return plan.patterns(tester, counted.n_rows)


def _rows_by_length(baskets: DataFrame, known: pa.Array) -> Ints:
    def count(batches: Batches) -> Batches:
        for rows in coded_parts(batches, known):
            yield packed(np.unique(rows.lengths, return_counts=True))

    parts = collected(baskets.mapInArrow(count, PICKLED))
    lengths, n_rows = map(np.concatenate, zip(*parts, strict=True))
    return sums_by(lengths, n_rows).astype(np.int64)


def _tested(baskets: DataFrame, known: pa.Array, tester: PairTester) -> DataFrame:
    """For each block, the pairs that reach the tester's level, pickled."""
    blocks = tester.blocks()

    def count(batches: Batches) -> Batches:
        for rows in coded_parts(batches, known):
            with task_job():
                counter = PairCounter(rows, len(known))
            for place, block in enumerate(blocks):
                yield packed((place, np.array(counter.count(block), np.uint32)), place)

    def test(batches: Batches) -> Batches:
        totals: dict[int, PairCounts] = {}
        for place, narrow in unpacked(batches):
            part = PairCounts(*narrow.astype(np.int64))
            totals[place] = PairCounts.total([totals[place], part]) if place in totals else part
        for place, met in totals.items():
            with task_job():
                scored = tester.test(blocks[place], met)
            yield packed(scored)

    # A task takes longer to start than a block takes to test.
    n_tasks = max(min(len(blocks), n_cores(baskets)), len(blocks) // _BLOCKS_PER_TASK, 1)
    return baskets.mapInArrow(count, PICKLED).repartition(n_tasks, "key").mapInArrow(test, PICKLED)
