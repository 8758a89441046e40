"""Runs a command on Spark, and brings its result back to the usual outputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa
lazy from pyspark.sql import DataFrame

import frayed
from frayed.cli.actions import Call
from frayed.cli.flags import PRESENTING, READING
from frayed.core.errors import InputError, TooManyPatterns
from frayed.core.limits import MAX_PATTERNS
from frayed.layouts.baskets import from_lists
from frayed.readers.options import ReadOptions
from frayed.spark.files import read_baskets
from frayed.spark.group_sums import contrast_of_baskets
from frayed.spark.session import session_on
from frayed.spark.streamed import Streamed
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters


def run_on_spark(call: Call) -> None:
    if call.given["command"] == "contrast":
        _contrast(call)
        return
    name = call.given["command"].replace("-", "_")
    by, options = call.given.get("by", []), call.options
    if by and call.among(PRESENTING):
        raise InputError("`report`, `sort` and `all_items` are for one result; leave out `by`")
    if name in ("frequent", "match"):
        options.pop("threads", None)
    patterns = frayed.load(call.given["saved"]) if name == "match" else None
    with _baskets(call, call.given["files"], by) as frame:
        if patterns is not None:
            call.output.give(
                Streamed("line", frayed.spark.match(patterns, frame, **options).cache())
            )
        elif by:
            found = frayed.spark.per_group(frame, frame.columns[: len(by)], miner=name, **options)
            call.output.give(Streamed("pattern", found.cache()))
        elif name == "frequent":
            call.output.present(_collected(frayed.spark.frequent(frame, **options), options), None)
        else:
            call.output.present(getattr(frayed.spark, name)(frame, **options), None)


def _contrast(call: Call) -> None:
    by, (patterns, files) = call.group_column, call.saved_and_data()
    options = call.among(("period", "against", "exclude", "seed"))
    if "groups" in call.given:
        raise InputError("`spark` does not take `groups`; `by` must name a column of the data")
    with _baskets(call, files, [by], splits_orders=False) as frame:
        found = contrast_of_baskets(frame, frame.columns[0], patterns, **options)
        call.output.present(found, None)


@contextmanager
def _baskets(
    call: Call, files: list[str], by: list[str], *, splits_orders: bool = True
) -> Iterator[DataFrame]:
    with session_on(call.given["spark"]) as session:
        options = ReadOptions(**call.among(READING))
        frame, how = read_baskets(session, files, options, by, splits_orders=splits_orders)
        call.output.say(f"Read {files[0] if len(files) == 1 else 'the files'} on Spark as {how}")
        yield frame


def _collected(found: DataFrame, options: dict[str, Any]) -> Patterns:
    limit = options.get("max_patterns", MAX_PATTERNS)
    if (n_found := found.count()) > limit:
        raise TooManyPatterns(
            f"{n_found:,} itemsets pass `max_patterns`; raise `min_count`, "
            "or keep them on the cluster with frayed.spark.frequent"
        )
    table = pa.concat_tables(
        Streamed("", found.orderBy(found["count"].desc(), "items")).arrow_parts()
    )
    n_rows = round(table["count"][0].as_py() / table["support"][0].as_py()) if n_found else 0
    rows, labels, *_ = from_lists(table["items"])
    patterns = Patterns(
        _rows=rows,
        _columns={"count": table["count"].to_numpy()},
        labels=labels,
        n_rows=n_rows,
        miner="frequent",
        _parameters=plain_parameters(**options),
    )
    return patterns if n_found else replace(patterns, hint="lower the threshold")
