"""A given option holds, a guess needs the whole file, and advice leads to the right rows."""

import json
import random
import shlex

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from advice import read_as_advised

import frayed
from frayed import Transactions
from frayed.readers import delimited, source

ROWS = [["jam", "tea"], ["egg"], ["egg", "ham", "jam", "tea"], ["ham", "tea"]] * 6


def lines(form, rows=ROWS):
    """A line per order and item."""
    return "".join(
        form.format(n=n, x=x, once="" if place else n) + "\n"
        for n, row in enumerate(rows)
        for place, x in enumerate(row)
    )


def baskets(form, mark=",", rows=ROWS):
    return "".join(form.format(n=n, x=mark.join(row)) + "\n" for n, row in enumerate(rows))


@pytest.fixture
def save(tmp_path):
    def save_text(text, name="data.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save_text


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ("1,5\n2,7,9\n1,3\n", {"layout": "baskets", "header": False}, ["15", "279", "13"]),
        ("o1,a\no2,b\no2,c\n", {"transaction": 0, "item": 1}, ["a", "bc"]),
        ("order,item\n1,a\n2,b\n", {"transaction": 0, "item": 1}, ["a", "b"]),
        ("x,a\ny,b\n", {"transaction": 0, "item": 1, "header": False}, ["a", "b"]),
        ("id,0,1\nx,1,0\ny,0,1\n", {"layout": "onehot", "id_column": 0}, ["0", "1"]),
        ("a,b\na,b\nc\n", {"layout": "baskets", "header": True}, ["ab", "c"]),
        ("a,b,-\nc,-,-\n", {"layout": "baskets"}, ["-ab", "-c"]),
        ("a,k,b\nx,1,y\nz,2\n", {"layout": "baskets", "id_column": "k"}, ["xy", "z"]),
        ("o,i\n1,a\n1,-\n2,-\n", {"transaction": "o", "item": "i", "missing": "-"}, ["a", ""]),
        ("1 2 0\n3 0 0\n", {"missing": "0"}, ["12", "3"]),
        (
            "o,l\n1,a;b\n2,-\n",
            {"item_separator": ";", "separator": ",", "missing": "-"},
            ["ab", ""],
        ),
        ("g,x,y,z\na,1,0,0\nb,1,2,0\n", {"transpose": True}, ["ab", "b", ""]),
        ("2,a,b\n1,c\n", {}, ["ab", "c"]),
        ("c,d\n1,x\n2,-\n1,x\n", {"missing": "-"}, ["c=1d=x", "c=2", "c=1d=x"]),
        ("a,b\nyes,no\nYes,YES\n", {}, ["a", "ab"]),
        ("a,b\n1,\n,\n1,1\n", {}, ["a", "", "ab"]),
        ("a\tb\nr1\t1\t0\nr2\t1\t1\nr3\t0\t1\n", {}, ["a", "ab", "b"]),
        ("id,a,b,,\n7,1,0,,\n8,1,1\n", {}, ["a", "ab"]),
        ('order,item,x\n1,a,"Hi, all\nbye"\n1,b,\n', {}, ["ab"]),
        ("id,a,b\n7,1,0\n8,1,1\nTotal,2,1\n", {}, ["a", "ab"]),
        ('order, item\n1, "a"\n1,b\n', {}, ["ab"]),
    ],
)
def test_small_files(save, text, options, rows):
    assert ["".join(map(str, row)) for row in frayed.read(save(text), **options)] == rows


ADVISED = {
    "no header": lines("{n},{x}"),
    "returns": "Invoice,SKU,Product,Qty\n" + lines("{n},,{x},1") + "99,,tea,-1\n",
    "blank key": "Name,Receipt,Lineitem name\n" + lines("#{n},,{x}"),
    "id once": "Order,Product\n" + lines("{once},{x}"),
    "joined": "no,title,tags\n" + baskets("{n},Film {n},{x}", "|"),
    "quoted": baskets('"{x}"'),
    "two lists": "a,b\n" + baskets('"[{x}]","[1, 2]"'),
    "zeros": baskets("{x}", rows=[[*row, "0", "0", "0"][:4] for row in ROWS]),
    "clicks": "user,time,page\n" + lines("ann,2024-01-01 {n:02}:00:00,{x}"),
}


