import collections
import itertools
import random

import pandas as pd
import pytest
from mlxtend.frequent_patterns import fpmax
from oracles import itemsets as oracle
from support import baskets, counts, random_rows, random_scope, sparse_rows, spelled

import frayed
from frayed.exact import search

KINDS = ["all", "closed", "maximal"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.oracle
def test_equals_brute_force_under_any_options(kind):
    for seed in range(400):
        rng = random.Random(seed)
        rows = random_rows(rng, max_rows=rng.choice([8, 30, 400]))
        min_count = rng.randint(1, max(1, len(rows) // 2))
        scope = random_scope(rng, rows) if seed % 2 else {}
        expected = oracle.narrowed(oracle.frequent(rows, min_count), **scope)
        found = frayed.frequent(rows, min_count=min_count, kind=kind, **scope)
        assert counts(found) == oracle.condensed(expected, kind), seed
        assert [p.count for p in found] == sorted((p.count for p in found), reverse=True)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.oracle
def test_equals_brute_force_past_64_rows_and_items(seed):
    rows = sparse_rows(random.Random(seed))
    expected = oracle.frequent(rows, 2 + seed)
    for kind in KINDS:
        found = frayed.frequent(rows, min_count=2 + seed, kind=kind)
        assert counts(found) == oracle.condensed(expected, kind)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.oracle
def test_searches_that_outgrow_their_arrays_start_again(kind, monkeypatch):
    tx, _ = frayed.synthetic.planted("hard", n_rows=3000)
    expected = frayed.frequent(tx, min_count=8, kind=kind).to_arrow()
    monkeypatch.setattr(search, "FIRST_RECORDS", 4)
    monkeypatch.setattr(search, "FIRST_WORKSPACE", 1)
    assert frayed.frequent(tx, min_count=8, kind=kind).to_arrow().equals(expected)


@pytest.mark.parametrize("kind", ["all", "closed"])
@pytest.mark.oracle
def test_top_k_gives_the_commonest(kind):
    for seed in range(150):
        rng = random.Random(seed)
        rows = random_rows(rng, max_items=11)
        scope, k = random_scope(rng, rows), rng.choice([1, 3, 20, 200])
        every = frayed.frequent(rows, min_count=1, kind=kind, **scope)
        top = frayed.frequent(rows, top_k=k, kind=kind, **scope)
        assert [p.count for p in top] == [p.count for p in every][:k], seed
        assert counts(top).items() <= counts(every).items()


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        ("7xab 18xc", {"min_support": 0.28}, {"a": 7, "b": 7, "ab": 7, "c": 18}),
        ("ab ac a", {"min_count": 1}, {"a": 3, "b": 1, "c": 1, "ab": 1, "ac": 1}),
        ("aab a bb", {"min_count": 1}, {"a": 2, "b": 2, "ab": 1}),
    ],
)
def test_small_cases(data, options, expected):
    assert spelled(frayed.frequent(baskets(data), **options)) == expected


def test_a_share_means_its_count():
    for n_rows in (3, 7, 100, 9835):
        rows = frayed.Transactions.from_baskets([["a"]] * n_rows)
        for count in range(1, n_rows + 1, 1 + n_rows // 100):
            assert (
                frayed.frequent(rows, min_support=count / n_rows).parameters["min_count"] == count
            )


def test_there_is_no_silent_length_cap():
    rows = [range(12)] * 2
    assert len(frayed.frequent(rows, min_count=2)) == 4095
    assert len(frayed.frequent(rows, min_count=2, kind="closed")) == 1


def test_many_rare_items_take_no_room():
    rows = [["x", str(i)] for i in range(200_000)]
    assert spelled(frayed.frequent(rows, min_count=2)) == {"x": 200_000}


def test_an_empty_result_has_columns_and_a_hint():
    found = frayed.frequent(baskets("a b"), min_support=0.9)
    assert found.to_arrow().column_names == ["items", "count", "support"]
    assert len(found) == 0
    assert "best support is 0.5" in repr(found)


def test_the_hint_respects_the_options():
    found = frayed.frequent(baskets("3xab 5xa 2xabc"), min_count=9, min_length=3)
    assert found.hint.endswith("`min_count` 2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_support": 10}, "min_count"),
        ({"min_support": 0}, "above 0"),
        ({"min_support": float("nan")}, "above 0"),
        ({"min_count": 1.5}, "whole number"),
        ({}, "either"),
        ({"min_count": 1, "min_support": 0.5}, "either"),
        ({"min_count": 1, "kind": "open"}, "closed"),
        ({"min_count": 1, "contains": "mlk"}, "did you mean 'milk'"),
        ({"min_count": 1, "min_length": 3, "max_length": 2}, "at least 3"),
        ({"top_k": 3, "kind": "maximal"}, "threshold"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(frayed.InputError, match=cause):
        frayed.frequent([["milk"]], **options)


@pytest.mark.parametrize("size", [62, 63, 70])
@pytest.mark.oracle
def test_short_and_long_subsets_of_a_long_row(size):
    rows = [set(range(size))] * 2 + [{0, size}]
    short = frayed.frequent(rows, min_count=2, max_length=2)
    assert len(counts(short)) == size + size * (size - 1) // 2
    long = frayed.frequent(rows, min_count=2, min_length=size - 1)
    assert set(counts(long)) == {frozenset(rows[0] - {item}) for item in range(size + 1)}


@pytest.mark.oracle
def test_large_data_equal_their_distinct_rows_times_their_copies():
    for rows in (random_rows(random.Random(5), 400, 10), sparse_rows(random.Random(5), 40_000)):
        copies = 1_200_000 // sum(map(len, rows)) + 1
        found = frayed.frequent(rows * copies, min_count=copies * (len(rows) // 20), max_length=2)
        pairs = collections.Counter(
            frozenset(x) for row in rows for x in itertools.combinations_with_replacement(row, 2)
        )
        assert counts(found) == {x: n * copies for x, n in pairs.items() if n >= len(rows) // 20}


def test_the_porting_page_gives_what_fpmax_does_with_a_length():
    tx = frayed.Transactions.from_baskets(baskets("2xabcd 2xef 2xg"))
    frame = pd.DataFrame(tx.to_sparse().toarray(), columns=tx.labels.to_pylist())
    found = frayed.frequent(tx, min_support=0.3, kind="maximal")
    theirs = fpmax(frame, min_support=0.3, max_len=2, use_colnames=True)
    assert set(counts(found[found.lengths <= 2])) == set(theirs["itemsets"])


def test_an_item_cannot_be_both_wanted_and_excluded():
    with pytest.raises(frayed.InputError, match="'b' is in both `contains` and `exclude`"):
        frayed.frequent(baskets("abc"), min_count=1, contains=["a", "b"], exclude=["b", "c"])


@pytest.mark.parametrize(
    "options",
    [
        {"contains": ["a", "b", "c"], "max_length": 2},
        {"contains": "d", "min_length": 3},
        {"min_length": 4},
    ],
)
def test_the_hint_says_when_no_threshold_would_help(options):
    found = frayed.frequent(baskets("2xabc ad"), min_count=1, **options)
    assert len(found) == 0
    assert found.hint == "no itemset meets the options at any threshold"
