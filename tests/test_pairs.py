import random
from itertools import combinations
from math import comb

import numpy as np
import polars as pl
import pytest
from oracles import pairs as oracle
from support import SHOP, baskets, needs_shared, random_rows, shared, sparse_rows

import frayed
from frayed.association import pair_counts
from frayed.association.pairs import pairs
from frayed.synthetic import shuffled


def uneven_rows(rng, n_rows, n_items):
    """Items are independent but for the rows' sizes, which fool Fisher's test."""
    odds = [rng.lognormvariate(-1, 0.8) for _ in range(n_items)]
    sizes = [rng.lognormvariate(0, 1) for _ in range(n_rows)]
    return [{i for i, o in enumerate(odds) if rng.random() < o * s / (1 + o * s)} for s in sizes]


@pytest.fixture(scope="module")
def shop():
    tx = frayed.read(SHOP)
    return tx, pairs(tx)


@pytest.mark.oracle
def test_counts_and_corrections_on_odd_margins():
    for seed in range(150):
        rows = random_rows(random.Random(seed))
        items, found = sorted(set().union(*rows)), list(pairs(rows, fdr=1))
        assert sorted((tuple(p.items), p.count) for p in found) == [
            (pair, sum(set(pair) <= row for row in rows)) for pair in combinations(items, 2)
        ], seed
        assert all(0 < p.p_value <= 1 and 0 <= p.ratio < np.inf for p in found), seed
        wanted = oracle.benjamini_hochberg([p.p_value for p in found])
        assert [p.p_bh for p in found] == pytest.approx(wanted), seed
        # The row lengths fix the number of pairs in all.
        assert sum(p.expected for p in found) == pytest.approx(sum(p.count for p in found)), seed


@pytest.mark.oracle
def test_p_values_agree_with_a_list_of_all_data_sets():
    for seed in range(25):
        rng = random.Random(seed)
        rows = uneven_rows(rng, 14, 4) if seed % 2 else random_rows(rng, 14, 5)
        for pair in pairs(rows, fdr=1):
            exact = oracle.exact_distribution(rows, pair.items)
            assert pair.expected == pytest.approx(oracle.mean(exact), abs=0.2), seed
            assert 0.6 < pair.p_value / oracle.p_value(exact, pair.count) < 2.5, seed


@pytest.mark.oracle
def test_p_values_agree_with_a_simulation():
    rng = random.Random(0)
    rows = uneven_rows(rng, 80, 12)
    drawn, ratios = oracle.simulated_distributions(rows, 3000, rng), []
    for seed in range(20):
        for pair in pairs(shuffled(rows, seed=seed), fdr=1):
            own = drawn[tuple(pair.items)]
            assert pair.expected == pytest.approx(oracle.mean(own), abs=0.2)
            if 0.02 < (wanted := oracle.p_value(own, pair.count)) < 0.3:
                ratios.append(pair.p_value / wanted)
    assert len(ratios) > 100
    assert np.median(ratios) == pytest.approx(1, abs=0.05)
    assert 0.6 < min(ratios) <= max(ratios) < 1.6


@pytest.mark.oracle
def test_values_of_a_table_are_tested_against_other_columns_only():
    for seed in range(20):
        rng = random.Random(seed)
        choices = {"a": ["x", "y", "z"], "b": ["x", "y", None], "c": ["x", "y", "z", None]}
        table = {name: own + rng.choices(own, k=60) for name, own in choices.items()}
        flags = {name: ["x", *rng.choices(["x", None], k=63)] for name in "def"}
        table = {name: cells[:60] for name, cells in (table | flags).items()}
        found = pairs(frayed.Transactions.from_table(table), fdr=1)
        assert len(found) == found.parameters["n_tests"] == 55 - 3 - 1 - 3
        for pair in found:
            (first, x), (second, y) = (item.split("=") for item in pair.items)
            assert first != second
            if first not in flags:
                others = [cell or ("" if second in flags else None) for cell in table[second]]
                exact = oracle.table_distribution(table[first], others, x, y)
                assert pair.expected == pytest.approx(oracle.mean(exact)), seed
                assert pair.p_value == pytest.approx(oracle.p_value(exact, pair.count)), seed


@pytest.mark.oracle
@pytest.mark.parametrize("fdr", [1e-6, 0.05, 0.5, 0.95])
def test_shortcuts_lose_no_pair(fdr, monkeypatch):
    rng = random.Random(1)
    values = rng.choices(range(25), k=400)
    table = {"a": [f"v{v}" for v in values], "b": [f"v{v % 3}" if v else None for v in values]}
    for data in (sparse_rows(rng, 600), frayed.Transactions.from_table(table)):
        wanted = [pair for pair in pairs(data, fdr=1) if pair.p_bh <= fdr]
        with monkeypatch.context() as patch:
            patch.setattr(pair_counts, "BLOCK_PAIRS", 100)
            assert wanted and list(pairs(data, fdr=fdr, threads=3)) == wanted


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10, 30])
def test_far_tails_of_rare_items(count):
    n = 2000
    rows = [[0, 1]] * count + [[2 * row + 2, 2 * row + 3] for row in range(n - count)]
    # Every other item occurs once, so the data sets can be counted in closed form.
    exact = {
        x: comb(n, x) * comb(n - x, count - x) * comb(n - count, count - x) * 2 ** (count - x)
        for x in range(count + 1)
    }
    (pair,) = pairs(rows, fdr=1, exclude=range(2, 2 * (n - count) + 2))
    assert 1 < pair.p_value / oracle.p_value(exact, count) < 1.5