@pytest.mark.parametrize("kind", ADVISED)
def test_advice_leads_to_the_right_rows(save, cli, kind):
    path = save(ADVISED[kind])
    refusal = cli("inspect", path)
    assert refusal.status and list(read_as_advised(path)) == ROWS
    words = shlex.split("--" + refusal.err.partition(" --")[2].partition(";")[0].split(" if ")[0])
    flags = " ".join(words).partition(", or")[0].split(" ") if kind == "zeros" else words
    out = cli("inspect", path, *flags, "--format", "jsonl").out
    assert [json.loads(line)["items"] for line in out.splitlines()] == ROWS


@pytest.mark.parametrize("form", ["T{n}", "{n}", "{n}f-a{n}"])
def test_ids_that_the_whole_file_shows(save, form):
    assert list(frayed.read(save(baskets(form + ",{x}")))) == ROWS


def test_names_are_ids_only_if_no_item_is_as_rare(save):
    named = [["abcdefghijklmnopqrstuvwx"[n], *row] for n, row in enumerate(ROWS)]
    assert list(frayed.read(save(baskets("{x}", rows=named)))) == ROWS
    path = save(baskets("{x}", rows=[*named, ["y", "fig", "nut", "rye"]]))
    with pytest.raises(frayed.InputError, match="ids or items"):
        frayed.read(path)
    assert list(read_as_advised(path)) == [*ROWS, ["fig", "nut", "rye"]]


def test_rare_first_items_are_not_taken_for_ids(save):
    rows = [[f"rare {n}", "tea", "jam"][: 2 + n % 2] for n in range(2500)] + [["tea", "rare 7"]]
    tx = frayed.read(save(baskets("{x}", rows=rows)), layout="baskets")
    assert tx.n_items == 2502


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ";")])
def test_a_late_separator_parts_items(save, name, mark):
    tx = frayed.read(save("tea\njam\n" * 1500 + f"tea{mark}jam\n", name), layout="baskets")
    assert (tx.n_items, tx[-1]) == (2, ["jam", "tea"])


@pytest.mark.parametrize(
    "text",
    [
        "order,item\n" + lines("{n},{x}") + "order,item\nTotal,54\n",
        "order,item,price\n" + lines("{n},{x},2") + "Total: 108\n",
        "Item 1,Item 2\n" + baskets("{x}") + "Item 1,Item 2\nGrand total,54\n",
    ],
)
def test_a_total_and_a_repeated_header_are_no_rows(save, text):
    tx = frayed.read(save(text))
    assert list(tx) == ROWS and "total line" in tx.source


@pytest.mark.parametrize("stray", ['"egg', '"egg\n9,tea\n9,"jam', '"egg\n9,tv 12"'])
@pytest.mark.parametrize("layout", ["baskets", "long", "onehot", "table"])
def test_an_open_quote_is_refused(save, layout, stray):
    path = save("order,item\n" + "1,1\n" * 3000 + f"2,{stray}\n" + "3,0\n" * 9)
    with pytest.raises(frayed.InputError, match=r"quote|line 3,003"):
        frayed.read(path, layout=layout)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("o,i,n\n1,a,1\n\n1,b,x\n", {"transaction": "o", "item": "i", "quantity": "n"}, "line 4"),
        ("a,b\n1,0\n0,maybe\n", {"layout": "onehot"}, "line 3: column 'b' holds 'maybe'"),
        ("o,i\n1,a\n2\n", {"transaction": "o", "item": "i"}, "line 3"),
        ("ann,a\nbob,b\n", {"transaction": 0, "item": 1}, "header or data"),
        ("1,5\n2,7,9\n1,3\n", {}, "sizes or items"),
        ("l\n\"['a' ... 'z']\"\n", {"item": "l"}, "whole list"),
        ("o,i\n1,a\n", {"transaction": "o", "item": "i", "gap": 5}, "needs `time`"),
        ("o,i\n1,a\n", {"transaction": "o", "bins": 5}, "does not apply"),
        ("o,i,t\n1,a,01/02/2024\n", {"transaction": "o", "item": "i", "time": "t"}, "clear date"),
        ("a;b,c\na;b;c,d,e\na;b;d,e\nb\n", {}, "both"),
        ("o,i,t\n1,a,45352.4\n", {"transaction": "o", "item": "i", "time": "t"}, "sheet's days"),
        ('order,item,x\n1,a,"big\n2,b,c\n3,c,12"\n3,d,e\n', {}, "quote"),
        ("a b\nc d e\n", {}, "spaces"),
    ],
)
def test_a_refusal_names_its_cause(save, text, options, cause):
    with pytest.raises(frayed.InputError, match=cause):
        frayed.read(save(text), **options)


