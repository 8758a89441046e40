"""Runs a command on Spark, and brings its result back to the usual outputs."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, BinaryIO

import pyarrow as pa

import frayed
from frayed.cli.actions import Call
from frayed.cli.flags import PRESENTING, READING
from frayed.errors import InputError, TooManyPatterns, counted
from frayed.io.options import ReadOptions
from frayed.mine.scope import MAX_PATTERNS
from frayed.model.patterns import Patterns
from frayed.model.result import plain_parameters
from frayed.rows import Array
from frayed.tables import export
from frayed.tables.base import Table
from frayed.tables.plain import PlainTable

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def run_on_spark(call: Call) -> None:
    if "spark" not in call.given:
        raise InputError("`by` needs `spark`; for this machine alone, set it to 'local[*]'")
    miners = frayed.spark
    from frayed.spark.files import read_baskets

    name, by, options = (
        call.given["command"].replace("-", "_"),
        call.given.get("by", []),
        call.options,
    )
    if by and call.among(PRESENTING):
        raise InputError("`report` and `sort` are for one result; leave out `by`")
    if name in ("frequent", "match"):
        options.pop("threads", None)
    patterns = frayed.load(call.given["saved"]) if name == "match" else None
    with _session(call.given["spark"]) as session:
        files = call.given["files"]
        frame, how = read_baskets(session, files, ReadOptions(**call.among(READING)), by)
        call.output.say(f"Read {files[0] if len(files) == 1 else 'the files'} on Spark as {how}")
        if patterns is not None:
            call.output.give(_Streamed("line", miners.match(patterns, frame, **options).cache()))
        elif by:
            found = miners.per_group(frame, by, miner=name, **options)
            call.output.give(_Streamed("pattern", found.cache()))
        elif name == "frequent":
            call.output.present(_collected(miners.frequent(frame, **options), options), None)
        else:
            call.output.present(getattr(miners, name)(frame, **options), None)


@contextmanager
def _session(master: str) -> Iterator["SparkSession"]:
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    from frayed.spark.tasks import plain_errors

    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise InputError("Spark needs Java 17 or later; install it, or set JAVA_HOME")
    builder = SparkSession.builder.master(master).appName("frayed").config("spark.log.level", "OFF")
    if master.startswith("local"):
        builder = builder.config(map=on_this_machine())
    try:
        with builder.getOrCreate() as session, plain_errors():
            yield session
    except (PySparkException, Py4JJavaError) as failure:
        cause = getattr(failure, "java_exception", failure)
        raise InputError(f"Spark failed: {str(cause).strip().splitlines()[0]:.400}") from None


def on_this_machine() -> dict[str, Any]:
    """Makes local executors run this Python, and keeps Spark off the network."""
    from pyspark.find_spark_home import _find_spark_home

    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_HOME", _find_spark_home())
    os.environ.setdefault("SPARK_SCALA_VERSION", "2.13")
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    return {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": str(sys.stderr.isatty()).lower(),
        "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),
    }


def _collected(found: "DataFrame", options: dict[str, Any]) -> Patterns:
    limit = options.get("max_patterns", MAX_PATTERNS)
    if (n_found := found.count()) > limit:
        raise TooManyPatterns(
            f"{n_found:,} itemsets pass `max_patterns`; raise `min_count`, "
            "or keep them on the cluster with frayed.spark.frequent"
        )
    table = pa.concat_tables(_Streamed("", found.orderBy(found["count"].desc(), "items")).tables())
    n_rows = round(table["count"][0].as_py() / table["support"][0].as_py()) if n_found else 0
    patterns = Patterns.from_saved(
        table, n_rows=n_rows, miner="frequent", _parameters=plain_parameters(**options)
    )
    return patterns if n_found else replace(patterns, hint="lower the threshold")


@dataclass(frozen=True, repr=False)
class _Streamed(Table):
    """A Spark frame that passes through the driver a partition at a time."""

    noun: str
    frame: "DataFrame"

    def __len__(self) -> int:
        return self.frame.count()

    @property
    def title(self) -> str:
        return counted(len(self), self.noun)

    def tables(self) -> Iterator[pa.Table]:
        from pyspark.sql.pandas.types import to_arrow_schema

        from frayed.spark.tasks import PARCELS, fetched, packed

        schema = to_arrow_schema(self.frame.schema)
        yield schema.empty_table()
        parcels = self.frame.mapInArrow(lambda batches: map(packed, batches), PARCELS)
        yield from (pa.table(batch).cast(schema) for batch in fetched(parcels))

    def write(self, file: BinaryIO, form: str) -> None:
        export.write_tables(self.tables(), file, form)

    def to_arrow(self) -> pa.Table:
        return self.frame.toArrow()

    def _select(self, chosen: Array | slice) -> Any:
        frame = self.frame.limit(chosen.stop) if isinstance(chosen, slice) else self.frame
        return PlainTable("", frame.toArrow()).take(chosen)
