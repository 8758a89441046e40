"""A Spark frame as baskets, and what one pass over them tells the driver."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import ArrayType, AtomicType, FractionalType, NumericType

from frayed.core import labels
from frayed.core.errors import InputError
from frayed.core.rows import MAX_ENTRIES, Array, Rows
from frayed.exact.scope import named_labels
from frayed.layouts.baskets import from_lists
from frayed.layouts.frame import Columns, find_column, several, whole
from frayed.spark.tasks import Batches, gathered, kept, plain_errors

ITEMS = "items"
MOST_ITEMS = 5_000_000  # that the driver holds and sends to each task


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
) -> DataFrame:
    """A row per basket, with the array column `ITEMS` last and the other columns before it."""
    if not isinstance(frame, DataFrame):
        raise InputError(f"expected a Spark DataFrame, and got {type(frame).__name__}")
    if (transaction, item, quantity) != (None, None, None):
        if transaction is None or item is None:
            raise InputError("long data need both `transaction` and `item`")
        keys = [column_named(frame, "transaction", name) for name in several(transaction)]
        groups = [column_named(frame, "by", name) for name in several(by)]
        for key in keys:
            frame = frame.where(quoted(key).cast("string") != "")
        if quantity is not None:
            name = column_named(frame, "quantity", quantity)
            if not isinstance(frame.schema[name].dataType, NumericType):
                raise InputError(f"`quantity` {name!r} must hold numbers; cast it first")
            frame = frame.where(sql.coalesce(quoted(name) > 0, sql.lit(True)))
        basket = sql.collect_set(quoted(column_named(frame, "item", item))).alias(items := ITEMS)
        frame = frame.groupBy(*map(quoted, dict.fromkeys([*keys, *groups]))).agg(basket)
    name = column_named(frame, "items", items)
    kind = frame.schema[name].dataType
    if not isinstance(kind, ArrayType) or not isinstance(kind.elementType, AtomicType):
        raise InputError(
            f"`items` {name!r} holds {kind.simpleString()}, not arrays of plain labels; "
            "for a line per order and item, give `transaction` and `item`"
        )
    others = (quoted(other) for other in frame.columns if other not in (name, ITEMS))
    return frame.select(*others, quoted(name).cast(ArrayType(kind.elementType)).alias(ITEMS))


@dataclass(frozen=True)
class Census:
    """Baskets and their number."""

    baskets: DataFrame
    n_rows: int

    @property
    def _counts(self) -> DataFrame:
        entries = sql.explode(sql.array_distinct(ITEMS)).alias("item")
        return self.baskets.select(entries).groupBy("item").count()

    def items(self, least: int, *named: Any, most: int | None = None) -> tuple[pa.Array, Array]:
        """The sorted labels and the counts of the common items, and of the named ones."""
        texts = [str(label) for wanted in named for label in named_labels(wanted)]
        is_named = sql.col("item").cast("string").isin(texts)
        if isinstance(self._counts.schema["item"].dataType, FractionalType):  # 7 is 7.0 there
            is_named = sql.col("item").isin([sql.lit(text).try_cast("double") for text in texts])
        common = self._counts.where(is_named | (sql.col("count") >= least))
        ranked = common.orderBy(is_named.desc(), sql.desc("count"), "item")
        table = ranked.limit(most or MOST_ITEMS + 1).toArrow()
        if len(table) > MOST_ITEMS:
            raise InputError(f"over {MOST_ITEMS:,} items reach the threshold; raise `min_count`")
        _, known = labels.encode(whole(table["item"]))
        return known, _counts_of(known, table)

    def holding(self, known: pa.Array, required: Array) -> tuple["Census", Array]:
        """Only the rows that hold the required items, and the counts of the known ones there."""
        baskets = self.baskets
        for label in known.take(required).to_pylist():
            baskets = baskets.where(sql.array_contains(ITEMS, label))
        census = Census(baskets, baskets.count())
        return census, census._counts_among(known)

    def _counts_among(self, known: pa.Array) -> Array:
        listed = self.baskets.sparkSession.createDataFrame(pa.table({"item": known}))
        return _counts_of(known, self._counts.join(listed, "item").toArrow())


def _counts_of(known: pa.Array, table: pa.Table) -> Array:
    places = labels.recode(known, whole(table["item"]))
    return np.append(table["count"].to_numpy(), 0)[places]


@contextmanager
def census_of(baskets: DataFrame) -> Iterator[Census]:
    with plain_errors(), kept(baskets.select(ITEMS)) as cached:
        n_rows = cached.count()
        if not 0 < n_rows <= MAX_ENTRIES:
            raise InputError(f"the data have {n_rows:,} rows; give from 1 to {MAX_ENTRIES:,}")
        yield Census(cached, n_rows)


def coded_parts(batches: Batches, known: pa.Array) -> Iterator[Rows]:
    """A task's baskets, by the local reader's rules, without the unknown items."""
    for table in gathered(batches):
        rows, own, *_ = from_lists(table[ITEMS])
        yield rows.rename(labels.recode(own, known))
