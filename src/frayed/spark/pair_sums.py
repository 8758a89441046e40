"""`pairs` on Spark: tasks sum the counts, and the driver tests them, a block at a time."""

from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from frayed.association.column_model import FREE
from frayed.association.pair_counts import PairCounter, PairCounts
from frayed.association.pair_tests import Margins
from frayed.association.pairs import MAX_PAIRS, PairPlan
from frayed.core.arrays import Ints, sums_by
from frayed.core.parallel import limits_threads
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets, coded_parts
from frayed.spark.item_counts import counted_baskets
from frayed.spark.tasks import PICKLED, Batches, fetched, packed, task_job, unpacked
from frayed.tables.patterns import Patterns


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
    """As `frayed.pairs`. Only the counts of items, lengths and pairs reach the driver."""
    with counted_baskets(as_baskets(frame, items, transaction, item, quantity)) as counted:
        labels, counts = counted.items(1)
        plan = PairPlan.of(labels, fdr, direction, min_item_count, exclude, max_patterns)
        lengths = _rows_by_length(counted.baskets, labels)
        tester = plan.tester(Margins(counts, lengths, np.full(len(labels), FREE)))
        blocks = tester.blocks()
        for place, met in fetched(_pair_counts(counted.baskets, labels.take(tester.codes), blocks)):
            plan.add(tester.test(blocks[place], met))
        return plan.patterns(tester, counted.n_rows)


def _rows_by_length(baskets: DataFrame, known: pa.Array) -> Ints:
    def count(batches: Batches) -> Batches:
        for rows in coded_parts(batches, known):
            yield packed(np.unique(rows.lengths, return_counts=True))

    parts = unpacked(baskets.mapInArrow(count, PICKLED).toArrow().to_batches())
    lengths, n_rows = map(np.concatenate, zip(*parts, strict=True))
    return sums_by(lengths, n_rows).astype(np.int64)


def _pair_counts(baskets: DataFrame, known: pa.Array, blocks: list[range]) -> DataFrame:
    """Each block's place and its counts over all rows, pickled."""

    def count(batches: Batches) -> Batches:
        for rows in coded_parts(batches, known):
            with task_job():
                counter = PairCounter(rows, len(known))
            for place, block in enumerate(blocks):
                yield packed((place, counter.count(block)), place)

    def add(batches: Batches) -> Batches:
        totals: dict[int, PairCounts] = {}
        for place, part in unpacked(batches):
            totals[place] = PairCounts.total([totals[place], part]) if place in totals else part
        return map(packed, totals.items())

    counts = baskets.mapInArrow(count, PICKLED)
    return counts.repartition(max(1, len(blocks)), "key").mapInArrow(add, PICKLED)
