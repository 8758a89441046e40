import numpy as np
import pytest
from oracles import itemsets as oracle
from support import SHOP, counts

import frayed
from frayed.synthetic import add_noise, quest

RATES = [(0.2, 0), (0.1, 0.1), (0, 0.05)]


@pytest.mark.parametrize(("drop", "add"), RATES)
@pytest.mark.oracle
def test_estimates_equal_a_plain_sum_over_rows(drop, add):
    clean = quest(n_rows=400, n_items=8, mean_length=5, n_patterns=6, seed=2)
    rows = list(map(set, add_noise(clean, drop_rate=drop, add_rate=add)))
    expected = {x: oracle.clean_count(rows, x, drop, add) for x in oracle.every_itemset(rows)}
    found = frayed.recover(rows, min_count=41, drop_rate=drop, add_rate=add)
    assert {frozenset(p.items): p.estimated_count for p in found} == pytest.approx(
        {itemset: count for itemset, count in expected.items() if count >= 41}
    )
    assert all(p.count == oracle.exact_count(rows, set(p.items)) for p in found)


@pytest.mark.parametrize(("drop", "add"), RATES)
def test_errors_are_as_large_as_they_say(drop, add):
    clean = frayed.Transactions.from_baskets([[0, 1, 2]] * 300 + [[0], [1, 2], []] * 200)
    rates = {"drop_rate": drop, "add_rate": add}
    runs = [
        frayed.recover(add_noise(clean, seed=seed, **rates), min_count=99, min_length=3, **rates)[0]
        for seed in range(200)
    ]
    scores = np.array([(run.estimated_count - 300) / run.standard_error for run in runs])
    assert abs(scores.mean()) < 0.25
    assert 0.8 < scores.std() < 1.2


@pytest.mark.parametrize("kind", ["all", "maximal"])
def test_without_noise_it_is_exact_mining(kind):
    tx, options = frayed.read(SHOP), {"min_count": 30, "kind": kind, "contains": "spaghetti"}
    assert counts(frayed.recover(tx, drop_rate=0, **options)) == counts(
        frayed.frequent(tx, **options)
    )


@pytest.mark.parametrize(("add", "least_f1"), [(0, 0.97), (0.05, 0.93)])
def test_recovery_on_the_papers_data(add, least_f1):
    clean, rates = quest(seed=11), {"drop_rate": 0.05, "add_rate": add}
    found = frayed.recover(add_noise(clean, **rates), min_support=0.01, **rates)
    assert frayed.compare(found, frayed.frequent(clean, min_support=0.01)).f1 >= least_f1


@pytest.mark.parametrize("rates", [{}, {"drop_rate": 1}, {"drop_rate": 0.5, "add_rate": 0.5}])
def test_hopeless_rates_are_refused(rates):
    with pytest.raises(frayed.InputError, match="drop_rate"):
        frayed.recover([["a"]], min_count=1, **rates)


def test_too_many_candidates_are_refused_with_advice():
    with pytest.raises(frayed.TooManyPatterns, match="raise `min_count` above 2"):
        frayed.recover([range(30)] * 3, min_count=2, drop_rate=0.1, max_patterns=1000)
