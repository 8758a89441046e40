"""Exact itemsets, and AC-Close on the exact counts of its cores."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import DoubleType, LongType, StructType

from frayed.core.arrays import Codes, Ints
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.parallel import Job, limits_threads
from frayed.exact.bounded_search import ExactSearch
from frayed.exact.frequent import ExactPlan
from frayed.exact.scope import Scope
from frayed.exact.search import rank_branches, tree_records
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets
from frayed.spark.item_counts import ItemCounts, counted_baskets
from frayed.spark.shards import Sharding
from frayed.spark.tasks import (
    PICKLED,
    Batches,
    fetched,
    kept,
    map_tables,
    packed,
    plain_errors,
    task_job,
)
from frayed.tables.patterns import Patterns
from frayed.tolerant.ac_close import CorePlan
from frayed.tolerant.lattice import Lattice

_NO_LENGTHS = np.zeros(0, np.int64)  # the driver has no rows to draw advice from
_NO_SCOPE = Scope.of(pa.array([], pa.large_string()))


def frequent(
    frame: DataFrame,
    *,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    kind: str = "all",
    top_k: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
) -> DataFrame:
    """As `frayed.frequent`, as a cached Spark frame in no order. The limit holds for each task.

    The baskets are the array column `items`, or the lines of `transaction` and `item`.
    """
    with counted_baskets(as_baskets(frame, items, transaction, item, quantity), frame) as counted:
        plan = ExactPlan.of(counted.n_rows, _NO_SCOPE, min_support, min_count, kind, top_k)
        labels, counts = counted.items(plan.goal.min_count, contains, exclude)
        scope = Scope.of(labels, min_length, max_length, contains, exclude, max_patterns)
        plan = ExactPlan.of(counted.n_rows, scope, min_support, min_count, kind, top_k)
        if len(scope.required):
            counted, counts = counted.holding(labels, scope.required)
        counts, n_rows = scope.usable(counts), counted.n_rows
        ranked = rank_branches(counts, n_rows, plan.goal.min_count)
        n_shards = Sharding.n_shards_for(frame, counts[ranked])
        sharding = Sharding(labels, counts, n_rows, ranked, kind != "all", n_shards)

        def search(batches: Batches) -> Iterator[pa.Table]:
            for shard in sharding.received(batches):
                with task_job() as job:
                    found = plan.run(ExactSearch(job, shard, scope.required))
                yield from (part.to_arrow() for part in plan.patterns(found, labels).parts())

        schema = StructType([counted.baskets.schema[ITEMS]])
        schema = schema.add("count", LongType()).add("support", DoubleType())
        result = map_tables(sharding.shuffled(counted.baskets), search, schema)
        if plan.top_k is not None:
            result = result.orderBy(sql.desc("count"), ITEMS).limit(plan.top_k)
        try:
            with plain_errors():
                result.persist().count()
        except LimitPassed:
            result.unpersist()
            raise plan.too_many(_NO_LENGTHS) from None
        return result


@limits_threads
def ac_close(
    frame: DataFrame,
    *,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    row_error: float = 0.2,
    column_error: float = 0.2,
    core_factor: float = 0.5,
    kind: str = "closed",
    keep_exact: bool = True,
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """As `frayed.ac_close`. Only the cores' counts reach the driver, which `threads` are for."""
    with counted_baskets(as_baskets(frame, items, transaction, item, quantity), frame) as counted:
        plan = CorePlan.of(
            counted.n_rows,
            _NO_SCOPE,
            min_support,
            min_count,
            row_error,
            column_error,
            core_factor,
            kind,
            keep_exact,
        )
        labels, counts = counted.items(plan.core_count, contains, exclude)
        scope = Scope.of(labels, min_length, max_length, contains, exclude, max_patterns)
        plan = replace(plan, scope=scope)
        ranked = plan.rank(counts)
        try:
            with plain_errors():
                records = _core_records(counted, labels, counts, ranked, plan)
        except LimitPassed:
            raise plan.too_many(_NO_LENGTHS) from None
    with Job("ac_close") as job:
        found = plan.finish(job, Lattice.from_records(job, records, counted.n_rows, ranked), labels)
    return found if len(found) else replace(found, hint="lower the threshold")


def _core_records(
    counted: ItemCounts, labels: pa.Array, counts: Ints, ranked: Ints, plan: CorePlan
) -> Codes:
    n_shards = Sharding.n_shards_for(counted.baskets, counts[ranked])
    sharding = Sharding(labels, counts, counted.n_rows, ranked, False, n_shards)
    goal = plan.goal

    def search(batches: Batches) -> Batches:
        for shard in sharding.received(batches):
            with task_job() as job:
                records, bounds = tree_records(job, shard, ranked, goal)
            branches = zip(shard.branches(ranked), np.split(records, bounds[1:-1]), strict=False)
            yield packed(
                dict(branches), key=goal.footprint.of(len(records) // 3, int(records[::3].sum()))
            )

    with kept(sharding.shuffled(counted.baskets).mapInArrow(search, PICKLED)) as pickled:
        goal.limit.less(0, pickled.agg(sql.sum("key")).collect()[0][0] or 0)
        trees = {branch: tree for part in fetched(pickled) for branch, tree in part.items()}
    goal.limit.less(sum(map(len, trees.values())) // 3, 0)
    return np.concatenate([np.zeros(0, np.uint32), *(trees[branch] for branch in sorted(trees))])
