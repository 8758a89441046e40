import itertools
import random

import pytest
from oracles import similarity
from support import baskets, needs_shared, random_rows, shared, sparse_rows, spelled

import frayed


@pytest.mark.oracle
def test_they_are_near_the_best_possible_fit():
    for seed in range(15):
        rows = random_rows(random.Random(seed), max_rows=40, max_items=5)
        itemsets = [set(x) for k in range(1, 6) for x in itertools.combinations(range(5), k)]
        best = max(similarity.fit(pair, rows) for pair in itertools.combinations(itemsets, 2))
        assert frayed.validate(frayed.profiles(rows, n_patterns=2), rows).fit >= 0.97 * best


def test_single_items_are_allowed_and_nothing_pads_a_perfect_fit():
    found = frayed.profiles(baskets("5xa 3xbc"), n_patterns=4)
    assert spelled(found) == {"a": 5, "bc": 3}
    assert "no more would improve" in found.hint
    assert spelled(frayed.profiles(baskets("5xa 3xbc"), exclude="c")) == {"a": 5, "b": 3}


def test_each_row_counts_for_the_profile_that_it_is_most_like():
    rows = sparse_rows(random.Random(0), 300, 40)
    found = frayed.profiles(rows, n_patterns=12)
    counts = [0] * len(found)
    for row in rows:
        scores = [similarity.similarity("minpc", set(p.items), row) for p in found]
        counts[scores.index(max(scores))] += max(scores) > 0
    assert found["count"].to_list() == counts
    assert (len(found), min(counts) > 0) == (12, True)
    with pytest.raises(frayed.InputError, match="at most 1,000"):
        frayed.profiles(rows, n_patterns=1001)


@needs_shared
@pytest.mark.parametrize(
    ("name", "fit"), [("msweb.csv.gz", 0.593), ("groceries.csv", 0.393), ("bms1.dat.gz", 0.296)]
)
def test_public_data(name, fit):
    assert frayed.validate(frayed.profiles(shared(name)), shared(name)).fit >= fit
