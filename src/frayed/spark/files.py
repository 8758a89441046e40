"""Reads Parquet and delimited text on Spark, with the local readers inside the tasks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from frayed.core.errors import InputError
from frayed.core.labels import decode
from frayed.core.options import several
from frayed.layouts.frame import as_frame
from frayed.readers import parquet
from frayed.readers.delimited import Delimited
from frayed.readers.frames import Piece, from_frame
from frayed.readers.laid_out import read_planned
from frayed.readers.numbered import read_numbered
from frayed.readers.options import ReadOptions
from frayed.readers.pieces import read_piece
from frayed.readers.read import combine
from frayed.readers.source import EmptyFile, Source
from frayed.spark.columns import ITEMS, quoted
from frayed.spark.tasks import Batches, as_table, gathered, map_tables, spark_schema

_SAMPLE_ROWS = 2000
_LOCAL_ONLY = ("carry", "value", "map_items", "time", "fill_down", "transpose", "skip_footer")


def read_baskets(
    session: SparkSession, paths: list[str], options: ReadOptions, by: list[str]
) -> tuple[DataFrame, str]:
    """The columns `by`, `row_id` if there are ids, and `ITEMS`; and how they were read."""
    if local := [name for name in _LOCAL_ONLY if name in options.given]:
        raise InputError(f"`spark` does not take `{local[0]}`; convert the data with inspect first")
    files = session.read.format("binaryFile").load(paths).select("path").limit(1).collect()
    if not files:
        raise InputError(f"{paths[0]} is empty; give a file with at least one row")
    if by and options.transaction is not None:
        options = replace(options, transaction=[*several(options.transaction), *by])
    elif by:
        options = replace(options, id_column=by[0])
    is_parquet = files[0].path.lower().endswith(parquet.ENDINGS)
    frame, first, read = (_parquet if is_parquet else _text)(session, paths, options)
    if first.options.layout not in ("baskets", "long", "onehot"):
        raise InputError("`spark` reads the baskets, long and onehot layouts; convert with inspect")
    if by and options.transaction is None and (len(by) > 1 or first.options.layout == "long"):
        raise InputError("`by` takes one column, or several beside `transaction` and `item`")
    schema = spark_schema(_as_table(first).schema)
    baskets = map_tables(frame, lambda batches: map(_as_table, read(batches)), schema)
    if first.options.layout == "long":  # an order's lines may lie in several tasks
        baskets = baskets.groupBy("row_id").agg(sql.flatten(sql.collect_list(ITEMS)).alias(ITEMS))
    if by:
        names = first.options.transaction
        ids = sql.col("row_id")
        keys = [ids] if names is None else [ids[name] for name in several(names)[-len(by) :]]
        baskets = baskets.select(
            *(k.alias(n) for k, n in zip(keys, by, strict=True)), quoted(ITEMS)
        )
    return baskets, first.how


def _as_table(piece: Piece) -> pa.Table:
    rows, labels, ids, *_ = combine([piece])
    return pa.table({**({} if ids is None else {"row_id": ids}), ITEMS: decode(rows, labels)})


def _parquet(
    session: SparkSession, paths: list[str], options: ReadOptions
) -> tuple[DataFrame, Piece, Any]:
    frame = session.read.parquet(*paths)
    first = from_frame(as_frame(as_table(frame.limit(_SAMPLE_ROWS))), options)
    settled = first.options
    if settled.layout == "long":
        frame = frame.select(*map(quoted, first.content.names))  # type: ignore[union-attr]
    elif settled.id_column is None:
        settled = replace(settled, id_column=False)

    def read(batches: Batches) -> Iterator[Piece]:
        return (from_frame(as_frame(table), settled) for table in gathered(batches))

    return frame, first, read


def _text(
    session: SparkSession, paths: list[str], options: ReadOptions
) -> tuple[DataFrame, Piece, Any]:
    lines = session.read.text(paths).select(
        sql.col("value").cast("binary"),
        sql.when(sql.col("_metadata.file_block_start") == 0, sql.col("_metadata.file_path")).alias(
            "start_of"
        ),
    )
    sample = as_table(lines.limit(_SAMPLE_ROWS))
    name, top = (
        paths[0],
        sample.filter(pc.equal(sample["start_of"], sample["start_of"][0]))["value"],
    )
    if not len(top):
        raise InputError(f"cannot find the first lines of {name}; use Parquet")
    source = _source(name, top.to_pylist(), options)
    with source.error_context():
        first = read_piece(source, replace(options, skip_footer=0))  # the file goes on
        plan = first.plan
        if plan is None and (first.how != "numbered baskets" or "@ITEM" in source.text()):
            raise InputError("`spark` reads Parquet, CSV and FIMI files; convert it with inspect")
    head = top[: plan.start if plan else options.skip_rows or 0].to_pylist()

    def read(batches: Batches) -> Iterator[Piece]:
        seen = Counter[str]()
        for table in gathered(batches):
            source = _source(name, [*head, *_without_heads(table, head, seen)], options)
            with source.error_context():
                if plan is None:
                    yield Piece(
                        first.options, read_numbered(source.text(), len(head), options.missing), ""
                    )
                else:
                    with suppress(EmptyFile):
                        yield read_planned(Delimited(source, plan.separator, plan.start), plan)

    return lines, first, read


def _source(name: str, lines: list[bytes], options: ReadOptions) -> Source:
    return Source(name, b"\n".join([*lines, b""]), options.encoding)


def _without_heads(table: pa.Table, head: list[bytes], seen: Counter[str]) -> list[bytes]:
    """`seen` counts the lines so far at the start of each file."""
    lines = table["value"].to_pylist()
    for path in table["start_of"].drop_null().unique().to_pylist() if head else ():
        for place in pc.indices_nonzero(pc.equal(table["start_of"], path))[
            : len(head) - seen[path]
        ]:
            seen[path] += 1
            if seen[path] == len(head) and lines[place.as_py()] != head[-1]:
                raise InputError(f"{path} has another header than the first file; make them agree")
            lines[place.as_py()] = b""
    return lines
