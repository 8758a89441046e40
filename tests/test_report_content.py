"""What goes into the page, as far as that shows without a browser."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from support import ROOT, SHOP, run_python

import frayed
from frayed.cli.output import command_to_share
from frayed.matching import stripes
from frayed.report import reach
from frayed.report.nouns import nouns_of

EXAMPLES = ROOT / "examples"


def text_of(result, tmp_path, data=None, **options):
    result.report(tmp_path / "report.html", data, **options)
    return " ".join((tmp_path / "report.html").read_text("utf-8").split())


def test_the_data_s_own_nouns():
    orders = frayed.read(EXAMPLES / "orders.csv", transaction="Invoice", item="Product")
    assert nouns_of(orders) == ("orders.csv", "order", "product")
    assert nouns_of(frayed.read(EXAMPLES / "access.log")) == ("access.log", "session", "page")
    assert nouns_of(frayed.read(SHOP)) == ("shop.csv", "basket", "item")
    assert nouns_of(frayed.Transactions.from_table({"job": ["cook"]})).row == "record"
    assert nouns_of(frayed.Transactions.from_baskets([["a"]])) == ("", "row", "item")


def test_a_folder_gives_its_name(tmp_path, monkeypatch):
    (folder := tmp_path / "sales").mkdir()
    for name in ("a.csv", "b.csv"):
        (folder / name).write_bytes(SHOP.read_bytes())
    monkeypatch.chdir(folder)
    for path in (folder, [f"{folder}/"], "."):
        assert nouns_of(tx := frayed.read(path)) == ("sales", "basket", "item")
        assert "(2 files)" in tx.source
    assert nouns_of(frayed.read(folder / "*.csv")).name == "2 files"


def test_a_file_s_name_is_kept_whole(tmp_path):
    (path := tmp_path / "sales as of May.csv").write_bytes(SHOP.read_bytes())
    assert nouns_of(frayed.read(path)) == ("sales as of May.csv", "basket", "item")


@pytest.mark.parametrize("sign", [" ", "="])
def test_the_command_shows_no_folder_and_no_token(sign):
    given = {"files": ["home/a.csv"], "map_items": "home/map.csv"}
    typed = f"pairs home/a.csv --map-items{sign}home/map.csv --spark{sign}sc://host/;token=secret"
    shown = command_to_share(typed.split(), given)
    assert shown == f"frayed pairs a.csv --map-items{sign}map.csv --spark{sign}sc://host/"


def test_one_row_is_singular_and_has_no_id(tmp_path):
    rows = {"secret-id": ["a"]}
    text = text_of(frayed.frequent(rows, min_count=1), tmp_path, rows)
    assert "1 pattern in 1 row<" in text
    assert "1 rows" not in text
    assert "secret-id" not in text


def test_advice_is_spelled_for_its_reader(cli, tmp_path):
    found = frayed.pairs([["a", "b"], ["c", "d"]])
    assert "at fdr 0.05" in text_of(found, tmp_path)
    (data := tmp_path / "data.jsonl").write_text('["a", "b"]\n["c", "d"]\n')
    assert cli("pairs", data, "--report", tmp_path / "shell.html").status == 0
    assert "at --fdr 0.05" in (tmp_path / "shell.html").read_text("utf-8")


def test_findings_are_not_near_repeats(tmp_path):
    rows = [[*"abcd"]] * 9 + [[*"xy"]] * 3
    found = frayed.frequent(rows, min_count=2)
    leading = json.loads(re.search(r'"leading": (\[.*?\])', text_of(found, tmp_path))[1])
    assert [found[place].items for place in leading] == [[*"abcd"], [*"xy"]]


def leading_of(result, tmp_path):
    places = json.loads(re.search(r'"leading": (\[.*?\])', text_of(result, tmp_path))[1])
    return [result[place] for place in places]


def test_a_few_bulk_orders_do_not_lead(tmp_path):
    found = frayed.Patterns.from_itemsets([range(100, 200), [1, 2], [3, 4, 5]])
    counts, strengths = np.array([50, 2000, 1500]), np.array([30_000.0, 50, 9_000])
    found = replace(found, n_rows=9_000, _columns={"count": counts, "strength": strengths})
    assert [line.count for line in leading_of(found, tmp_path)] == [1500, 50, 2000]


@pytest.mark.parametrize("price", [1, 1000])
def test_a_bulk_order_is_no_repeat_of_what_it_includes(tmp_path, price):
    rows = [(range(3), 10)] * 50 + [(range(30), price)] * 2
    lines = [(n, x, worth) for n, (items, worth) in enumerate(rows) for x in items]
    columns = dict(zip("oiv", zip(*lines, strict=True), strict=True))
    tx = frayed.Transactions.from_long(columns, transaction="o", item="i", value="v")
    leading = leading_of(frayed.frequent(tx, min_count=2, kind="closed"), tmp_path)
    assert sorted(len(line.items) for line in leading) == [3, 30]


@pytest.mark.parametrize(("n_rows", "share"), [(2, "100%"), (3, "67%"), (300, "0.67%"), (40, "5%")])
def test_sentences_are_whole_before_the_script_runs(tmp_path, n_rows, share):
    rows = [["a", "b"]] * 2 + [["c"]] * (n_rows - 2)
    text = re.sub("<.*?>", "", text_of(frayed.frequent(rows, min_count=2), tmp_path, rows))
    assert f"2 rows ({share}) follow" in text


def test_a_partial_measure_of_reach_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(reach, "_MOST_WORK", 1)
    monkeypatch.setattr(stripes, "_ROWS_MATCHED", 4)
    rows = [[*"abc"]] * 9
    text = text_of(frayed.frequent(rows, min_count=2), tmp_path, rows)
    assert "In a sample of 4 rows" in text
    assert "follow the first pattern of two or more items" in text


@pytest.mark.parametrize("data", [None, [["a", "b"], ["a"]]])
def test_patterns_without_counts(tmp_path, data):
    assert "1 pattern<" in text_of(frayed.Patterns.from_itemsets([["a", "b"]]), tmp_path, data)


def test_the_contrast_command_writes_a_report(cli, tmp_path):
    flags = ("--transaction", "Invoice", "--item", "Product", "--by", "Store")
    path = tmp_path / "report.html"
    assert cli("contrast", EXAMPLES / "orders.csv", *flags, "--report", path).status == 0
    assert "orders.csv: 0 differences in" in path.read_text("utf-8")


def test_other_data_than_were_mined_are_named_as_such(tmp_path):
    text = text_of(frayed.frequent([["a", "b"]], min_count=1), tmp_path, [["a", "b"], ["c"]])
    assert "found and counted in 1 row." in text
    assert "of the 2 rows given with this report" in text


WITHOUT_MATPLOTLIB = """
import sys, frayed
sys.modules["matplotlib"] = None
rows = [[*"abc"]] * 4 + [[*"ab"]]
frayed.ac_close(rows, min_count=5, row_error=0.4).report(sys.argv[1], rows)
frayed.plot
"""


def test_only_plots_need_matplotlib(tmp_path):
    run = run_python("-c", WITHOUT_MATPLOTLIB, tmp_path / "report.html", text=True)
    assert "Each column of a block" in (tmp_path / "report.html").read_text("utf-8")
    assert 'plotting needs the "report" extra' in run.stderr
