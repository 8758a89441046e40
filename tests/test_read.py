"""Files as people save them: each gives the clean result, or an error that names the cause."""

import csv
import gzip
import io
import json
import random

import polars as pl
import pytest
from support import run_frayed, spelled

import frayed
from frayed.readers import source

ROWS = [["café", "jam", "tea"], ["tea"], ["jam", "rye bread"], ["café", "rye bread", "tea"]] * 8
ITEMS = ["café", "jam", "rye bread", "tea"]
IDS = [f"{n:03}" for n in range(len(ROWS))]
PEOPLE = [[20 + n, ["cook", "vét", "?"][n % 3]] for n in range(30)]
LAYOUTS = {
    "baskets": (ROWS, {}),
    "padded": ([["Item 1", "Item 2", "Item 3"], *([*row, "", ""][:3] for row in ROWS)], {}),
    "with ids": ([[f"T{n}", *row] for n, row in enumerate(ROWS)], {}),
    "long": (
        [["Order", "Item"], *([i, x] for i, row in zip(IDS, ROWS, strict=True) for x in row)],
        {},
    ),
    "onehot": (
        [
            ["ID", *ITEMS],
            *([i, *(int(x in r) for x in ITEMS)] for i, r in zip(IDS, ROWS, strict=True)),
        ],
        {},
    ),
    "table": ([["age", "job"], *PEOPLE], {"layout": "table"}),
}


def as_csv(rows, **dialect):
    page = io.StringIO()
    csv.writer(page, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return page.getvalue()


VARIANTS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t"),
    "crlf": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "byte-order mark": lambda rows: "\ufeff" + as_csv(rows),
    "quotes": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "spaces": lambda rows: as_csv(rows).replace(",", " , "),
    "blank lines": lambda rows: "\n" + as_csv(rows, lineterminator="\n\n"),
    "bare separators": lambda rows: as_csv([*rows, [""] * len(rows[0])]),
    "declared separator": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "no last line end": lambda rows: as_csv(rows).rstrip("\n"),
}


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return frayed.read(tmp_path / name, **options)

    return read_content


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "table"])
def test_each_layout_is_recognised(read, layout):
    assert list(read(as_csv(LAYOUTS[layout][0]))) == ROWS


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_way_of_saving_changes_nothing(read, layout, variant):
    rows, options = LAYOUTS[layout]
    clean = read(as_csv(rows), **options).to_arrow()
    assert read(VARIANTS[variant](rows), **options).to_arrow().equals(clean)


@pytest.mark.parametrize(
    "title", ["Sales report 2024\n\n", "Sales report 2024,,\nPrinted today,,\n"]
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_title_is_passed_over_or_named(read, layout, title):
    rows, options = LAYOUTS[layout]
    clean = list(read(as_csv(rows), **options))
    try:
        assert list(read(title + as_csv(rows), **options)) == clean
    except frayed.InputError as failure:
        assert "skip_rows" in str(failure)
    assert list(read(title + as_csv(rows), skip_rows=2, **options)) == clean


@pytest.mark.parametrize("layout", ["long", "onehot"])
def test_ids_stay_text_in_any_case_of_header(read, layout):
    text = as_csv(LAYOUTS[layout][0]).replace("Order,Item", "ORDER,item").replace("ID,", "id,")
    assert read(text).row_ids.to_pylist() == IDS


@pytest.mark.parametrize(
    "text",
    [
        "who,what\n" + "".join(f"{n // 2},{ITEMS[n % 4]}\n" for n in range(40)),
        "".join(f"{n // 2},{ITEMS[n % 4]}\n" for n in range(40)),
        "ann,tea\nann,jam\nbob,tea\n",
        as_csv(LAYOUTS["table"][0]),
    ],
)
def test_columns_are_never_mined_as_baskets(read, text):
    with pytest.raises(
        frayed.InputError, match=r"it starts.*`transaction`.*otherwise set `layout`"
    ):
        read(text)


def test_returns_do_not_count_and_keys_can_be_several(read):
    text = "day;till;what;n\nmon;1;tea;2\nmon;2;tea;1,5\nmon;1;jam;-1\ntue;1;jam;1\nmon;1;egg;1\n"
    tx = read(text, transaction=["Day", "till"], item="what", quantity="n")
    assert list(tx) == [["egg", "tea"], ["tea"], ["jam"]]
    assert tx.row_ids[2].as_py() == {"day": "tue", "till": "1"}
    assert "left out 1 line" in tx.source


def test_an_order_can_span_files(tmp_path):
    (tmp_path / "a.csv").write_text("order,item\n1,tea\n1,egg\n")
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(b"Item,Order\njam,1\ntea,2\negg,2\n"))
    assert list(frayed.read(tmp_path)) == [["egg", "jam", "tea"], ["egg", "tea"]]


