"""Each container, in the forms in which other programs write it."""

import datetime as dt
import gzip
import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from advice import read_as_advised
from scipy import io as scipy_io
from scipy import sparse

import frayed

ROWS = [["jam", "tea"], ["egg"], ["egg", "tea"]]
LONG = pd.DataFrame([(n, x) for n, r in enumerate(ROWS) for x in r], columns=["order", "item"])
ORDERS = [{"id": n, "items": row} for n, row in enumerate(ROWS)]
BIG = 12345678901234567890


def jsonl(values):
    return "\n".join(map(json.dumps, values))


JSON = {
    **{form: LONG.to_json(orient=form) for form in ("records", "columns", "index", "split")},
    "by column": json.dumps(LONG.to_dict("list")),
    "wrapped": json.dumps({"count": 3, "orders": ORDERS}, indent=2),
    "indented objects": "\n".join(json.dumps(order, indent=2) for order in ORDERS),
    "odd unused field": jsonl(
        o | {"x": x} for o, x in zip(ORDERS, [1, {"a": 2}, "1"], strict=True)
    ),
    "objects": jsonl({"lines": [{"n": 1, "title": x} for x in row]} for row in ROWS),
    "array of objects": json.dumps([{"lines": [{"n": 1, "sku": x} for x in row]} for row in ROWS]),
}


@pytest.mark.parametrize("form", JSON)
def test_json(tmp_path, form):
    (tmp_path / "a.json").write_text(JSON[form])
    assert list(read_as_advised(tmp_path / "a.json")) == ROWS


@pytest.mark.parametrize("write", [jsonl, json.dumps])
@pytest.mark.parametrize("ids", [[BIG, BIG + 1], ["2024-01-05", "2024-01-06"]])
def test_json_keeps_exact_values(tmp_path, write, ids):
    (tmp_path / "a.json").write_text(write([{"id": x, "o": {"l": [x]}} for x in ids]))
    tx = frayed.read(tmp_path / "a.json", item="o.l")
    assert tx.row_ids.to_pylist() == tx.labels.to_pylist() == list(map(str, ids))


def test_bad_json_is_named_with_its_line(tmp_path):
    for text, cause in [('["a"]\n["b",]\n', "line 2"), ("[]", "empty"), ("[" * 10**5, "deeply")]:
        (tmp_path / "a.json").write_text(text)
        with pytest.raises(frayed.InputError, match=cause):
            frayed.read(tmp_path / "a.json")


def test_a_zip_file_is_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("in/1.csv", LONG[:4].to_csv(index=False))
        archive.writestr("in/2.csv.gz", gzip.compress(LONG[4:].to_csv(index=False).encode()))
        archive.writestr("in/3.csv", "")
        archive.writestr("__MACOSX/in/x", b"\0")
    tx = frayed.read(tmp_path / "a.zip")
    assert list(tx) == ROWS and "1 empty file" in tx.source
    (tmp_path / "a.zip").write_text("a,b")
    with pytest.raises(frayed.InputError, match="damaged"):
        frayed.read(tmp_path / "a.zip")


@pytest.mark.parametrize("form", [np.array, sparse.coo_array])
def test_matrix_market(tmp_path, form):
    scipy_io.mmwrite(path := tmp_path / "a.mtx", form(np.array([[1, 0, 2], [0, 0, 0]])))
    assert list(frayed.read(path)) == [[0, 2], []]
    assert list(frayed.read(path, transpose=True)) == [[0], [], [0]]
    with pytest.raises(frayed.InputError, match="no option"):
        frayed.read(path, layout="table")
    path.write_text(path.read_text().replace("2 3", "9 x"))
    with pytest.raises(frayed.InputError, match="damaged"):
        frayed.read(path)


def test_partitions_are_columns(tmp_path):
    pd.concat([LONG.assign(day="mon"), LONG.assign(day="tue")]).to_parquet(
        tmp_path / "all", partition_cols=["day"], index=False
    )
    assert list(read_as_advised(tmp_path / "all")) == ROWS * 2
    tx = frayed.read(tmp_path / "all", transaction="order", item="item", carry="day")
    assert (list(tx), tx.carried["day"].to_pylist()) == (ROWS, ["mon"] * 3)


