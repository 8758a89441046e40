"""What stays with a row: carried columns, values, and both under new labels."""

import datetime as dt
import json

import numpy as np
import pyarrow as pa
import pytest

import frayed
from frayed import Transactions

MONDAY = """order,item,n,price,land,day,customer,zip
1,tea,2,1.5,,2024-01-01 09:00,17.0,007
1,jam,1,4,NA,2024-01-01 09:01,17.0,007
1,tea,1,1.5,FR,2024-01-01 09:02,17.0,007
2,egg,-1,3,DE,2024-01-01 10:00,,120
"""
TUESDAY = (
    "item,order,n,price,land,day,customer,zip\ncola,3,2,1,DE,2024-01-02 08:00,,120\ntea,3,1,,,,,\n"
)
OPTIONS = {"transaction": "order", "item": "item", "quantity": "n", "value": ["n", "price"]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "days").mkdir()
    (tmp_path / "days" / "1.csv").write_text(MONDAY)
    (tmp_path / "days" / "2.csv").write_text(TUESDAY)
    return tmp_path / "days"


@pytest.fixture
def tx(folder):
    return frayed.read(folder, carry=["Land", "day", "customer", "zip"], **OPTIONS)


def test_a_row_carries_the_first_filled_cell_in_its_type(tx):
    assert tx.carried.to_pydict() == {
        "land": ["NA", "DE"],
        "day": [dt.datetime(2024, 1, 1, 9), dt.datetime(2024, 1, 2, 8)],
        "customer": [17, None],
        "zip": ["007", "120"],
    }
    assert tx.to_arrow().column_names == ["row_id", "items", "land", "day", "customer", "zip"]


def test_values_multiply_and_add_up(tx):
    assert (list(tx), tx.values.tolist()) == ([["jam", "tea"], ["cola", "tea"]], [4, 4.5, 2, 0])
    assert "1 line with no value" in tx.source


@pytest.mark.parametrize("chosen", [[1], slice(1, 2), np.array([False, True])])
def test_both_follow_their_rows(tx, chosen):
    part = tx.take(chosen).aligned(frayed.frequent(tx, min_count=1))
    assert (part.carried["land"].to_pylist(), part.values.tolist()) == (["DE"], [2, 0])


def test_mapped_items_merge_with_their_values(tx, folder, cli):
    (path := folder.parent / "map.csv").write_text("item;group\ntea;drink\ncola;drink\njam;\n")
    groups = {"tea": "drink", "cola": "drink", "jam": None}
    for mapping in (groups, groups.get, path):
        new = tx.map_items(mapping)
        assert (list(new), new.values.tolist()) == ([["drink"], ["drink"]], [4.5, 2])
        assert (new.carried, new.row_ids) == (tx.carried, tx.row_ids)
    flags = ["--transaction", "order", "--item", "item", "--carry", "day", "--map-items", path]
    out = cli("inspect", folder, *flags, "--format", "jsonl").out
    assert [json.loads(line)["items"] for line in out.splitlines()] == [
        ["drink"],
        ["egg"],
        ["drink"],
    ]


def test_a_map_meets_numbers_as_text_and_must_be_clear(tmp_path):
    tx = Transactions.from_baskets([[1, 2]])
    assert list(tx.map_items({"1": "a"})) == [["2", "a"]]
    for text, cause in [("1,a\n1,b\n", "two labels"), ("1,a,b\n", "two columns")]:
        (tmp_path / "map.csv").write_text(text)
        with pytest.raises(frayed.InputError, match=cause):
            tx.map_items(tmp_path / "map.csv")
    with pytest.raises(frayed.InputError, match="a dict"):
        tx.map_items(3)


def test_a_carried_column_is_no_item(tmp_path):
    frame = {"tea": [1, 0], "kind": ["7", "8"]}
    (tmp_path / "a.csv").write_text("tea,jam,kind\n1,0,x\n0,1,y\n")
    for tx, rows, kinds in [
        (Transactions.from_onehot(frame, carry="kind"), [["tea"], []], "78"),
        (Transactions.from_table(frame, carry="kind"), [["tea=1"], ["tea=0"]], "78"),
        (Transactions.from_baskets(pa.table(frame), carry="kind"), [[1], [0]], "78"),
        (frayed.read([tmp_path / "a.csv"] * 2, carry="kind"), [["tea"], ["jam"]] * 2, "xyxy"),
    ]:
        assert (list(tx), tx.carried["kind"].to_pylist()) == (rows, list(kinds))
    with pytest.raises(frayed.InputError, match="rename"):
        Transactions.from_onehot({"tea": [1], "items": [2]}, carry="items")


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["01/02/2024", "13/02/2024"], dt.date(2024, 2, 1)),
        (["1/2/2024 8:26", "2/13/2024 17:00"], dt.datetime(2024, 1, 2, 8, 26)),
        (["1/13/2024 8:26:01 PM", "NA"], dt.datetime(2024, 1, 13, 20, 26, 1)),
        (["01/02/2024", "03/02/2024"], "01/02/2024"),
        (["2024-01-02 09:00:00 +0100"], dt.datetime(2024, 1, 2, 8, tzinfo=dt.UTC)),
        (["2024-01-02 09:00:00.5 UTC"], dt.datetime(2024, 1, 2, 9, 0, 0, 500_000, tzinfo=dt.UTC)),
        (["09:58:11"], dt.time(9, 58, 11)),
        (["12345678901234567890"], "12345678901234567890"),
        (["1,5", "2"], 1.5),
        (["1,500"], "1,500"),
    ],
)
def test_a_column_is_typed_only_beyond_doubt(tmp_path, cells, first):
    lines = "".join(f"{n};tea;{cell}\n" for n, cell in enumerate(cells))
    (tmp_path / "a.csv").write_text("o;i;c\n" + lines)
    tx = frayed.read(tmp_path / "a.csv", transaction="o", item="i", carry="c")
    assert tx.carried["c"][0].as_py() == first