def test_a_line_past_the_limit_is_refused(save, monkeypatch):
    for module in (source, delimited):
        monkeypatch.setattr(module, "LONGEST_LINE", 100)
    for n_before in (0, 3000):
        with pytest.raises(frayed.InputError, match="limit of 100"):
            frayed.read(save("a,b\nb\n" * n_before + "a," * 99))


def test_files_that_disagree_on_ids_are_refused(save):
    with pytest.raises(frayed.InputError, match="id_column"):
        frayed.read([save(baskets("T{n},{x}"), "a.csv"), save(baskets("{x}"), "b.csv")])


@pytest.mark.parametrize(
    "form", ["[{}]", "{{{}}}", "({})", "frozenset({{{}}})"], ids=["list", "set", "tuple", "frozen"]
)
@pytest.mark.parametrize(
    "inner", ["'a, 1' 'b'", "'a, 1', 'b', None", '"a, 1",b', r"'a\x2c 1', 'b'"]
)
def test_lists_as_other_tools_spell_them(form, inner):
    tx = Transactions.from_baskets(pa.table({"l": [form.format(inner), None]}), item="l")
    assert list(tx) == [["a, 1", "b"], []]


def test_a_tables_ids_and_odd_cells(save):
    rng = random.Random(0)
    frame = pd.DataFrame({"n": range(1, 201), "PassengerId": rng.sample(range(999), 200)})
    frame["age"] = [rng.randrange(90) for _ in range(197)] + ["x", "y", "z"]
    path = save(frame.to_csv(index=False))
    for read in (
        lambda **options: frayed.read(path, layout="table", **options),
        lambda **options: Transactions.from_table(frame, **options),
    ):
        with pytest.raises(frayed.InputError, match=r"'age' holds 'x'.*`missing`"):
            read()
        tx = read(missing=["x", "y", "z"])
        assert (list(tx.bins), tx.n_items) == (["age"], 4)
        assert len(read(missing=["x", "y", "z"], id_column=False).bins) == 3


def test_a_wide_file(save):
    names = [f"g{n}x" for n in range(3000)]
    body = ["".join(f",{int(n % 7 == row)}" for n in range(3000)) for row in range(7)]
    text = "id," + ",".join(names) + "".join(f"\ns{n}{own}" for n, own in enumerate(body))
    assert list(frayed.read(save(text))) == [sorted(names[n::7]) for n in range(7)]


BODIES = {
    "baskets": baskets("{x}"),
    "ids": baskets("T{n},{x}"),
    "long": "order,item\n" + lines("{n},{x}"),
    "lists": "order,items\n" + baskets('{n},"[{x}]"'),
}


@pytest.mark.parametrize("note", ["(24 rows)\n", "\nSource: the till,\nPrinted on Monday,\n,\n"])
@pytest.mark.parametrize("body", BODIES)
def test_a_note_below_the_data_is_named(save, cli, body, note):
    path, n_lines = save(BODIES[body] + note), 1 + ("Source" in note)
    with pytest.raises(frayed.InputError, match="`skip_footer`"):
        frayed.read(path)
    assert list(frayed.read(path, skip_footer=n_lines)) == ROWS
    assert cli("inspect", path, "--skip-footer", n_lines).status == 0


def test_a_last_line_is_data_if_the_user_says_so(save):
    assert len(frayed.read(save(BODIES["baskets"] + "Gift card (large)\n"), skip_footer=0)) == 25


