import random
from fractions import Fraction

import pytest
from oracles import itemsets as oracle
from support import baskets, counts, random_rows, random_scope, sparse_rows, spelled

import frayed

SHARES = [Fraction(text) for text in ["0", "1/5", "1/4", "1/3", "1/2", "2/3", "1"]]


def check(rng, rows, min_count, scope):
    errors = {"row_error": rng.choice(SHARES), "column_error": rng.choice(SHARES)}
    errors["core_factor"] = rng.choice(SHARES[1:] if len(rows) < 100 else SHARES[4:])
    keep_exact = rng.random() < 0.5
    expected = oracle.ac_close(rows, min_count, **errors, keep_exact=keep_exact)
    floats = {name: float(value) for name, value in errors.items()}
    for kind in ("all", "closed", "maximal"):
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
