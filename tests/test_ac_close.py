import random
from fractions import Fraction

import pytest
from oracles import itemsets as oracle
from support import baskets, counts, random_rows, random_scope, sparse_rows, spelled

import frayed
from frayed.synthetic import planted
from frayed.tolerant.ac_close import CorePlan

SHARES = [Fraction(text) for text in ["0", "1/5", "1/4", "1/3", "1/2", "2/3", "1"]]


def check(rng, rows, min_count, scope, kinds=("all", "closed", "maximal")):
    errors = {"row_error": rng.choice(SHARES), "column_error": rng.choice(SHARES)}
    errors["core_factor"] = rng.choice(SHARES[1:] if len(rows) < 100 else SHARES[4:])
    keep_exact = rng.random() < 0.5
    expected = oracle.ac_close(rows, min_count, **errors, keep_exact=keep_exact)
    floats = {name: float(value) for name, value in errors.items()}
    for kind in kinds:
        found = frayed.ac_close(
            rows, min_count=min_count, kind=kind, keep_exact=keep_exact, **floats, **scope
        )
        assert counts(found) == oracle.condensed(oracle.narrowed(expected, **scope), kind)
        assert all(p.exact_count == oracle.exact_count(rows, set(p.items)) for p in found)


@pytest.mark.oracle
def test_equals_brute_force_under_any_options():
    for seed in range(400):
        rng = random.Random(seed)
        rows = random_rows(rng, max_items=7)
        check(rng, rows, rng.randint(1, len(rows)), random_scope(rng, rows) if seed % 2 else {})


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.oracle
def test_equals_brute_force_past_64_rows_and_items(seed):
    rng = random.Random(seed)
    check(rng, sparse_rows(rng), 4, {})


@pytest.mark.oracle
def test_the_search_from_above_equals_brute_force(monkeypatch):
    monkeypatch.setattr(CorePlan, "search", CorePlan._from_above)
    for seed in range(600):
        rng = random.Random(seed)
        rows = random_rows(rng, max_items=8) if seed % 100 else sparse_rows(rng)
        min_count = rng.randint(1, len(rows)) if seed % 100 else 4
        check(rng, rows, min_count, random_scope(rng, rows) if seed % 2 else {}, ["maximal"])


def test_long_patterns_are_found_as_maximal_ones():
    shape = {"lengths": (40, 40), "drop_rates": (0.03, 0.03), "shares": [1, 1, 1]}
    tx, truth = planted(n_rows=6000, n_patterns=3, **shape)
    options = {"min_count": 800, "max_patterns": 100_000}
    found = frayed.ac_close(tx, kind="maximal", **options)
    assert counts(found).keys() == counts(truth).keys()
    matched = frayed.match(found, tx).drop_nulls("pattern")["pattern"].value_counts()
    assert matched.sort("pattern")["count"].to_list() == found["count"].to_list()
    with pytest.raises(frayed.TooManyPatterns, match='`kind` "maximal"'):
        frayed.ac_close(tx, **options)


def test_long_patterns_among_strays_that_are_nearly_cores():
    rng = random.Random(1)
    wholes = [range(start, start + 40) for start in (0, 40, 80)]
    rows = [
        [x for x in range(200) if rng.random() < (0.97 if x in whole else 0.03)]
        for whole in wholes * 1000
    ]
    found = frayed.ac_close(rows, min_support=0.05, kind="maximal")
    assert counts(found).keys() == set(map(frozenset, wholes))


def test_a_long_core_in_too_few_rows_gives_way_to_its_short_subsets():
    rows = [range(40)] * 9 + [[0, 1]] + [range(100, 140)] * 10
    found = frayed.ac_close(rows, min_count=10, kind="maximal", max_patterns=10_000)
    assert counts(found) == {frozenset([0, 1]): 10, frozenset(range(100, 140)): 10}


def test_a_row_may_lack_hundreds_of_items():
    rows = [range(600)] * 3 + [range(300)]
    options = {"row_error": 0.5, "column_error": 0.25, "max_patterns": 10_000}
    found = frayed.ac_close(rows, min_count=4, kind="maximal", **options)
    assert len(frayed.match(found, rows).drop_nulls("pattern")) == found[0].count == 4


def test_too_many_subsets_from_above_are_refused():
    rows = [range(40)] * 9 + [range(25)]
    with pytest.raises(frayed.TooManyPatterns, match="core_factor"):
        frayed.ac_close(rows, min_count=10, kind="maximal", max_patterns=5000)


def test_forward_pruning_loses_nothing():
    found = frayed.ac_close(baskets("abcd acd"), min_count=2, row_error=0.25, column_error=0.25)
    assert spelled(found) == {"acd": 2}


def test_keep_exact_follows_the_definition_and_not_the_algorithm():
    options = {"min_count": 2, "row_error": 0.5, "column_error": 0.25, "kind": "all"}
    assert spelled(frayed.ac_close(baskets("2xab 3xa"), **options))["ab"] == 2
    assert "ab" not in spelled(frayed.ac_close(baskets("2xab 3xa"), keep_exact=False, **options))


@pytest.mark.parametrize("options", [{"row_error": 1.5}, {"column_error": -1}, {"core_factor": 0}])
def test_shares_out_of_range_are_refused(options):
    with pytest.raises(frayed.InputError, match=next(iter(options))):
        frayed.ac_close([["a"]], min_count=1, **options)


def test_the_papers_table_2():
    rows = baskets("abc a abcd cd ab acd bcd")
    found = frayed.ac_close(rows, min_count=3, row_error=0.5, column_error=0.5, core_factor=1 / 3)
    assert spelled(found) == {"abcd": 6, "ac": 7, "ad": 7}


def test_the_papers_table_1():
    rows = [["burger", "coke"]] * 2 + [["burger", "diet coke"]] * 2
    found = frayed.ac_close(rows, min_count=3, row_error=1 / 3, column_error=0.5, core_factor=1 / 3)
    assert spelled(found) == {"burger": 4}