@pytest.mark.parametrize("name", [None, "who"])
def test_a_saved_pandas_index_is_the_row_ids(tmp_path, name):
    frame = pd.DataFrame({"a": [1, 0], "b": [2, 1]}, pd.Index([5, 9], name=name))
    frame.set_axis(pd.Index(np.array([5, 9]), name=name)).to_parquet(tmp_path / "a.pq", index=True)
    tx = frayed.read(tmp_path / "a.pq", layout="onehot")
    assert (list(tx), tx.row_ids.to_pylist()) == ([["a", "b"], ["b"]], [5, 9])


def test_parquet_columns_of_any_type(tmp_path):
    odd = {
        "blob": [b"\xff"] * 5,
        "tags": [["x"]] * 5,
        "o": [{"a": 1}] * 5,
        "d": [dt.timedelta(1)] * 5,
    }
    keys = pa.array([bytes([200 + n]) * 16 for n in LONG["order"]], pa.uuid())
    pq.write_table(pa.table({"order": keys, "item": list(LONG["item"]), **odd}), tmp_path / "a.pq")
    tx = frayed.read(tmp_path / "a.pq")
    assert (list(tx), tx.row_ids[0].as_py()) == (ROWS, str(keys[0].as_py()))
    pq.write_table(pa.table(odd).drop_columns("tags"), tmp_path / "a.pq")
    with pytest.raises(frayed.InputError, match="columns are blob"):
        frayed.read(tmp_path / "a.pq")
    pl.DataFrame({"Item 1": ["a", "b"], "Item 2": ["b", None]}).write_parquet(tmp_path / "a.pq")
    assert list(frayed.read(tmp_path / "a.pq")) == [["a", "b"], ["b"]]


def test_a_sheets_rows_count_as_it_shows_them(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        baskets, flags = book.add_worksheet("baskets"), book.add_worksheet("flags")
        for n, row in enumerate([["Our sales"], *ROWS], 2):
            baskets.write_row(n, 0, row)
        for n, row in enumerate([["a", "b"], [1, 0], [1, "maybe"]], 1):
            flags.write_row(n, 0, row)
    assert list(frayed.read(path, sheet="baskets", skip_rows=3)) == ROWS
    with pytest.raises(frayed.InputError, match="line 4: column 'b'"):
        frayed.read(path, sheet="flags", layout="onehot")
    with pytest.raises(frayed.InputError, match="`sheet`"):
        frayed.read(path)


def test_arff_equals_scipys_reading(tmp_path):
    rng, values = random.Random(0), ["NA", "'dark red'", "'a,b'", "'5%'", "null"]
    head = "@relation r\n" + "".join(f"@attribute {n} {{{','.join(values)}}}\n" for n in "ab")
    rows = [["'dark red'", "NA"], *(rng.choices([*values, "?"], k=2) for _ in range(50))]
    text = head + "@data\n" + "".join(",".join(row) + "\n" for row in rows)
    theirs, _ = scipy_io.arff.loadarff(io.StringIO(text))
    expected = [[f"{n}={row[n].decode()}" for n in "ab" if row[n] != b"?"] for row in theirs]
    (path := tmp_path / "a.arff").write_text(text + "\"dark red\", 'it\\'s' % a note\n")
    assert list(frayed.read(path)) == [*expected, ["a=dark red", "b=it's"]]
    for row, cause in [("'a,b", "quote"), ("a,b,c", "3 cells")]:
        path.write_text(text + row)
        with pytest.raises(frayed.InputError, match=cause):
            frayed.read(path)


@pytest.mark.parametrize(
    "spell",
    [lambda t: t, str, dt.datetime.timestamp, lambda t: int(t.timestamp() * 1000)],
    ids=["typed", "text", "seconds", "milliseconds"],
)
@pytest.mark.parametrize("ending", ["csv", "parquet", "ndjson"])
def test_clicks_become_sessions(tmp_path, ending, spell):
    events = [("ann", 0, "a"), ("bob", 5, "b"), ("ann", 70, "c"), ("ann", 25, "b")]
    start = dt.datetime(2024, 3, 1, tzinfo=dt.UTC)
    rows = [(who, spell(start + dt.timedelta(minutes=n)), page) for who, n, page in events]
    frame = pl.DataFrame([*rows, ("bob", None, "z")], ["who", "at", "page"], orient="row")
    getattr(frame, f"write_{ending}")(path := tmp_path / f"a.{ending}")
    options = {"transaction": "who", "time": "at", "item": "page"}
    tx = frayed.read(path, **options)
    assert list(tx) == [["a", "b"], ["b"], ["c"]] and "left out 1 line" in tx.source
    assert list(frayed.read(path, gap=60, **options)) == [["a", "b", "c"], ["b"]]
