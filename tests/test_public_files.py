import gzip

import pytest
from support import SHARED, needs_shared, shared

import frayed

pytestmark = needs_shared
RETAIL = {"transaction": "InvoiceNo", "item": "StockCode"}


@pytest.mark.parametrize(
    ("name", "options", "n_rows", "n_items"),
    [
        ("groceries.csv", {}, 9835, 169),
        ("msweb.csv.gz", {}, 32711, 285),
        ("bakery.csv.gz", {}, 9531, 95),
        ("online_retail", RETAIL, 2025, 2822),
        ("online_retail", RETAIL | {"quantity": "Quantity"}, 1629, 2805),
        ("fruithut.txt.gz", {}, 181970, 1265),
        ("gbm.tsv.gz", {}, 261, 11027),
        ("CatalogCrossSell.csv.gz", {}, 4998, 9),
        ("supermarket.arff.gz", {}, 4627, 124),
        ("vote.arff", {}, 435, 34),
        ("mushrooms.csv", {"layout": "table"}, 8124, 118),
        ("retail.dat.gz", {}, 88162, 16470),
        ("bms1.dat.gz", {}, 59602, 497),
        ("T10I4D100K.dat.gz", {}, 100000, 870),
        ("chess.dat.gz", {}, 3196, 75),
        ("mushroom.dat.gz", {}, 8124, 119),
        ("connect.dat.gz", {}, 67557, 129),
    ],
)
def test_files_read_to_their_published_counts(name, options, n_rows, n_items):
    tx = frayed.read(SHARED / "data" / name, **options)
    assert (len(tx), tx.n_items) == (n_rows, n_items)


@pytest.mark.parametrize(("name", "n_hosts"), [("nasa", 1656), ("combined", 965)])
def test_logs_hold_their_published_hosts(name, n_hosts):
    keep = ["assets", "failures", "robots", "visitors"]
    tx = frayed.read(SHARED / "data" / f"{name}_access.log.gz", keep=keep)
    assert len(tx.row_ids.field("visitor").unique()) == n_hosts


def test_both_groceries_files_hold_the_same_rows():
    # The two copies spell one label differently.
    wide = [[x.replace("potted", "pot") for x in row] for row in shared("groceries_wide.csv.gz")]
    assert list(map(sorted, wide)) == list(shared("groceries.csv"))


def test_a_log_gives_visit_patterns_with_no_options():
    found = frayed.summarize(shared("nasa_access.log.gz"))
    assert 5 <= len(found) <= 30
    assert any(all("/apollo" in page for page in pattern.items) for pattern in found)


def test_a_table_holds_each_category_and_a_few_bins():
    path = SHARED / "data" / "adult.csv.gz"
    lines = [line.split(", ") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    columns = [set(column) - {"?"} for column in zip(*filter(any, lines), strict=True)]
    tx = frayed.read(path, layout="table")
    assert (len(tx), len(tx.bins)) == (32561, 6)
    for place, cells in enumerate(columns):
        start = f"column_{place}="
        own = {x.removeprefix(start) for x in tx.labels.to_pylist() if x.startswith(start)}
        assert 2 <= len(own) <= 4 if min(cells).isdecimal() else own == cells
