"""`frayed.spark` on two one-core executors: beside Spark's FPGrowth, and on 20 million rows."""

import tempfile
import warnings
from pathlib import Path

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession

import frayed
from benchmarks.common import isolated, public, ratio, table, timed
from frayed.spark.session import on_this_machine
from frayed.synthetic import SHAPES, planted


def cluster():
    warnings.simplefilter("ignore", FutureWarning)
    builder = SparkSession.builder.master("local-cluster[2,1,2048]").config(map=on_this_machine())
    builder = builder.config("spark.executor.memory", "2g").config("spark.log.level", "OFF")
    return builder.getOrCreate()


def beside_fpgrowth(spark):
    row = table(
        "Frequent itemsets on Spark",
        "Data",
        "Count",
        "Itemsets",
        "frayed",
        "FPGrowth",
        "Ratio",
        "Agree",
    )
    for name, count in [("T10I4D100K", 10), ("retail", 9)]:
        frame = (
            spark.createDataFrame(public(name).to_arrow()).select("items").repartition(2).cache()
        )
        support = (count - 0.5) / frame.count()

        def ours(frame=frame, count=count):
            found = frayed.spark.frequent(frame, min_count=count)
            totals = tuple(found.selectExpr("count(*)", "sum(count)").first())
            found.unpersist()
            return totals

        def theirs(frame=frame, support=support):
            found = FPGrowth(minSupport=support).fit(frame).freqItemsets
            return tuple(found.selectExpr("count(*)", "sum(freq)").first())

        (answer, seconds), (their_answer, their_seconds) = timed(ours, 3), timed(theirs, 3)
        agree = "yes" if answer == their_answer else "NO"
        row(name, count, answer[0], seconds, their_seconds, ratio(their_seconds / seconds), agree)


def recovery(spark):
    row = table("summarize on Spark: 400,000 planted rows", "Shape", "Exact of 20", "Extra")
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            write_planted(shape, 400_000, folder)
            found = frayed.spark.summarize(spark.read.parquet(f"{folder}/data.parquet"))
            score = frayed.compare(found, frayed.load(f"{folder}/truth.parquet"))
        row(shape, score.exact, score.extra)


def write_planted(shape, n_rows, folder):
    tx, truth = planted(shape, n_rows=n_rows, seed=1000)
    tx.export(Path(folder) / "data.parquet")
    truth.save(Path(folder) / "truth.parquet")


def run_large(miner, options, folder):
    with cluster() as spark:
        frame = spark.read.parquet(f"{folder}/data.parquet")
        found, seconds = timed(lambda: getattr(frayed.spark, miner)(frame, **options), 1)
        jvm = spark.sparkContext._jvm.java.lang
        jvm.System.gc()
        heap = (
            jvm.Runtime.getRuntime().totalMemory() - jvm.Runtime.getRuntime().freeMemory()
        ) / 1e6
    return seconds, frayed.compare(found, frayed.load(f"{folder}/truth.parquet")).exact, heap


def growth():
    row = table(
        "The driver as the rows grow",
        *(
            "Miner",
            "Rows",
            "Seconds",
            "Planted found, of 20",
            "Python's peak MB",
            "JVM's live MB after",
        ),
    )
    for n_rows in (2_000_000, 20_000_000):
        with tempfile.TemporaryDirectory() as folder:
            isolated(write_planted, "short", n_rows, folder)
            for miner, options in [("ac_close", {"min_support": 0.001}), ("summarize", {})]:
                (seconds, exact, heap), peak = isolated(run_large, miner, options, folder)
                row(miner, n_rows, seconds, exact, peak, heap)


def main():
    with cluster() as spark:
        beside_fpgrowth(spark)
        recovery(spark)
    growth()
