"""`contrast`: the patterns that set groups apart."""

import datetime
import json
import random

import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest
from oracles.groups import tail
from support import ROOT

import frayed
from frayed import InputError


def shop(seed, n_rows=2000):
    """All groups have 0-3; "a" alone has 4-7, and "b" has 8-11 twice as often as "a"."""
    rng, rows, labels = random.Random(seed), [], []
    for _ in range(n_rows):
        label, row = rng.choice("ab"), rng.sample(range(20, 120), rng.randint(1, 9))
        for start, share in {
            0: 0.2,
            4: 0.2 * (label == "a"),
            8: 0.3 - 0.2 * (label == "a"),
        }.items():
            if rng.random() < share:
                row += [x for x in range(start, start + 4) if rng.random() < 0.9]
        rows.append(row)
        labels.append(label)
    return rows, labels


def named(found):
    return [(line.group, sorted(line.items)) for line in found]


def test_each_group_gets_its_own_pattern():
    rows, labels = shop(0)
    found = frayed.contrast(rows, by=labels)
    assert named(found) == [("a", [4, 5, 6, 7]), ("b", [8, 9, 10, 11])]
    assert found.to_polars().columns == [
        *("items", "group", "count", "support", "rest_support", "ratio", "p_value", "p_bh"),
        *("presence", "item_support", "item_rest_support"),
    ]
    assert found[1].support == found[1].count / labels.count("b")
    assert found[1].ratio == pytest.approx(3, rel=0.25)
    assert named(found.containing(9)) == named(found.sort("ratio", "length")[1:])
    assert named(frayed.contrast(rows, by=labels, exclude=[4, 5, 6, 7])) == named(found[1:])


@pytest.mark.oracle
@pytest.mark.parametrize("seed", range(4))
def test_p_values_bound_both_exact_tests_closely(seed):
    rows, labels = shop(seed, 400)
    given = frayed.Patterns.from_itemsets([[4, 5], [8, 9], [0, 1], [10], [999]])
    found = frayed.contrast(rows, by=labels, patterns=given)
    assert len(found) >= 2
    for line in found:
        count, by_length = tail(rows, labels, line.items, line.group, len)
        exact = max(by_length, tail(rows, labels, line.items, line.group, bool)[1])
        assert line.count == count
        assert exact * 0.999 <= line.p_value <= exact**0.5
        assert line.p_value <= line.p_bh <= 0.05


def test_permuted_labels_and_labels_by_length_give_nothing():
    rows, labels = shop(1)
    rng, lengths = np.random.default_rng(0), np.array([len(row) for row in rows])
    for by in (
        rng.permutation(labels),
        lengths > 7,
        rng.random(2000) < lengths / 18,
        rng.integers(25, size=2000),
    ):
        found = frayed.contrast(rows, by=by)
        assert len(found) == 0
    assert "the search found no" in found.title


def test_a_pattern_of_common_items_in_a_small_group_is_found():
    rng = np.random.default_rng(0)
    cells, is_small = rng.random((20_000, 40)) < 0.3, np.arange(20_000) < 60
    cells[is_small, :6] = rng.random((60, 6)) < 0.97
    tx = frayed.Transactions.from_onehot(cells)
    assert len(frayed.summarize(tx)) == 0
    assert named(frayed.contrast(tx, by=is_small)) == [(True, [0, 1, 2, 3, 4, 5])]


@pytest.fixture
def orders():
    rows, labels = shop(2)
    first = {"a": datetime.date(2024, 1, 1), "b": datetime.date(2024, 2, 1)}
    lines = [
        (n, f"item {x}", label, first[label] + datetime.timedelta(n % 28), 2, x / 2)
        for n, (row, label) in enumerate(zip(rows, labels, strict=True))
        for x in row
    ]
    return pl.DataFrame(lines, ["order", "item", "store", "day", "units", "price"], orient="row")


def read(orders, **options):
    return frayed.Transactions.from_long(
        orders, transaction="order", item="item", carry=["store", "day"], **options
    )


