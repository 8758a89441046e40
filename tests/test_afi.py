import random
from fractions import Fraction

import pytest
from oracles import itemsets as oracle
from support import SHOP, baskets, counts, random_rows, random_scope, spelled

import frayed
from frayed.tolerant import levelwise

SHARES = [Fraction(text) for text in ["0", "1/5", "1/4", "1/3", "1/2", "2/3", "1", "1"]]
KINDS = ["all", "closed", "maximal"]


def cases(n_cases):
    for seed in range(n_cases):
        rng = random.Random(seed)
        rows = random_rows(rng, max_rows=rng.choice([6, 25, 90]), max_items=8)
        yield rng, rows, rng.randint(1, len(rows)), random_scope(rng, rows) if seed % 3 == 0 else {}


@pytest.mark.oracle
def test_afi_and_strong_etis_equal_brute_force():
    never_whole = 0
    for rng, rows, min_count, scope in cases(700):
        errors = {"row_error": rng.choice(SHARES[:-1]), "column_error": rng.choice(SHARES)}
        errors["keep_exact"], kind = rng.random() < 0.5, rng.choice(KINDS)
        expected = oracle.approximate(rows, oracle.every_itemset(rows), min_count, **errors)
        found = frayed.afi(rows, min_count=min_count, kind=kind, **errors, **scope)
        assert counts(found) == oracle.condensed(oracle.narrowed(expected, **scope), kind)
        assert all(p.exact_count == oracle.exact_count(rows, set(p.items)) for p in found)
        never_whole += any(p.exact_count == 0 for p in found)
    assert never_whole > 20


@pytest.mark.oracle
def test_weak_etis_equal_brute_force():
    for rng, rows, min_count, scope in cases(500):
        error, kind = rng.choice(SHARES[:-1]), rng.choice(KINDS)
        expected = oracle.narrowed(oracle.weak(rows, min_count, error), **scope)
        options = {"row_error": error, "column_error": 1, "weak": True, "kind": kind}
        found = frayed.afi(rows, min_count=min_count, **options, **scope)
        assert counts(found) == oracle.condensed(expected, kind)


def test_whole_rows_make_up_for_poor_ones_in_a_weak_eti():
    rows, options = baskets("3xabc a d"), {"min_count": 4, "column_error": 1}
    assert spelled(frayed.afi(rows, **options)) == {"a": 4}
    found = frayed.afi(rows, weak=True, kind="maximal", **options)
    assert spelled(found) == {"abc": 4}
    assert len(frayed.match(found, rows).drop_nulls("pattern")) == 4


def test_weak_etis_refuse_a_column_test():
    with pytest.raises(frayed.InputError, match="set `column_error` to 1"):
        frayed.afi([["a"]], min_count=1, weak=True)


@pytest.mark.oracle
def test_fault_tolerant_patterns_equal_brute_force():
    for rng, rows, min_count, scope in cases(400):
        max_missing = min(rng.choice([0, 1, 1, 2, 3]), (scope.get("max_length") or 9) - 1)
        options = {"max_missing": max_missing, "min_item_count": rng.randint(1, len(rows) // 2 + 1)}
        kind = rng.choice(KINDS)
        expected = oracle.narrowed(oracle.fault_tolerant(rows, min_count, **options), **scope)
        found = frayed.fault_tolerant(rows, min_count=min_count, kind=kind, **options, **scope)
        assert counts(found) == oracle.condensed(expected, kind)


def test_on_many_rows_and_items_afi_holds_what_ac_close_finds(monkeypatch):
    monkeypatch.setattr(levelwise, "_JOINS_AT_ONCE", 500)
    tx = frayed.read(SHOP)
    every = frayed.afi(tx, min_count=40)
    cores = frayed.ac_close(tx, min_count=40, kind="all", core_factor=0.25)
    assert spelled(every[every["exact_count"] >= 10]) == spelled(cores)
    matched = (
        frayed.match(every, tx).drop_nulls("pattern")["pattern"].value_counts().sort("pattern")
    )
    assert matched["count"].to_list() == every["count"].to_list()


def test_too_many_candidates_are_refused_with_advice():
    with pytest.raises(frayed.TooManyPatterns, match="row_error"):
        frayed.afi([range(60)] * 3, min_count=2, max_patterns=100_000)


def test_fault_tolerant_needs_its_item_threshold():
    with pytest.raises(frayed.InputError, match="min_item_support"):
        frayed.fault_tolerant([["a"]], min_count=1)


@pytest.mark.parametrize("max_length", [1, 2])
def test_fault_tolerant_needs_more_items_than_may_be_missing(max_length):
    with pytest.raises(frayed.InputError, match="`max_length` must be above `max_missing`"):
        frayed.fault_tolerant(
            [["a"]], min_count=1, min_item_count=1, max_missing=2, max_length=max_length
        )


def test_a_count_above_the_rows_gives_nothing_and_a_hint():
    found = frayed.afi(baskets("2xab c"), min_count=4)
    assert len(found) == 0
    assert found.hint.endswith("`min_count` 2")


def test_with_a_row_error_of_one_itemsets_outgrow_every_row():
    found = frayed.afi(baskets("a b c"), min_count=3, row_error=1, column_error=2 / 3)
    assert spelled(found) == dict.fromkeys(["a", "b", "c", "ab", "ac", "bc", "abc"], 3)


def test_an_empty_result_keeps_the_bins():
    tx = frayed.Transactions.from_table({"age": [20, 30, 40, 50]}, bins=2)
    found = frayed.afi(tx, min_count=4)
    assert len(found) == 0
    assert found.bins == tx.bins != {}