def test_empty_onehot_rows_count(read):
    assert list(read("a,b\nTRUE,false\n0,0\n1,1\n")) == [["a"], [], ["a", "b"]]
    assert list(read("a,b\n2,0\n0,0\n", layout="onehot")) == [["a"], []]


def test_tables_bin_numbers_and_skip_missing_cells(read):
    tx = read(as_csv(LAYOUTS["table"][0]), layout="table", bins=2)
    assert list(tx)[1:3] == [["age=20..34", "job=vét"], ["age=20..34"]]
    assert tx.n_items == 4


def test_arff(read):
    head = "% note\n@RELATION r\n@attribute 'a b' {x,'y z'}\n@attribute n numeric\n@data\n"
    expected = [["a b=y z", "n=1"], ["n=2"]]
    assert list(read(head + "'y z',1\n?,2\n", "a.arff")) == expected
    sparse = read(head + "{0 'y z', 1 1}\n{0 ?, 1 2}\n{}\n", "a.arff")
    assert list(sparse) == [*expected, ["a b=x", "n=0"]]
    flags = "@relation r\n@attribute a {0,1}\n@attribute b numeric\n@data\n{0 1}\n{1 3}\n{}\n"
    assert list(read(flags, "a.arff")) == [["a"], ["b"], []]


def test_numbered_files_hold_integers_or_their_names(read):
    assert list(read("3 1 \r\n\r\n10 3\r\n", "a.dat")) == [[1, 3], [3, 10]]
    named = "@CONVERTED_FROM_TEXT\n@ITEM=1=green tea\n@ITEM=2=jam\n1 2\n2\n"
    assert list(read(named, "a.txt")) == [["green tea", "jam"], ["jam"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item1,item2,item3\na,b,NA\na,c,d\nd,NA,NA\n", [["a", "b"], ["a", "c", "d"], ["d"]]),
        (",0,1,2\n0,a,b,\n1,a,c,d\n2,d,,\n", [["a", "b"], ["a", "c", "d"], ["d"]]),
        ("1 0 1\n0 1 0\n", [["column_0", "column_2"], ["column_1"]]),
        ('{"o1": ["a", "b"], "o2": ["b"]}', [["a", "b"], ["b"]]),
    ],
    ids=["R", "pandas", "NumPy", "a dict"],
)
def test_what_other_tools_write(read, text, expected):
    assert list(read(text)) == expected


def test_numbers_that_padding_made_floats(read):
    assert list(read(",0,1\n0,7,8.0\n1,8,\n", layout="baskets")) == [["7", "8"], ["8"]]


def test_other_encodings_must_be_named(read):
    for layout in ("baskets", "long"):
        for encoding in ("cp1252", "utf-16"):
            content = as_csv(LAYOUTS[layout][0]).encode(encoding)
            with pytest.raises(frayed.InputError, match="`encoding`"):
                read(content)
            assert list(read(content, encoding=encoding)) == ROWS


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize("layout", ["long", "onehot"])
def test_containers(tmp_path, layout, ending):
    header, *rows = LAYOUTS[layout][0]
    frame, path = pl.DataFrame(rows, header, orient="row"), tmp_path / f"data.{ending}"
    {"parquet": frame.write_parquet, "jsonl": frame.write_ndjson, "xlsx": frame.write_excel}[
        ending
    ](path)
    tx = frayed.read(path)
    assert (list(tx), tx.row_ids.to_pylist()) == (ROWS, IDS)


def test_json_lists(read):
    assert list(read("\n".join(map(json.dumps, ROWS)), "a.jsonl")) == ROWS
    assert list(read(json.dumps(ROWS), "a.json")) == ROWS


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "spmf"])
def test_exported_data_read_back(tmp_path, ending):
    frayed.Transactions.from_baskets(ROWS).export(tmp_path / f"data.{ending}")
    assert list(frayed.read(tmp_path / f"data.{ending}")) == ROWS