def test_very_long_rows_and_very_common_items():
    rng = np.random.default_rng(0)
    odds = np.outer(rng.lognormal(0, 2, 80), rng.lognormal(-2, 2, 700))
    tx = frayed.Transactions.from_onehot(rng.random(odds.shape) < odds / (1 + odds))
    found = pairs(tx, fdr=1)
    assert found.column("expected").sum() == pytest.approx(found.column("count").sum())
    assert found.column("p_bh").min() > 0.05


def test_independent_items_give_nothing(shop):
    assert sum(len(pairs(shuffled(shop[0][:1000], seed=seed))) > 0 for seed in range(20)) <= 1
    assert "none differs from chance" in pairs(uneven_rows(random.Random(0), 3000, 20)).title
    rng = random.Random(0)
    table = {name: rng.choices("xy", k=20_000) for name in "abcd"}
    assert len(pairs(frayed.Transactions.from_table(table))) == 0


@pytest.mark.parametrize("rows", [[[]], [["a"]], baskets("50xa 50xb"), baskets("9xa 9xab 9xabc")])
def test_margins_that_leave_no_choice_give_nothing(rows):
    assert len(pairs(rows)) == 0
    assert all(pair.p_value == pair.ratio == 1 for pair in pairs(rows, fdr=1))


def test_options_choose_what_is_tested_and_listed(shop):
    tx, found = shop
    attract, avoid = (list(pairs(tx, direction=way)) for way in ("attract", "avoid"))
    assert attract == [pair for pair in found if pair.ratio > 1]
    assert avoid == [pair for pair in found if pair.ratio < 1]
    assert f"{len(attract)} attract (ratio > 1) and {len(avoid)} avoid" in found.title
    fewer = pairs(tx, exclude="milk", min_item_count=200)
    assert "milk" not in fewer and "nori" not in fewer and "nori" in found
    assert fewer[0].p_value == next(p.p_value for p in found if p.items == fewer[0].items)
    assert list(pairs(tx, **fewer.options)) == list(fewer)
    assert len(pairs(tx, min_item_count=10**6)) == 0


@pytest.mark.parametrize(
    "option",
    [{"fdr": 0}, {"fdr": 5}, {"direction": "up"}, {"min_item_count": 0}, {"exclude": "mlik"}],
)
def test_bad_options_are_named(shop, option):
    with pytest.raises(frayed.InputError, match=f"`{next(iter(option))}`"):
        pairs(shop[0], **option)


def test_too_many_pairs_are_refused(shop):
    with pytest.raises(frayed.TooManyPatterns, match="`min_item_count`"):
        pairs(shop[0], max_patterns=10)


def test_the_result_is_like_any_other(shop, tmp_path):
    tx, found = shop
    found.save(tmp_path / "pairs.parquet")
    loaded = frayed.load(tmp_path / "pairs.parquet")
    assert (list(loaded), loaded.title, loaded.call) == (list(found), found.title, found.call)
    found.export(tmp_path / "pairs.csv")
    assert pl.read_csv(tmp_path / "pairs.csv")["ratio"].to_list() == found["ratio"].to_list()
    chosen = found.sort("ratio")[[0, -1]]
    matched = frayed.match(chosen, tx)["pattern"].to_list()
    assert [matched.count(place) for place in (0, 1)] == [pair.count for pair in chosen]
    chosen.report(tmp_path / "pairs.html", tx)
    page = (tmp_path / "pairs.html").read_text()
    assert "2 pairs in" in page
    assert page.count("<b>attract</b></td>") == page.count("<b>avoid</b></td>") == 1
    found[:0].report(tmp_path / "none.html")


def test_spark_gives_the_same_pairs(spark, monkeypatch):
    monkeypatch.setattr(pair_counts, "BLOCK_PAIRS", 3000)
    rows = [sorted(row) for row in sparse_rows(random.Random(1), 600)] + [[]]
    parts = spark.sparkContext.parallelize([(row,) for row in rows], 3)
    frame = spark.createDataFrame(parts, "items array<long>")
    options = {"exclude": rows[0][0], "min_item_count": 15}
    found, wanted = frayed.spark.pairs(frame, **options), pairs(rows, **options)
    assert len(found) and (list(found), found.title) == (list(wanted), wanted.title)
    assert len(frayed.spark.pairs(frame, min_item_count=1000)) == 0


@needs_shared
def test_known_pairs_of_genes_in_tumours():
    ratios = {tuple(pair.items): pair.ratio for pair in pairs(shared("gbm.tsv.gz"))}
    assert ratios["CDK4(A)", "MDM2(A)"] > 1 > ratios["CDK4(A)", "CDKN2A(D)"]
