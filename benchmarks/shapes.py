"""Every public function on odd shapes of data, at a usual size and at ten times that."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

import frayed
from benchmarks.common import table, timed
from frayed.sklearn import PatternFeatures
from frayed.synthetic import add_noise, planted


def long_labels(n_rows):
    tx = planted("short", n_rows=n_rows, n_items=3000, seed=5)[0]
    names = [f"/catalogue/{n:05}/{'a-long-product-name-' * 8}" for n in range(3000)]
    return frayed.Transactions(tx.coded(), pa.array(names, pa.large_string()))


def nearly_equal(n_rows):
    rows = frayed.Transactions.from_onehot(np.arange(60) < np.full((n_rows, 1), 10))
    return add_noise(rows, drop_rate=0.001, add_rate=0.0002)


SHAPES = {
    "Usual": lambda n: planted("hard", n_rows=n, lengths=(3, 9), seed=5)[0],
    "Wide": lambda n: planted("short", n_rows=n, n_items=5 * n, strays=6, zipf=False, seed=5)[0],
    "Long rows": lambda n: planted(
        "short", n_rows=n // 20, n_items=20_000, strays=300, zipf=False, seed=5
    )[0],
    "Long labels": long_labels,
    "Nearly equal": nearly_equal,
}


def jobs(tx, folder):
    lists, lines = list(tx), tx.to_polars().explode("items")
    low = {"min_support": 0.03}
    found, summary, rules = (
        frayed.ac_close(tx, **low),
        frayed.profiles(tx, n_patterns=10),
        frayed.rules(tx, **low),
    )
    tx.export(folder / "data.parquet")
    found.save(folder / "saved.parquet")
    features = PatternFeatures().fit(tx)
    return {
        "from_baskets": lambda: frayed.Transactions.from_baskets(lists),
        "from_long": lambda: frayed.Transactions.from_long(
            lines, transaction="row_id", item="items"
        ),
        "read": lambda: frayed.read(folder / "data.parquet"),
        "inspect": lambda: frayed.inspect(tx),
        "summarize": lambda: frayed.summarize(tx),
        "profiles, 10": lambda: frayed.profiles(tx, n_patterns=10),
        "let_fp": lambda: frayed.let_fp(tx),
        "frequent": lambda: frayed.frequent(tx, **low),
        "frequent, top 1,000": lambda: frayed.frequent(tx, top_k=1000),
        "ac_close": lambda: frayed.ac_close(tx, **low),
        "afi": lambda: frayed.afi(tx, **low),
        "fault_tolerant": lambda: frayed.fault_tolerant(tx, **low, min_item_support=0.03),
        "recover": lambda: frayed.recover(tx, **low, drop_rate=0.1),
        "rules": lambda: frayed.rules(tx, **low, prune=True, measures="all"),
        "rules of patterns": lambda: frayed.rules(found, tx),
        "recommend": lambda: frayed.recommend(rules, tx),
        "recommend, learning": lambda: frayed.recommend(tx, tx),
        "pairs": lambda: frayed.pairs(tx),
        "contrast": lambda: frayed.contrast(tx, by=np.arange(len(tx)) % 4),
        "match": lambda: frayed.match(summary, tx),
        "validate": lambda: frayed.validate(found, tx),
        "transform": lambda: features.transform(tx),
        "to_pandas": found.to_pandas,
        "save and load": lambda: (
            found.save(folder / "s.parquet"),
            frayed.load(folder / "s.parquet"),
        ),
        "export CSV": lambda: rules.export(folder / "rules.csv"),
        "report": lambda: summary.report(folder / "report.html", tx),
    }


def main():
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        tiny = jobs(SHAPES["Usual"](100), Path(folder))
        times = {name: [f"{1000 * timed(job, 2)[1]:,.0f}"] for name, job in tiny.items()}
        for make in SHAPES.values():
            sizes = [
                {name: 1000 * timed(job, 1)[1] for name, job in jobs(make(n), Path(folder)).items()}
                for n in (30_000, 300_000)
            ]
            for name, cells in times.items():
                cells.append(" / ".join(f"{size[name]:,.0f}" for size in sizes))
    row = table(
        "Milliseconds at 30,000 / 300,000 rows (long rows: a twentieth)",
        "Call",
        "100 rows",
        *SHAPES,
    )
    for name, cells in times.items():
        row(name, *cells)
