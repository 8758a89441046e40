"""A Spark frame's columns as baskets."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, GroupedData, Window
from pyspark.sql import functions as sql
from pyspark.sql.types import ArrayType, AtomicType, FractionalType, NumericType

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.options import several
from frayed.core.rows import Rows
from frayed.layouts.baskets import from_lists
from frayed.layouts.column_names import Columns, find_column
from frayed.spark.tasks import Batches, gathered

ITEMS = "items"
_LINE = "place of the line"


def column_named(frame: DataFrame, option: str, wanted: Any) -> str:
    return frame.columns[find_column(option, wanted, frame.columns)]


def quoted(name: str) -> Column:
    return sql.col("`" + name.replace("`", "``") + "`")


def as_baskets(
    frame: DataFrame,
    items: str,
    transaction: Columns,
    item: str | None,
    quantity: str | None,
    by: Columns = None,
    *,
    splits_orders: bool = True,
) -> DataFrame:
    """A row per basket, with the array column `ITEMS` last and the other columns before it."""
    if not isinstance(frame, DataFrame):
        raise InputError(f"expected a Spark DataFrame, and got {type(frame).__name__}")
    for option, wanted in (("by", by), ("transaction", transaction)):
        if any(column_named(frame, option, name).lower() == ITEMS for name in several(wanted)):
            raise InputError(f"`{option}` cannot be a column named {ITEMS}; rename it")
    if (transaction, item, quantity) != (None, None, None):
        if transaction is None or item is None:
            raise InputError("long data need both `transaction` and `item`")
        keys = [column_named(frame, "transaction", name) for name in several(transaction)]
        groups = [column_named(frame, "by", name) for name in several(by)]
        for key in keys:
            is_float = isinstance(frame.schema[key].dataType, FractionalType)
            frame = frame.where(quoted(key).cast("string") != ("NaN" if is_float else ""))
        if quantity is not None:
            name = column_named(frame, "quantity", quantity)
            if not isinstance(frame.schema[name].dataType, NumericType):
                raise InputError(f"`quantity` {name!r} must hold numbers; cast it first")
            frame = frame.where(sql.coalesce(quoted(name) > 0, sql.lit(True)))
        basket = sql.collect_set(quoted(column_named(frame, "item", item))).alias(items := ITEMS)
        frame = by_order(frame, keys, groups, splits_orders=splits_orders).agg(basket)
    name = column_named(frame, "items", items)
    kind = frame.schema[name].dataType
    if not isinstance(kind, ArrayType) or not isinstance(kind.elementType, AtomicType):
        raise InputError(
            f"`items` {name!r} holds {kind.simpleString()}, not arrays of plain labels; "
            "for a line per order and item, give `transaction` and `item`"
        )
    others = (quoted(other) for other in frame.columns if other != name and other.lower() != ITEMS)
    return frame.select(*others, quoted(name).cast(ArrayType(kind.elementType)).alias(ITEMS))


def by_order(
    lines: DataFrame, keys: list[str], groups: list[str], *, splits_orders: bool
) -> GroupedData:
    """An order's group is its first filled cell, as with `carry`.

    With `splits_orders`, a line that names another group is of another order with the same id.
    """
    if others := [name for name in groups if name not in keys]:
        lines = lines.withColumn(_LINE, sql.monotonically_increasing_id())
    for name in others:
        is_filled = sql.trim(quoted(name).cast("string")) != ""
        first = sql.min_by(quoted(name), sql.when(is_filled, sql.col(_LINE)))
        first = first.over(Window.partitionBy(*map(quoted, keys)))
        own = sql.when(is_filled, quoted(name)).otherwise(first)
        lines = lines.withColumn(name, own if splits_orders else first)
    return lines.groupBy(*map(quoted, dict.fromkeys([*keys, *groups])))


def coded_parts(batches: Batches, known: pa.Array) -> Iterator[Rows]:
    """A task's baskets, by the local reader's rules, without the unknown items."""
    for table in gathered(batches):
        rows, own, *_ = from_lists(table[ITEMS])
        yield rows.rename(labels.recode(own, known))