def test_a_note_below_a_sheet(tmp_path):
    rows = [line.split(",") for line in (BODIES["long"] + ",\nSource: the till,").splitlines()]
    pl.DataFrame(rows[1:], rows[0], orient="row").write_excel(path := tmp_path / "a.xlsx")
    with pytest.raises(frayed.InputError, match="`skip_footer`"):
        frayed.read(path)
    assert list(frayed.read(path, skip_footer=1)) == ROWS


@pytest.mark.parametrize("rule", ["```\n", "\x1a", "=====\nTotal,54\n-----,--\n"])
@pytest.mark.parametrize("body", BODIES)
def test_ruled_lines_are_left_out(save, body, rule):
    tx = frayed.read(save(BODIES[body] + rule))
    assert list(tx) == ROWS and "ruled line" in tx.source


def test_lines_under_the_header(save):
    assert list(frayed.read(save("order,item\n-----,----\n" + lines("{n},{x}")))) == ROWS
    path = save("order,item\n(number),(text)\n" + lines("{n},{x}"))
    with pytest.raises(frayed.InputError, match="unlike the rest"):
        frayed.read(path)
    assert list(frayed.read(path, skip_rows=0)) == [["(text)"], *ROWS]


def test_a_title_of_one_word_is_named_if_no_item_looks_so(save):
    with pytest.raises(frayed.InputError, match="title"):
        frayed.read(save("Groceries:\n" + BODIES["baskets"]))
    assert frayed.read(save("quince\n" + BODIES["baskets"]))[0] == ["quince"]


def test_large_coded_columns_read_like_plain_ones(tmp_path):
    rng = random.Random(0)
    plain = pd.DataFrame(
        [(f"o{rng.randrange(9999)}", f"item {rng.randrange(n + 1)}") for n in range(70_000)],
        columns=["order", "item"],
    )
    expected = Transactions.from_long(plain, transaction="order", item="item").to_arrow()
    coded = plain.astype("category")
    coded["item"] = coded["item"].cat.add_categories("unused")
    plain.to_parquet(tmp_path / "a.parquet", row_group_size=9000)
    for tx in (
        Transactions.from_long(coded, transaction="order", item="item"),
        frayed.read(tmp_path / "a.parquet", transaction="order", item="item"),
    ):
        assert tx.to_arrow().equals(expected) and tx.n_items == plain["item"].nunique()


def test_returns_are_remarked_on_unless_they_are_left_out(save):
    path = save("Sales\norder,item,Qty\n" + lines("{n},{x},1") + "C7,tea,-1\n")
    assert "returns count" in frayed.read(path, transaction="order", item="item").source
    assert (
        "returns"
        not in frayed.read(path, transaction=0, item=1, quantity=2).source.split(" as ")[1]
    )


def test_the_advice_for_a_table_comes_first(save):
    path = save("cap,odour,size\n" + "red,none,big\nbrown,foul,small\nred,foul,big\n" * 9)
    assert read_as_advised(path)[0] == ["cap=red", "odour=none", "size=big"]


def test_an_odd_last_item_is_data(save):
    assert frayed.read(save(BODIES["baskets"] + "Café ☕\n"))[-1] == ["Café ☕"]
    assert frayed.read(save(BODIES["long"] + "walk-in (till),fig\n"))[-1] == ["fig"]


def padded(form, header):
    rows = [[*row, "", "", ""][:4] for row in ROWS]
    return f"{header}\n" + baskets(form, rows=rows)


def listed(spell):
    return pd.DataFrame({"tags": list(map(spell, ROWS))}).to_csv()


def pivoted():
    pairs = pd.DataFrame([(n, x) for n, row in enumerate(ROWS) for x in row])
    return pd.crosstab(pairs[0], pairs[1], margins=True).to_csv()


