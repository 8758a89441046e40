"""Runs a local miner on each group of rows, such as each store."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql
from pyspark.sql.types import StructField, StructType

import frayed
from frayed.core import labels
from frayed.core.errors import InputError, check_choice
from frayed.core.labels import named_labels
from frayed.core.options import several
from frayed.layouts.column_names import Columns
from frayed.spark.columns import ITEMS, as_baskets, column_named, quoted
from frayed.spark.tasks import Batches, map_tables, spark_schema, task_threads
from frayed.tables.transactions import Transactions


def per_group(
    frame: DataFrame,
    by: Columns,
    *,
    miner: str = "summarize",
    items: str = ITEMS,
    transaction: Columns = None,
    item: str | None = None,
    quantity: str | None = None,
    **options: Any,
) -> DataFrame:
    """The columns `by`, then those of a miner, which gets `options`. One task holds each group.

    A share, such as `min_support`, is a share of the group's rows.
    """
    check_choice("miner", miner, frayed._MINERS)
    baskets = as_baskets(frame, items, transaction, item, quantity, by)
    keys = [column_named(baskets, "by", name) for name in several(by)]
    named = {
        name: named_labels(options.pop(name)) for name in ("contains", "exclude") if name in options
    }
    # A run on no items checks the options here, and shows the columns.
    columns = getattr(frayed, miner)([[]], **options).to_arrow().schema
    if not keys or set(keys) & set(columns.names):
        raise InputError(f"`by` must name columns other than {', '.join(columns.names)}")
    own = [baskets.schema[name] for name in (*keys, ITEMS)]
    fields = [*own, *spark_schema(columns).fields[1:]]
    schema = StructType([StructField(field.name, field.dataType) for field in fields])

    def mine(group: pa.Table) -> pa.Table:
        tx = Transactions.from_baskets(group[ITEMS])
        # A group may lack a named item, which in one data set would be a typing error.
        present = {name: _among(wanted, tx.labels) for name, wanted in named.items()}
        given = {"threads": task_threads()} | options | present
        found = getattr(frayed, miner)(tx, **given).to_arrow()
        if present.get("contains") != named.get("contains"):
            found = found[:0]
        repeated = (group[key].take(np.zeros(len(found), np.int64)) for key in keys)
        return pa.table([*repeated, *found.columns], schema.names)

    # A window brings each group's rows together, and marks the first.
    columns = [*map(quoted, keys), sql.col(ITEMS)]
    is_first = sql.row_number().over(Window.partitionBy(*columns[:-1]).orderBy(sql.lit(0))) == 1
    marked = baskets.select(*columns, is_first.alias("starts a group"))
    return map_tables(marked, lambda batches: map(mine, _groups(batches)), schema)


def _groups(batches: Batches) -> Iterator[pa.Table]:
    parts: list[pa.RecordBatch] = []
    for batch in batches:
        done = 0
        for start in np.flatnonzero(batch.columns[-1]).tolist():
            if parts or start:
                yield pa.Table.from_batches([*parts, batch[done:start]])
            parts, done = [], start
        parts.append(batch[done:])
    if parts:
        yield pa.Table.from_batches(parts)


def _among(wanted: list[Any], known: pa.Array) -> list[Any]:
    codes = labels.recode(labels.from_python(wanted), known)
    return [label for label, code in zip(wanted, codes, strict=True) if code >= 0]
