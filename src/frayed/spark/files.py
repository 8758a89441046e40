"""Reads Parquet and delimited text on Spark, with the local readers inside the tasks."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from frayed.core.errors import InputError
from frayed.core.labels import decode, encode, plain_array, trimmed
from frayed.core.options import several
from frayed.layouts.frame import Frame, as_frame
from frayed.readers import numbered, parquet
from frayed.readers.delimited import Delimited
from frayed.readers.frames import Piece, from_frame
from frayed.readers.laid_out import read_planned
from frayed.readers.options import ReadOptions
from frayed.readers.pieces import read_piece
from frayed.readers.read import combine
from frayed.readers.source import EmptyFile, Source
from frayed.spark.columns import ITEMS, by_order, quoted
from frayed.spark.tasks import Batches, as_table, gathered, map_tables, spark_schema

_SAMPLE_ROWS = 2000
_PART = "part of the order"
_LOCAL_ONLY = ("carry", "value", "map_items", "time", "fill_down", "transpose", "skip_footer")
Opened = tuple[DataFrame, Piece, Any]  # the lines, the first of them as read, and a task's reader


def read_baskets(
    session: SparkSession,
    paths: list[str],
    options: ReadOptions,
    by: list[str],
    *,
    splits_orders: bool = True,
) -> tuple[DataFrame, str]:
    """The columns `by`, or else `row_id` if there are ids, and `ITEMS`; and how they were read."""
    if local := [name for name in _LOCAL_ONLY if name in options.given]:
        raise InputError(f"`spark` does not take `{local[0]}`; convert the data with inspect first")
    files = session.read.format("binaryFile").load(paths).select("path").limit(1).collect()
    if not files:
        raise InputError(f"{paths[0]} is empty; give a file with at least one row")
    is_parquet = files[0].path.lower().endswith(parquet.ENDINGS)
    opened = partial(_parquet if is_parquet else _text, session, paths)
    frame, first, read = _with_groups(opened, options, by)
    if first.options.layout not in ("baskets", "long", "onehot"):
        raise InputError("`spark` reads the baskets, long and onehot layouts; convert with inspect")
    schema = spark_schema(_as_table(first).schema)
    baskets = map_tables(frame, lambda batches: map(_as_table, read(batches)), schema)
    if by and first.options.carry is None:
        return baskets.withColumnRenamed("row_id", str(by[0])), first.how
    groups = [name for name in schema.names if name not in ("row_id", ITEMS)]
    if first.options.layout == "long":  # an order's lines may lie in several tasks
        orders = by_order(baskets, ["row_id"], groups, splits_orders=splits_orders)
        baskets = orders.agg(sql.flatten(sql.collect_list(ITEMS)).alias(ITEMS))
    return baskets.select(*map(quoted, [*groups, ITEMS])) if by else baskets, first.how


def _with_groups(
    opened: Callable[[ReadOptions], Opened], options: ReadOptions, by: list[str]
) -> Opened:
    try:
        return opened(replace(options, carry=by or None))
    except InputError as failure:
        message = str(failure).replace("`carry`", "`by`")
    if len(by) == 1 and options.id_column is None:
        with suppress(InputError):  # lines of any length have one column: their leading id
            return opened(replace(options, id_column=by[0]))
    raise InputError(message)


def _as_table(piece: Piece) -> pa.Table:
    is_parted = piece.options.layout == "long" and piece.options.carry is not None
    coded = combine([_parted(piece) if is_parted else piece])
    ids, columns = coded.row_ids, {}
    if ids is not None and is_parted:
        ids = pa.StructArray.from_arrays(ids.flatten()[:-1], fields=list(ids.type)[:-1])
    if ids is not None:
        columns["row_id"] = ids
    if coded.carried is not None:
        for name in coded.carried.column_names:
            own = plain_array(coded.carried[name])
            columns[name] = own if piece.categories is None else trimmed(own)
    return pa.table(columns | {ITEMS: decode(coded.rows, coded.labels)})


def _parted(piece: Piece) -> Piece:
    """Long data with one more key, which parts an order's lines by their groups, blank or not."""
    frame, options = cast(Frame, piece.content), piece.options
    codes = [encode(frame.column(frame.place("by", name)))[0] for name in several(options.carry)]
    parts = pa.array(np.unique(np.stack(codes, axis=1), axis=0, return_inverse=True)[1].ravel())
    frame = frame._replace(names=[*frame.names, _PART], columns=[*frame.columns, parts])
    keys = [*several(options.transaction), _PART]
    return piece._replace(content=frame, options=replace(options, transaction=keys))


def _parquet(session: SparkSession, paths: list[str], options: ReadOptions) -> Opened:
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


def _text(session: SparkSession, paths: list[str], options: ReadOptions) -> Opened:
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
        if plan is None and (first.how != numbered.HOW or "@ITEM" in source.text()):
            raise InputError("`spark` reads Parquet, CSV and FIMI files; convert it with inspect")
    head = top[: plan.start if plan else options.skip_rows or 0].to_pylist()

    def read(batches: Batches) -> Iterator[Piece]:
        seen = Counter[str]()
        for table in gathered(batches):
            source = _source(name, [*head, *_without_heads(table, head, seen)], options)
            with source.error_context():
                if plan is None:
                    yield Piece(
                        first.options,
                        numbered.read_numbered(source.text(), len(head), options.missing),
                        "",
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
