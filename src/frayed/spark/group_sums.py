"""`contrast` on Spark: tasks count matches by group and row length, and the driver tests them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from frayed.core.arrays import Ints, pair_keys, split_keys, sums_by
from frayed.core.labels import plain_array, recode
from frayed.core.parallel import limits_threads, thread_limit
from frayed.groups.candidates import SAMPLE_ROWS
from frayed.groups.contrast import contrast_of
from frayed.groups.contrast_table import Contrast
from frayed.groups.evidence import Cells
from frayed.groups.grouped_rows import GroupedRows, matched_cells, row_cells
from frayed.groups.grouping import MOST_GROUPS, Grouping, grouping_of, too_many_groups
from frayed.groups.item_shares import Listed, holders
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets, column_named, quoted
from frayed.spark.summary import summarize
from frayed.spark.tasks import (
    PICKLED,
    Batches,
    as_table,
    fetched,
    gathered,
    kept,
    packed,
    plain_errors,
    task_threads,
)
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions

_MOST_LABELS = 10 * MOST_GROUPS  # days, before they become periods


@limits_threads
def contrast(
    frame: DataFrame,
    *,
    by: str,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    patterns: Patterns | None = None,
    period: str | None = None,
    against: Any = None,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Contrast:
    """As `frayed.contrast`, with `by` a column. Only sums and bounded samples reach the driver."""
    baskets = as_baskets(frame, items, transaction, item, quantity, by, splits_orders=False)
    return contrast_of_baskets(baskets, by, patterns, period, against, exclude, seed)


def contrast_of_baskets(
    baskets: DataFrame,
    by: str,
    patterns: Patterns | None = None,
    period: str | None = None,
    against: Any = None,
    exclude: Any = None,
    seed: int = 0,
) -> Contrast:
    label = quoted(name := column_named(baskets, "by", by))
    if baskets.schema[name].dataType.typeName().startswith("timestamp"):
        label = sql.to_date(label)
    with plain_errors(), kept(baskets.select(label.alias("label"), ITEMS)) as cached:
        seen = as_table(cached.groupBy("label").count().limit(_MOST_LABELS + 1))
        if len(seen) > _MOST_LABELS:
            raise too_many_groups()
        labels = plain_array(seen["label"])
        grouping = grouping_of(labels, period, against, seen["count"].to_numpy())
        labelled = cached.where(sql.col("label").cast("string") != "")
        rows = _ClusterGroups(grouping, labelled, labels)
        n_rows = int(seen["count"].to_numpy().sum())
        return contrast_of(
            rows, n_rows, patterns, exclude, seed, by=by, period=period, against=against
        )


@dataclass(frozen=True)
class _ClusterGroups(GroupedRows):
    grouping: Grouping  # of `labels`
    frame: DataFrame
    labels: pa.Array

    def summary(self, exclude: Any, seed: int) -> Patterns:
        return summarize(self.frame, exclude=exclude, seed=seed)

    def sample(self, known: pa.Array, sizes: Ints, seed: int) -> tuple[Transactions, Ints]:
        place = sql.row_number().over(Window.partitionBy("label").orderBy(sql.rand(seed)))
        per_label = -(-SAMPLE_ROWS * len(sizes) // len(self.labels))
        table = as_table(self.frame.withColumn("place", place).where(sql.col("place") <= per_label))
        tx, groups = _grouped(table, self.labels, self.grouping.of_row)
        return Transactions(tx.coded(known), known), groups

    def all_cells(self) -> Cells:
        return self._total(lambda tx, groups: [row_cells(tx, groups)])

    def cells(self, patterns: Patterns) -> Iterator[tuple[Patterns, Cells]]:
        def matches(tx: Transactions, groups: Ints) -> Iterator[Cells]:
            start = 0
            for part, own in matched_cells(tx, groups, patterns):
                yield own._replace(patterns=own.patterns + start)
                start += len(part)

        yield patterns, self._total(matches)

    def holders(self, lines: Listed) -> Ints:
        labels, groups = self.labels, self.grouping.of_row

        def count(batches: Batches) -> Batches:
            for table in gathered(batches):
                with thread_limit(task_threads()):
                    held = holders(*_grouped(table, labels, groups), lines)
                yield packed(held)

        none = np.zeros((3, len(lines.itemsets.items)), np.int64)
        return sum(fetched(self.frame.mapInArrow(count, PICKLED)), none)

    def _total(self, cells_of: Callable[[Transactions, Ints], Iterable[Cells]]) -> Cells:
        labels, groups = self.labels, self.grouping.of_row  # a task cannot be sent the frame

        def count(batches: Batches) -> Batches:
            for table in gathered(batches):
                with thread_limit(task_threads()):
                    parts = [_summed([own]) for own in cells_of(*_grouped(table, labels, groups))]
                yield packed(_summed(parts))

        total = Cells(*np.zeros((5, 0), np.int64))
        for part in fetched(self.frame.mapInArrow(count, PICKLED)):
            total = _summed([total, part])
        return total


def _grouped(table: pa.Table, labels: pa.Array, groups: Ints) -> tuple[Transactions, Ints]:
    of_row = np.append(groups, -1)[recode(plain_array(table["label"]), labels)]
    return Transactions.from_baskets(table[ITEMS]).take(of_row >= 0), of_row[of_row >= 0]


def _summed(parts: list[Cells]) -> Cells:
    cells = Cells(*map(np.concatenate, zip(*parts, strict=True)))
    strata, of_cell = np.unique(pair_keys(cells.groups, cells.lengths), return_inverse=True)
    keys, places = np.unique(pair_keys(cells.patterns, of_cell), return_inverse=True)
    patterns, stratum = split_keys(keys)
    counts = sums_by(places, cells.counts, len(keys)).astype(np.int64)
    return Cells(patterns, *split_keys(strata[stratum]), counts, np.zeros(len(keys)))