BY_ORDER = {"transaction": "order", "item": "item"}
AS_BASKETS = {"layout": "baskets"}
EXPORTS = {
    "an index and lists": (listed(list), {}),
    "the same, told the header": (listed(list), {"header": True}),
    "tuples": (listed(tuple), {}),
    "NumPy's texts": (listed(lambda row: list(np.array(row))), {}),
    "R's vectors": (listed(lambda row: f"c({json.dumps(row)[1:-1]})"), {}),
    "an index and joined items": (listed(",".join), {}),
    "Python's objects": (listed(lambda row: [{"id": 1, "name": x} for x in row]), {}),
    "JSON's objects": (listed(lambda row: json.dumps([{"name": x} for x in row])), {}),
    "a date before the items": (
        padded("{n},2024-01-01,{x}", "OrderID,Date,Item1,Item2,Item3,Item4"),
        {},
    ),
    "places with names": (padded("{n},{x}", "id,main,second,third,last"), AS_BASKETS),
    "a description on ragged lines": (
        baskets("set {n},about {n},{x}"),
        AS_BASKETS | {"id_column": 0, "ignore": 1},
    ),
    "R's row names": (
        '"order" "item"\n'
        + "".join(f'"{n}" {own}\n' for n, own in enumerate(lines('{n} "{x}"').splitlines(), 1)),
        {"separator": "space"},
    ),
    "lines with no order": ("order,item\n" + lines("{n},{x}") + "NA,fig\n\\N,nut\nNA,rye\n", {}),
    "subtotals": (
        "order,item,n\n"
        + "".join(
            "".join(f"{n},{x},1\n" for x in row) + f"{n} Total,,{len(row)}\n"
            for n, row in enumerate(ROWS)
        ),
        BY_ORDER | {"skip_footer": 0},
    ),
    "a member and a day": ("Member_number,Date,item\n" + lines("{n},01-07-2015,{x}"), {}),
    "margins": (pivoted(), {"layout": "onehot"}),
    "ticked boxes": (
        "egg,ham,jam,tea\n"
        + baskets(
            "{x}",
            rows=[
                ["Checked" if x in row else "FALSCH" for x in ("egg", "ham", "jam", "tea")]
                for row in ROWS
            ],
        ),
        {"layout": "onehot"},
    ),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_other_tools_exports(save, kind):
    text, options = EXPORTS[kind]
    assert list(read_as_advised(save(text), **options)) == ROWS


def test_gene_sets(save):
    tx = frayed.read(save(baskets("set {n}\tna\t{x}", "\t"), "sets.gmt"))
    assert list(tx) == ROWS and tx.row_ids[1].as_py() == "set 1"


def test_a_column_named_total_is_an_item_unless_it_sums_the_others(save):
    tx = frayed.read(save("a,b,total\n1,1,1\n2,0,0\n"), layout="onehot")
    assert list(tx) == [["a", "b", "total"], ["a"]]


def test_a_mark_among_words_is_an_id(save):
    tx = frayed.read(save("order,item\nEU,tea\nNA,jam\nNA,egg\n"), **BY_ORDER)
    assert tx.row_ids.to_pylist() == ["EU", "NA"]


def test_numbers_under_pandas_numbered_columns(save):
    frame = pd.DataFrame([[7, 2, 9], [8, None, None], [7, 8, None]] * 9)
    tx = frayed.read(save(frame.to_csv(index=False)), layout="baskets")
    assert list(tx) == [["2", "7", "9"], ["8"], ["7", "8"]] * 9
    with pytest.raises(frayed.InputError, match="records"):
        frayed.read(save(frame.to_json(), "data.json"), layout="baskets")


@pytest.mark.parametrize("form", ["202401{day}", "202401{day}09", "202401{day}093000"])
def test_times_as_bare_digits(save, form):
    text = "".join(
        f"ann,{form.format(day=f'{n + 1:02}')},{x}\n" for n, row in enumerate(ROWS) for x in row
    )
    path = save("user,ts,page\n" + text)
    assert list(frayed.read(path, transaction="user", time="ts", item="page")) == ROWS


def test_amounts_of_money_are_binned(save):
    text = "pay,kind\n" + "".join(f'"${1000 + 7 * n:,}.50",{"ab"[n % 2]}\n' for n in range(99))
    assert frayed.read(save(text), layout="table").n_items == 6
