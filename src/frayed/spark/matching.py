"""Matches rows to patterns as a transform of a Spark frame."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, DoubleType, IntegralType, LongType, StringType, StructType

from frayed.core.errors import InputError
from frayed.layouts.column_names import Columns
from frayed.matching.match import match_table
from frayed.spark.columns import ITEMS, as_baskets
from frayed.spark.tasks import Batches, map_tables, spark_type, task_threads
from frayed.tables.patterns import Patterns, check_patterns
from frayed.tables.transactions import Transactions


def match(
    patterns: Patterns,
    frame: DataFrame,
    *,
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    max_missing: int | None = None,
) -> DataFrame:
    """As `frayed.match`, lazily. The frame's other columns stand in the place of `row_id`."""
    # A run on no items checks the options now, and shows the columns.
    added = match_table(check_patterns(patterns), [[]], max_missing=max_missing).column_names[1:]
    baskets = as_baskets(frame, items, transaction, item, quantity)
    *carried, listed = baskets.schema.fields
    if taken := [field.name for field in carried if field.name.lower() in added]:
        raise InputError(f"match adds the column {taken[0]!r}; rename the frame's own")
    if transaction is None and len(carried) < len(frame.columns) - 1:
        raise InputError(f"match cannot keep a second column named {ITEMS}; rename it")
    kinds = listed.dataType.elementType, spark_type(patterns.labels.type)  # type: ignore[attr-defined]
    label = kinds[0] if kinds[0] == kinds[1] or not len(patterns) else StringType()
    if all(isinstance(kind, IntegralType) for kind in kinds):
        label = LongType()
    schema = StructType(carried).add("pattern", LongType()).add("score", DoubleType())
    schema = schema.add("missing", ArrayType(label)).add("extra", ArrayType(label))
    if "probability" in added:
        schema = schema.add("probability", DoubleType())

    def match_batches(batches: Batches) -> Iterator[pa.Table]:
        for batch in batches:
            tx, threads = Transactions.from_baskets(batch[ITEMS]), task_threads()
            found = match_table(patterns, tx, max_missing=max_missing, threads=threads)
            others = (column.take(found["row_id"]) for column in batch.columns[:-1])
            yield pa.table([*others, *found.select(added).columns], schema.names)

    return map_tables(baskets, match_batches, schema)
