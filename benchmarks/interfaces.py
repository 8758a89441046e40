"""Each feature from a Parquet file to its result: in the library, as a command, and on Spark."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import frayed
from benchmarks.common import cell, table, timed
from benchmarks.processes import seconds
from benchmarks.spark import cluster
from frayed.synthetic import planted

DATA = {
    "200 rows": {"n_rows": 200, "n_patterns": 4},
    "1,000,000 rows": {"n_rows": 1_000_000, "n_items": 4000},
    "Wide": {"n_rows": 100_000, "n_items": 400_000, "strays": 8, "zipf": False},
    "Long rows": {"n_rows": 5000, "n_items": 15_000, "strays": 250, "zipf": False},
}
LOW = {"min_support": 0.03}
OPTIONS = {"summarize": {}, "frequent": LOW, "ac_close": LOW, "rules": LOW, "pairs": {}}
OPTIONS |= {"contrast": {"by": "shop"}, "match": {}, "recommend": {}}


def write(folder, shape):
    tx, _ = planted("short", seed=2027, **shape)
    shops = np.random.default_rng(0).choice(list("abcdef"), len(tx))
    tx.to_polars().select("items", shop=pl.Series(shops)).write_parquet(folder / "data.parquet")
    frayed.summarize(tx).save(folder / "patterns.parquet")


def sources(name, folder):
    return [folder / "patterns.parquet"] * (name in ("match", "recommend"))


def in_library(name, folder):
    tx = frayed.read(folder / "data.parquet", carry=OPTIONS[name].get("by"))
    return getattr(frayed, name)(*map(frayed.load, sources(name, folder)), tx, **OPTIONS[name])


def as_command(name, folder):
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in OPTIONS[name].items()]
    files = [*sources(name, folder), folder / "data.parquet", "--output", folder / "out.parquet"]
    return seconds("-m", "frayed", name.replace("_", "-"), *files, *flags, "--force", runs=2)


def on_spark(name, folder, spark):
    frame = spark.read.parquet(str(folder / "data.parquet"))
    saved = map(frayed.load, sources(name, folder))
    found = getattr(frayed.spark, name)(*saved, frame, **OPTIONS[name])
    if hasattr(found, "unpersist"):
        found.count()
        found.unpersist()


def main():
    cells = {name: [] for name in OPTIONS}
    with tempfile.TemporaryDirectory() as temporary, cluster() as spark:
        for shape in DATA.values():
            write(folder := Path(temporary), shape)
            for name, own in cells.items():
                times = [timed(lambda n=name, f=folder: in_library(n, f), 2)[1]]
                times.append(as_command(name, folder))
                if name in frayed.spark.__all__:
                    times.append(timed(lambda n=name, f=folder: on_spark(n, f, spark), 2)[1])
                own.append(" / ".join(cell(float(f"{time:.2g}")) for time in times))
    row = table("Seconds in the library / as a command / on Spark", "Feature", *DATA)
    for name, own in cells.items():
        row(name, *own)