def test_standard_input():
    run = run_frayed("frequent", "-", "--min-count", 24, input=as_csv(ROWS).encode())
    assert run.stdout.decode().splitlines()[1:] == ['"[""tea""]",24,0.75']
    assert b"standard input as baskets: 32 rows" in run.stderr


@pytest.mark.parametrize(
    ("content", "name", "options", "cause"),
    [
        ('a,"b\nc,d\ne,f\n', "a.csv", {}, "quote"),
        ("order,item\n1,a\n1,b,c\n", "a.csv", {"layout": "long"}, "3 cells"),
        ("order,item\n", "a.csv", {"layout": "long"}, "no rows"),
        ("date,order,item\n", "a.csv", {}, "date, order, item"),
        ("order,item\n1,a\n", "a.csv", {"transaction": "x", "item": "item"}, "order, item"),
        ("a,b\n1,maybe\n", "a.csv", {"layout": "onehot"}, "maybe"),
        ("a,b\na\n", "a.csv.gz", {}, "damaged"),
        ("a,b\na\n", "a.parquet", {}, "damaged"),
        ("a,b\na\n", "a.xlsx", {}, "damaged"),
        ("a,b\na\n", "a.csv", {"layout": "baskets", "gap": 3}, "does not apply"),
        ("order,product\n1,a\n1,b, c\n2,a\n2,d\n", "a.csv", {}, "3 cells"),
        ("T1: milk, bread\nT2: milk, eggs, tea\nT3: tea\n", "a.txt", {}, "share the first cell"),
        ("{milk,bread}\n{milk,eggs,tea}\n{tea}\n", "a.txt", {}, "brackets"),
        ('Products\n"milk,bread"\n"milk,tea"\ntea\n', "a.csv", {}, "item_separator"),
        ("age,sex,city\n31,m,Rome\n40,f,\n22,f,Oslo\n", "a.csv", {}, "table"),
        ("n\n" + "\n".join(map(str, range(30))) + "\n#DIV/0!", "a.csv", {"layout": "table"}, "DIV"),
        ('items,count,support\n"[""a""]",2,1\n', "a.csv", {}, "exported result"),
        ('{"items":["a"],"count":2,"support":1}\n', "a.jsonl", {}, "exported result"),
        ("1 2 -1 3 -1 -2\n", "a.txt", {}, "sequences"),
    ],
)
def test_bad_files_name_their_cause(read, content, name, options, cause):
    with pytest.raises(frayed.InputError, match=cause):
        read(content, name, **options)


def test_input_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 200)
    for content, name in [(b"a,b\n" * 99, "a.csv"), (gzip.compress(b"a,b\n" * 99), "a.csv.gz")]:
        with pytest.raises(frayed.InputError, match="limit"):
            read(content, name)


def test_random_baskets_survive_every_layout(read):
    awkward = ["a,b", 'say "x"', "007", "é", "NA", "x;y", "two words", "1.0", "#3", "'q'"]
    for seed in range(60):
        rng = random.Random(seed)
        rows = [sorted(rng.sample(awkward, rng.randint(1, 5))) for _ in range(rng.randint(1, 30))]
        dialect = {"delimiter": rng.choice(",;\t|"), "lineterminator": rng.choice(["\n", "\r\n"])}
        lines = [[f"o{n}", item] for n, row in enumerate(rows) for item in row]
        flags = [[int(item in row) for item in awkward] for row in rows]
        for cells, options in [
            (rows, {"layout": "baskets", "header": False, "id_column": False}),
            ([["o", "i"], *lines], {"transaction": "o", "item": "i"}),
            ([awkward, *flags], {"layout": "onehot", "header": True}),
        ]:
            tx = read(as_csv(cells, **dialect), separator=dialect["delimiter"], **options)
            assert list(tx) == rows, seed
        numbers = [sorted(rng.sample(range(500), rng.randint(1, 9))) for _ in rows]
        assert list(read(as_csv(numbers, delimiter=" "), "a.dat")) == numbers


def test_repeats_in_a_file_count_once(read):
    assert spelled(frayed.frequent(read("a,a,b\na\nb,b\n"), min_count=1)) == {
        "a": 2,
        "b": 2,
        "ab": 1,
    }


def test_a_json_array_of_objects(read):
    orders = [{"id": name, "items": row} for name, row in zip(IDS, ROWS, strict=True)]
    tx = read(json.dumps(orders, indent=1), "a.json")
    assert (list(tx), tx.row_ids.to_pylist()) == (ROWS, IDS)
