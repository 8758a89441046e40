"""What one pass over the baskets tells the driver: their number, and the counts of items."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.types import FractionalType

from frayed.core import labels
from frayed.core.arrays import Integers, Ints
from frayed.core.errors import InputError
from frayed.core.labels import named_labels, plain_array
from frayed.core.rows import MAX_ENTRIES
from frayed.spark.columns import ITEMS
from frayed.spark.tasks import as_table, kept, plain_errors

MOST_ITEMS = 5_000_000  # that the driver holds and sends to each task
_NUMBER = re.compile(r"-?\d+\.?\d*(e[+-]?\d+)?")


@dataclass(frozen=True)
class ItemCounts:
    """Baskets and their number. Their items are counted on demand."""

    baskets: DataFrame
    n_rows: int

    @property
    def _counts(self) -> DataFrame:
        entries = sql.explode(sql.array_distinct(ITEMS)).alias("item")
        return self.baskets.select(entries).groupBy("item").count()

    def items(self, least: int, *named: Any, most: int | None = None) -> tuple[pa.Array, Ints]:
        """The sorted labels and the counts of the common items, and of the named ones."""
        texts = [str(label) for wanted in named for label in named_labels(wanted)]
        is_named = sql.col("item").cast("string").isin(texts)
        if isinstance(self._counts.schema["item"].dataType, FractionalType):  # 7 is 7.0 there
            is_named = sql.col("item").isin(
                [float(text) for text in texts if _NUMBER.fullmatch(text)]
            )
        common = self._counts.where(is_named | (sql.col("count") >= least))
        ranked = common.orderBy(is_named.desc(), sql.desc("count"), "item")
        table = as_table(ranked.limit(most or MOST_ITEMS + 1))
        if len(table) > MOST_ITEMS:
            raise InputError(f"over {MOST_ITEMS:,} items reach the threshold; raise `min_count`")
        _, known = labels.encode(plain_array(table["item"]))
        return known, _counts_of(known, table)

    def holding(self, known: pa.Array, required: Integers) -> tuple[ItemCounts, Ints]:
        """Only the rows that hold the required items, and the counts of the known ones there."""
        baskets = self.baskets
        for label in known.take(required).to_pylist():
            baskets = baskets.where(sql.array_contains(ITEMS, label))
        counted = ItemCounts(baskets, baskets.count())
        return counted, counted._counts_among(known)

    def _counts_among(self, known: pa.Array) -> Ints:
        schema = self._counts.select("item").schema
        listed = self.baskets.sparkSession.createDataFrame(list(zip(known.to_pylist())), schema)
        return _counts_of(known, as_table(self._counts.join(listed, "item")))


def _counts_of(known: pa.Array, table: pa.Table) -> Ints:
    places = labels.recode(known, plain_array(table["item"]))
    return np.append(table["count"].to_numpy(), 0)[places]


@contextmanager
def counted_baskets(baskets: DataFrame, frame: DataFrame) -> Iterator[ItemCounts]:
    """The baskets are kept for several passes, unless they are just the user's cached `frame`."""
    own = baskets.select(ITEMS)
    is_ready = frame.is_cached and frame.columns == baskets.columns
    with plain_errors(), nullcontext(own) if is_ready else kept(own) as cached:
        n_rows = cached.count()
        if not 0 < n_rows <= MAX_ENTRIES:
            raise InputError(f"the data have {n_rows:,} rows; give from 1 to {MAX_ENTRIES:,}")
        yield ItemCounts(cached, n_rows)
