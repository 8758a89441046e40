"""Every reader on generated files, and long data beside Polars."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import frayed
from benchmarks.common import isolated, ratio, table, timed
from frayed.synthetic import planted

LONG = {"transaction": "order", "item": "product"}


def orders(n_rows):
    tx, _ = planted("hard", n_rows=n_rows, n_items=5000, n_patterns=200, seed=3)
    named = pl.col("items").list.eval(pl.format("product {}", pl.element()))
    return tx.to_polars().select(order=pl.format("T{}", "row_id"), product=named)


def read_ours(path):
    return timed(lambda: frayed.read(path, **LONG), 3)[1]


def read_polars(path):
    read = pl.read_parquet if path.suffix == ".parquet" else pl.read_csv
    return timed(lambda: read(path).group_by("order").agg("product"), 3)[1]


def long_data(folder):
    row = table(
        "Long data", "File", "Lines", "frayed", "Polars", "Time ratio", "Peak MB", "Polars'"
    )
    lines = orders(1_000_000).explode("product").head(10_000_000)
    for name, frame in [
        ("small.csv", lines.head(1_000_000)),
        ("sorted.csv", lines),
        ("shuffled.csv", lines.sample(fraction=1, shuffle=True, seed=0)),
        ("numbers.csv", lines.select(pl.all().str.extract(r"(\d+)"))),
        ("sorted.parquet", lines),
    ]:
        path = folder / name
        (frame.write_parquet if path.suffix == ".parquet" else frame.write_csv)(path)
        (ours, peak), (theirs, their_peak) = isolated(read_ours, path), isolated(read_polars, path)
        row(name, len(frame), ours, theirs, ratio(ours / theirs), peak, their_peak)


def write_files(folder, n_rows):
    """Yields the name and the options of each file once it is written."""
    rng, baskets = np.random.default_rng(0), orders(n_rows)
    joined = baskets.select(pl.col("product").list.join(","))["product"]
    cells = pl.DataFrame(rng.integers(0, 9, (n_rows, 30)))
    flags = cells.select((pl.all() == 0).cast(int))
    second = pl.datetime(2024, 1, 1) + pl.duration(seconds=pl.int_range(pl.len()))
    log = pl.format(
        '10.0.{}.{} - - [{} +0000] "GET /{}/{} HTTP/1.1" 200 51 "-" "Mozilla/5.0 Firefox/12{}"',
        *("column_0", "column_1", second.dt.strftime("%d/%b/%Y:%H:%M:%S")),
        *("column_2", "column_3", "column_4"),
    )
    attributes = "".join(f"@attribute {name} numeric\n" for name in cells.columns)
    texts = {
        "baskets.csv": "\n".join(joined),
        "quoted.csv": "\n".join('"' + joined.str.replace_all(",", '","') + '"'),
        "fimi.dat": "\n".join(joined.str.replace_all(",?product", "")),
        "baskets.jsonl": baskets.write_ndjson(),
        "onehot.csv": flags.write_csv(),
        "table.csv": cells.write_csv(),
        "table.arff": f"@relation r\n{attributes}@data\n{cells.write_csv(include_header=False)}",
        "access.log": "\n".join(cells.select(log).to_series()),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
        yield name, {"layout": "table"} if name == "table.csv" else {}
    baskets.write_parquet(folder / "baskets.parquet")
    yield "baskets.parquet", {}
    baskets.explode("product").head(n_rows // 2).write_excel(folder / "long.xlsx")
    yield "long.xlsx", LONG


def every_reader(folder):
    row, times = table("Every reader", "File", "50,000 rows", "500,000 rows", "MB a second"), {}
    for n_rows in (50_000, 500_000):
        for name, options in write_files(folder, n_rows):
            _, seconds = timed(lambda n=name, o=options: frayed.read(folder / n, **o), 3)
            times.setdefault(name, []).append(seconds)
    for name, (small, large) in times.items():
        row(name, small, large, (folder / name).stat().st_size / 1e6 / large)


def odd_shapes(folder):
    row, rng = table("Odd shapes", "File", "MB", "Seconds"), np.random.default_rng(0)
    flags = pl.DataFrame(rng.integers(0, 2, (100, 20_000))).write_csv()
    decimals = pl.DataFrame(rng.random((40, 20_000)).round(2)).write_csv()
    line = ",".join(f"item {n}" for n in rng.integers(0, 100_000, 1_850_000))
    for name, text, options in [
        ("20,000 one-hot columns", flags, {}),
        ("20,000 columns of a table", flags, {"layout": "table"}),
        ("20,000 columns of decimals", decimals, {"layout": "table"}),
        ("One long line", f"{line}\nitem 1,item 2\nitem 3\n", {"layout": "baskets"}),
    ]:
        (path := folder / "odd.csv").write_text(text)
        row(name, len(text) / 1e6, timed(lambda p=path, o=options: frayed.read(p, **o), 3)[1])


def main():
    with tempfile.TemporaryDirectory() as folder:
        long_data(Path(folder))
        every_reader(Path(folder))
        odd_shapes(Path(folder))
