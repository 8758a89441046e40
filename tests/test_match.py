import random

import polars as pl
import pytest
from support import SHOP, baskets, sparse_rows

import frayed

MINERS = {
    "frequent": {"min_count": 8},
    "ac_close": {"min_count": 8, "row_error": 0.34, "column_error": 0.4},
    "let_fp": {},
    "summarize": {},
}


@pytest.mark.oracle
@pytest.mark.parametrize("miner", MINERS)
def test_a_pattern_gets_as_many_rows_as_its_count(miner):
    rows = sparse_rows(random.Random(3), n_rows=5000 if miner == "summarize" else 300)
    patterns = list(found := getattr(frayed, miner)(rows, **MINERS[miner]))
    matches = frayed.match(found, rows)
    assert set(matches["row_id"]) == set(range(len(rows)))
    sizes = dict(matches.drop_nulls("pattern").group_by("pattern").len().rows())
    assert [sizes.get(place, 0) for place in range(len(found))] == [p.count for p in patterns] != []
    for row_id, place, score, missing, extra, *_ in matches.rows():
        items = set() if place is None else set(patterns[place].items)
        assert (set(missing), set(extra)) == (items - rows[row_id], rows[row_id] - items)
        if items and miner != "let_fp":
            assert score == pytest.approx(1 - len(missing) / len(items))


@pytest.mark.parametrize("overlap", [True, False])
def test_summaries_follow_the_stated_rule_on_old_and_new_rows(overlap):
    tx, _ = frayed.synthetic.planted("unions", n_rows=3000, n_items=80, n_patterns=8)
    found, rows = frayed.summarize(tx[:2000], overlap=overlap), [set(row) for row in tx]
    matches = frayed.match(found, tx).drop_nulls("pattern")
    assert matches.filter(pl.col("score") < 1)["probability"].min() > 0.5
    assert matches["row_id"].is_unique().all() != overlap
    for place, p in enumerate(found):
        own = matches.filter(pattern=place)["row_id"].to_list()
        whole = [number for number, row in enumerate(rows) if set(p.items) <= row]
        assert set(whole) <= set(own) or not overlap
        members = [rows[number] for number in own if number < 2000]
        shares = [sum(item in row for row in members) / len(members) for item in p.items]
        assert (p.count, p.exact_count) == (len(members), sum(number < 2000 for number in whole))
        assert p.presence == pytest.approx(shares)
        assert p.miss_rate == pytest.approx(1 - sum(shares) / len(shares))
        assert p.min_present == min(len(row.intersection(p.items)) for row in members)
        assert frayed.match(found[[place]], tx).drop_nulls("pattern")["row_id"].to_list() == own


def test_a_rows_first_line_is_its_main_pattern():
    found = frayed.summarize(frayed.read(SHOP))
    for main, other in [(0, 1), (1, 0)]:
        row = found[main].items + found[other].items[:-2]
        assert frayed.match(found, [row])["pattern"].to_list() == [main, other]


def test_which_baskets():
    orders = {"o1": ["a", "b"], "o2": ["a"], "o3": ["a", "b"]}
    matches = frayed.match(frayed.frequent(orders, min_count=2, kind="maximal"), orders)
    assert matches.filter(pl.col("pattern") == 0)["row_id"].to_list() == ["o1", "o3"]
    assert matches.filter(pl.col("pattern").is_null())["row_id"].to_list() == ["o2"]


@pytest.mark.oracle
def test_max_missing_equals_brute_force_past_one_block():
    rng = random.Random(0)
    rows = [set(rng.sample(range(20), rng.randint(0, 20))) for _ in range(4200)]
    itemsets = [set(rng.sample(range(22), size)) for size in (1, 2, 3, 4, 7, 8, 17)]
    for misses in (0, 1, 2, 3, 8):
        found = frayed.match(frayed.Patterns.from_itemsets(itemsets), rows, max_missing=misses)
        assert found.drop_nulls("pattern").select("row_id", "pattern").rows() == [
            (number, place)
            for number, row in enumerate(rows)
            for place, itemset in enumerate(itemsets)
            if len(itemset - row) <= misses
        ]


def test_labels_may_be_new_absent_or_of_another_type():
    patterns = frayed.Patterns.from_itemsets([[1, 2, 3]])
    found = frayed.match(patterns, [["1", "2", "new"]], max_missing=1)
    assert found.rows() == [(0, 0, 2 / 3, ["3"], ["new"])]
    assert frayed.match(patterns, [[]]).rows() == [(0, None, None, [], [])]
    assert len(frayed.match(patterns, [])) == 0
    assert frayed.match(frayed.summarize([["a"]]), [["a"]])["pattern"].to_list() == [None]


def test_a_pattern_that_is_listed_twice_gets_its_rows_twice():
    rows = baskets("20xabc 10xde")
    for found in (frayed.let_fp(rows), frayed.frequent(rows, min_count=5, kind="maximal")):
        matched = frayed.match(found[[1, 1]], rows)["pattern"].to_list()
        assert matched == [None] * 20 + [0, 1] * 10


@pytest.mark.parametrize("module", ["max_missing", "match"])  # the pairs, or their extra items
def test_too_many_matches_are_refused(monkeypatch, module):
    monkeypatch.setattr(f"frayed.matching.{module}.MAX_MATCHES", 3)
    patterns = frayed.Patterns.from_itemsets([["a"]])
    assert len(frayed.match(patterns, baskets("3xabcde"))) == 3
    with pytest.raises(frayed.TooManyPatterns, match="too many rows"):
        frayed.match(patterns, baskets("4xabcde"))


def test_the_command_takes_saved_patterns(cli, tmp_path):
    cli("summarize", SHOP, "--output", tmp_path / "saved.parquet")
    cli("match", tmp_path / "saved.parquet", SHOP, "--output", tmp_path / "matches.parquet")
    tx = frayed.read(SHOP)
    expected = frayed.match(frayed.summarize(tx), tx)
    assert pl.read_parquet(tmp_path / "matches.parquet").equals(expected)


def test_missing_items_are_sorted_whatever_the_other_rows_hold():
    pattern = frayed.Patterns.from_itemsets([[1, 2, 3]])
    assert frayed.match(pattern, [[3], [2]], max_missing=2)["missing"].to_list() == [[1, 2], [1, 3]]
