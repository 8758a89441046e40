"""A Spark frame as a table that can be shown and written."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from frayed.core.arrays import Ints
from frayed.core.errors import counted
from frayed.spark.tasks import as_table, tables_of
from frayed.tables.plain import PlainTable
from frayed.tables.table import Table


@dataclass(frozen=True, repr=False)
class Streamed(Table):
    """It passes through the driver a partition at a time."""

    noun: str
    frame: DataFrame

    def __len__(self) -> int:
        return self.frame.count()

    @property
    def title(self) -> str:
        return counted(len(self), self.noun)

    def arrow_parts(self) -> Iterator[pa.Table]:
        return tables_of(self.frame)

    def to_arrow(self) -> pa.Table:
        return as_table(self.frame)

    def _select(self, chosen: Ints | slice) -> Any:
        frame = self.frame.limit(chosen.stop) if isinstance(chosen, slice) else self.frame
        return PlainTable("", as_table(frame)).take(chosen)
