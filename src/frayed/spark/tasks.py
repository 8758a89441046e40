"""Runs Python inside Spark's tasks. Arrays travel as one binary cell, which the JVM only copies."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type
from pyspark.sql.types import ArrayType, DataType, StringType, StructField, StructType

from frayed.core.errors import InputError, TooManyPatterns
from frayed.core.limits import LimitPassed
from frayed.core.parallel import Job, thread_limit

Batches = Iterator[pa.RecordBatch]
PICKLED = "key long, value binary"
_OURS = {kind.__name__: kind for kind in (InputError, TooManyPatterns, LimitPassed)}
_PART_ROWS = 1 << 17
_KEYS: dict[int, list[int]] = {}  # Spark's hash is the same in every session


def task_threads() -> int:
    context = TaskContext.get()
    return context.cpus() if context else 1


@contextmanager
def task_job() -> Iterator[Job]:
    with thread_limit(task_threads()), Job("task") as job:
        yield job


def packed(value: object, key: int = 0) -> pa.RecordBatch:
    return pa.record_batch({"key": [key], "value": [pickle.dumps(value, pickle.HIGHEST_PROTOCOL)]})


def unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    return (pickle.loads(cell.as_buffer()) for batch in batches for cell in batch["value"])


def fetched(pickled: DataFrame) -> Iterator[Any]:
    """The values that tasks `packed`, on the driver, a partition at a time."""
    return (pickle.loads(row.value) for row in pickled.toLocalIterator(prefetchPartitions=True))


def collected(pickled: DataFrame) -> list[Any]:
    """The same from one job, for what is small."""
    return [pickle.loads(row.value) for row in pickled.collect()]


def gathered(batches: Batches) -> Iterator[pa.Table]:
    """Spark's small batches, joined into tables that are worth a kernel's while."""
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(len, waiting)) >= _PART_ROWS or sum(b.nbytes for b in waiting) >= 1 << 25:
            yield pa.Table.from_batches(waiting)
            waiting = []
    if waiting:
        yield pa.Table.from_batches(waiting)


def spark_type(kind: pa.DataType) -> DataType:
    """Spark 3.5 knows neither large lists nor large texts."""
    if pa.types.is_large_list(kind):
        return ArrayType(spark_type(kind.value_type))
    if pa.types.is_struct(kind):
        return spark_schema(kind)
    return StringType() if pa.types.is_large_string(kind) else from_arrow_type(kind)


def spark_schema(fields: Iterable[pa.Field]) -> StructType:
    return StructType([StructField(field.name, spark_type(field.type)) for field in fields])


def _arrow_type(kind: DataType, timed: pa.DataType) -> pa.DataType:
    """Each version of Spark has its own way to name a time zone, so moments keep type `timed`."""
    if "timestamp" not in kind.simpleString():
        return to_arrow_type(kind)
    return pa.list_(timed.value_type) if pa.types.is_large_list(timed) else timed


def _fitted(table: pa.Table, schema: StructType) -> pa.Table:
    """With the very types that Spark expects."""
    pairs = zip(table.columns, schema.fields, strict=True)
    return pa.table(
        [own.cast(_arrow_type(to.dataType, own.type)) for own, to in pairs], schema.names
    )


def _plain_names(n_columns: int) -> list[str]:
    """Spark's Arrow functions take a dot in a name for a field of a struct."""
    return [f"column_{place}" for place in range(n_columns)]


def tables_of(frame: DataFrame) -> Iterator[pa.Table]:
    """The frame on the driver, in one or more parts. Spark 3.5 has no `toArrow`."""
    names, is_empty = frame.columns, True
    plain = frame.toDF(*_plain_names(len(names)))
    for table in fetched(plain.mapInArrow(lambda parts: map(packed, gathered(parts)), PICKLED)):
        is_empty = False
        yield _fitted(table, frame.schema)
    if is_empty:
        kinds = (_arrow_type(field.dataType, pa.null()) for field in frame.schema)
        yield pa.table([pa.array([], kind) for kind in kinds], names)


def as_table(frame: DataFrame) -> pa.Table:
    return pa.concat_tables(tables_of(frame))


def map_tables(
    frame: DataFrame, work: Callable[[Batches], Iterable[pa.Table]], schema: StructType
) -> DataFrame:
    names, fields = frame.columns, zip(_plain_names(len(schema)), schema.fields, strict=True)
    plain = StructType([StructField(name, field.dataType) for name, field in fields])

    def run(batches: Batches) -> Batches:
        for table in work(batch.rename_columns(names) for batch in batches):
            yield from _fitted(table, plain).to_batches()

    return frame.toDF(*_plain_names(len(names))).mapInArrow(run, plain).toDF(*schema.names)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raises an error of ours from a task as itself, and not inside Spark's."""
    try:
        yield
    except Exception as failure:
        found = re.search(rf"frayed\.[\w.]+\.({'|'.join(_OURS)})(?:: (.*))?$", str(failure), re.M)
        if found:
            raise _OURS[found[1]](found[2]) from None
        if "No module named 'frayed'" in str(failure):
            raise InputError(
                "the executors' Python lacks frayed; install it there, or set PYSPARK_PYTHON"
            ) from None
        raise


@contextmanager
def kept(frame: DataFrame) -> Iterator[DataFrame]:
    """The frame, cached for several passes unless its owner has done so."""
    if frame.is_cached:
        yield frame
        return
    try:
        yield frame.persist()
    finally:
        frame.unpersist()


def keys_of_partitions(frame: DataFrame, n_partitions: int) -> list[int]:
    """For each partition, a key that Spark's hash sends there."""
    if n_partitions not in _KEYS:
        keys = frame.sparkSession.range(0, 64 * n_partitions, 1, 1)
        keys = keys.select("id", sql.pmod(sql.hash("id"), sql.lit(n_partitions)))
        key_of = {partition: key for key, partition in keys.collect()}
        _KEYS[n_partitions] = [key_of.get(partition, 0) for partition in range(n_partitions)]
    return _KEYS[n_partitions]


def n_cores(frame: DataFrame) -> int:
    """Spark Connect does not say, but cuts a range into a part for each."""
    parts = frame.sparkSession.range(1 << 16).select(sql.spark_partition_id().alias("part"))
    return 1 + parts.tail(1)[0]["part"]