def test_groups_come_from_carried_columns_and_periods(orders):
    tx = read(orders)
    assert frayed.contrast(tx, by="store")["group"].to_list() == ["a", "b"]
    assert frayed.contrast(tx, by="store", against="b")["group"].to_list() == ["not b", "b"]
    months = frayed.contrast(tx, by="day", period="month")["group"].to_list()
    assert months == [datetime.date(2024, 1, 1), datetime.date(2024, 2, 1)]
    weeks = frayed.contrast(tx, by="day")["group"]
    assert len(weeks) > 2
    assert (weeks.dt.weekday() == 1).all()


def test_a_saved_contrast_comes_back(orders, tmp_path):
    found = frayed.contrast(read(orders, value="price"), by="day", period="month")
    found.save(tmp_path / "months.parquet")
    assert list(frayed.load(tmp_path / "months.parquet")) == list(found) != []


def test_rows_without_a_label_are_left_out():
    rows, labels = shop(3)
    found = frayed.contrast(rows, by=[None] * 100 + labels[100:])
    assert found.to_arrow() == frayed.contrast(rows[100:], by=labels[100:]).to_arrow()
    assert "left out 100 rows" in found.title


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": [1, 2]}, "2 labels for 2,000 rows"),
        ({"by": [1] * 2000}, "fewer than two groups"),
        ({"by": "shop"}, "store"),
        ({"by": "store", "period": "month"}, "needs dates"),
        ({"by": "day", "period": "moon"}, "month"),
        ({"by": "store", "against": "c"}, "`against` .* largest are (a, b|b, a)$"),
    ],
)
def test_bad_groups_are_refused(orders, options, message):
    with pytest.raises(InputError, match=message):
        frayed.contrast(read(orders), **options)


def test_a_column_must_be_carried():
    with pytest.raises(InputError, match="`carry`"):
        frayed.contrast([[1], [2]], by="store")


@pytest.mark.parametrize("miner", ["summarize", "frequent", "ac_close", "let_fp", "profiles"])
def test_value_is_that_of_the_patterns_items_in_its_rows(orders, miner, tmp_path):
    tx = read(orders, value=["units", "price"])
    options = {"min_support": 0.05} if miner in ("frequent", "ac_close") else {}
    found = getattr(frayed, miner)(tx, **options).sort("value")
    lines = frayed.match(found, tx).drop_nulls("pattern")
    assert lines.columns[-2:] == ["store", "day"]
    for place, pattern in enumerate(found.head(5)):
        own = orders.filter(
            pl.col("order").is_in(lines.filter(pattern=place)["row_id"].to_list()),
            pl.col("item").is_in(pattern.items),
        )
        assert pattern.value == pytest.approx((own["units"] * own["price"]).sum())
    found.save(tmp_path / "valued.parquet")
    assert frayed.load(tmp_path / "valued.parquet").to_arrow() == found.to_arrow()


def test_a_line_has_the_value_in_its_group(orders):
    given = frayed.Patterns.from_itemsets([["item 8"]])
    (line,) = frayed.contrast(read(orders, value="price"), by="store", patterns=given)
    assert (line.group, line.value) == ("b", 4 * line.count)


def test_the_command_searches_or_tests_saved_patterns(orders, cli, tmp_path):
    orders.write_csv(path := tmp_path / "orders.csv")
    data, saved = (path, "--transaction", "order", "--item", "item"), tmp_path / "p.parquet"
    cli("summarize", *data, "--output", saved)
    searched = pl.read_csv(cli("contrast", *data, "--by", "store").out.encode())
    tested = pl.read_csv(cli("contrast", saved, *data, "--by", "store").out.encode())
    assert searched["group"].to_list() == ["a", "b"]
    assert searched["items", "count"].equals(tested["items", "count"])
    assert "--by" in cli("contrast", *data).err
    assert "after the saved" in cli("contrast", saved, "--by", "store").err


@pytest.mark.parametrize("is_given", [False, True])
def test_items_come_with_their_shares_and_the_most_telling_first(is_given):
    rows, labels = shop(4)
    rows = [row + [3] * (label == "a") for row, label in zip(rows, labels, strict=True)]
    tx = frayed.Transactions.from_baskets(rows)
    patterns = (
        frayed.frequent(tx, min_count=100).sort("length") if is_given else frayed.summarize(tx)
    )
    found = frayed.contrast(tx, by=labels, patterns=patterns if is_given else None)
    matches, itemsets = frayed.match(patterns, tx), [set(p.items) for p in patterns]
    assert len(found) >= 2
    for line in found:
        own = matches.filter(pattern=itemsets.index(set(line.items)))["row_id"]
        for shares, members in (
            (line.presence, [n for n in own if labels[n] == line.group]),
            (line.item_support, [n for n in range(2000) if labels[n] == line.group]),
            (line.item_rest_support, [n for n in range(2000) if labels[n] != line.group]),
        ):
            assert shares == pytest.approx(
                [np.mean([x in rows[n] for n in members]) for x in line.items]
            )
        assert np.all(np.diff(np.subtract(line.item_support, line.item_rest_support)) <= 0)
    assert found["presence"].to_list() == [line.presence for line in found]
    assert f"{found[0].items[0]} ({found[0].item_support[0]:.0%} v " in repr(found)


def test_a_contrast_saved_without_item_shares_opens_whole(tmp_path):
    rows, labels = shop(0)
    frayed.contrast(rows, by=labels).save(path := tmp_path / "old.parquet")
    old = pq.read_table(path).drop_columns(["presence", "item_support", "item_rest_support"])
    assert json.loads(old.schema.metadata[b"frayed"])["columns"] == old.column_names[2:]
    pq.write_table(old, path)
    found = frayed.load(path)
    assert found.to_arrow().to_pylist() == old.to_pylist()
    assert "2 differences" in repr(found.sort("ratio"))
    found.report(tmp_path / "old.html", rows)


def test_dates_in_text_are_dates(orders):
    tx = read(orders)
    texts = [str(day) for day in tx.carried["day"].to_pylist()]
    for options in ({}, {"period": "month"}, {"period": "month", "against": "2024-02-01"}):
        found = frayed.contrast(tx, by=texts, **options)
        assert list(found) == list(frayed.contrast(tx, by="day", **options)) != []


@pytest.mark.parametrize("patterns", [None, frayed.Patterns.from_itemsets([[4, 5]])])
def test_the_call_runs(patterns):
    data, groups = shop(0)
    found = frayed.contrast(data, by=groups, patterns=patterns)
    assert list(eval(found.call, {"frayed": frayed}, locals())) == list(found)


def test_a_near_miss_of_a_group_is_guessed():
    with pytest.raises(InputError, match=r"are south, north; did you mean 'north'"):
        frayed.contrast([[1]] * 3, by=["north", "south", "south"], against="nort")


@pytest.mark.parametrize("before", ["", "id,"])
def test_groups_come_from_a_file(cli, tmp_path, before):
    rows, labels = shop(0)
    labels = ["", *(f"{label}; z" for label in labels[1:-1]), ""]
    data, groups = tmp_path / "baskets.dat", tmp_path / "groups.csv"
    data.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    groups.write_text("".join(f"{before}{label}\n" for label in ["store", *labels]))
    words = ("contrast", data, "--groups", groups, "--by", "store")
    run = cli(*words, "--report", tmp_path / "page.html", "--format", "csv")
    wanted = frayed.contrast(rows, by=labels)
    assert pl.read_csv(run.out.encode())["group", "count"].rows() == [
        (x.group, x.count) for x in wanted
    ]
    assert "left out 2 rows" in run.err
    assert str(tmp_path) not in (tmp_path / "page.html").read_text("utf-8")
    assert "is an input" in cli(*words, "--output", groups, "--force").err
    assert "set --groups" in cli("contrast", data, "--by", groups).err
    assert "no columns for --by" in cli("contrast", data, "--by", "store").err
    groups.write_text("store\na\nb\n")
    assert "2 lines after its header, and the data have 2,000" in cli(*words).err


def test_a_wrong_column_is_blamed_on_by(cli):
    assert (
        "no columns for --by" in cli("contrast", ROOT / "examples/access.log", "--by", "time").err
    )
    flags = ("--transaction", "Invoice", "--item", "Product", "--by", "Shop")
    assert "--by 'Shop' is not a" in cli("contrast", ROOT / "examples/orders.csv", *flags).err
