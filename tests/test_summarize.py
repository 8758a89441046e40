import itertools
import random

import numpy as np
import pytest
from oracles import similarity
from support import SHOP, baskets, needs_shared, random_rows, shared, spelled

import frayed
from frayed.synthetic import planted, shuffled


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        *((shape, {}) for shape in frayed.synthetic.SHAPES),
        ("base", {"lengths": (10, 40), "n_items": 2000}),
        ("hard", {"per_row": 3}),
        ("base", {"n_items": 100}),
    ],
)
def test_recovers_planted_patterns(shape, options):
    for seed in (50, 51):
        tx, truth = planted(shape, seed=seed, **options)
        result = frayed.compare(frayed.summarize(tx), truth)
        assert result.exact >= 19
        assert result.extra <= 1


def test_miss_rate_is_the_drop_rate():
    tx, truth = planted(n_rows=40_000, seed=52)
    rates = {tuple(p.items): p.miss_rate for p in truth}
    assert all(abs(p.miss_rate - rates[tuple(p.items)]) < 0.03 for p in frayed.summarize(tx))


def test_a_pattern_in_a_thousandth_of_the_rows_is_found():
    shares = [0.3, 0.3, 0.2, 0.099, 0.001]
    tx, truth = planted(n_rows=100_000, n_patterns=5, shares=shares, seed=53)
    assert frayed.compare(frayed.summarize(tx), truth).exact == 5


def test_patterns_that_share_half_their_items_stay_apart():
    rng = random.Random(0)
    truth = [range(10), range(5, 15), range(20, 26)]
    rows = [
        [item for item in rng.choice(truth) if rng.random() < 0.8] + rng.sample(range(200), 2)
        for _ in range(3000)
    ]
    assert sorted(p.items for p in frayed.summarize(rows)) == [list(items) for items in truth]


@pytest.mark.parametrize("seed", range(6))
def test_independent_items_give_nothing_and_say_so(seed):
    rng = np.random.default_rng(seed)
    popularity = 1 / np.arange(1, 1 + rng.choice([10, 50, 400]))
    lengths = rng.integers(1, rng.choice([5, 30]), 5000)
    rows = [rng.choice(len(popularity), n, p=popularity / popularity.sum()) for n in lengths]
    found = frayed.summarize(rows)
    assert len(found) == 0
    assert "no items occur together" in repr(found)


def test_shuffling_keeps_the_margins_and_loses_the_patterns():
    tx = frayed.read(SHOP)
    mixed = shuffled(tx)
    assert np.array_equal(mixed.lengths, tx.lengths)
    assert np.array_equal(mixed.item_counts, tx.item_counts)
    assert (len(frayed.summarize(tx)), len(frayed.summarize(mixed))) == (8, 0)


def test_the_data_choose_overlap_unless_it_is_forced():
    single, unions = planted().transactions, planted("unions").transactions
    assert frayed.summarize(single).parameters["overlap"] is False
    assert frayed.summarize(unions).parameters["overlap"] is True
    assert frayed.summarize(unions).column("count").sum() > len(unions)
    assert frayed.summarize(unions, overlap=False).column("count").sum() <= len(unions)
    assert frayed.summarize(single, overlap=True).parameters["overlap"] is True


def test_excluded_items_stay_out():
    found = frayed.summarize(frayed.read(SHOP), exclude="milk")
    assert ["bananas", "cereal", "orange juice", "yoghurt"] in [p.items for p in found]


def test_any_small_input_gives_a_sound_result():
    for seed in range(200):
        rng = random.Random(seed)
        rows = random_rows(rng, max_rows=rng.choice([3, 300]), max_items=rng.choice([2, 30]))
        for p in frayed.summarize(rows):
            assert len(p.items) >= 2
            assert p.count > 0
            assert 0 < p.strength < np.inf
            assert p.miss_rate <= p.tolerance < 1
        if seed % 4 == 0:
            assert len(frayed.summarize(rows, n_patterns=3)) <= 3


def test_n_patterns_is_near_the_best_possible_fit():
    for seed in range(15):
        rows = random_rows(random.Random(seed), max_rows=40, max_items=5)
        itemsets = [set(x) for k in range(1, 6) for x in itertools.combinations(range(5), k)]
        best = max(similarity.fit(pair, rows) for pair in itertools.combinations(itemsets, 2))
        assert frayed.validate(frayed.summarize(rows, n_patterns=2), rows).fit >= 0.97 * best


def test_n_patterns_allows_single_items_and_stops_at_a_perfect_fit():
    found = frayed.summarize(baskets("5xa 3xbc"), n_patterns=4)
    assert spelled(found) == {"a": 5, "bc": 3}
    assert "fit every row" in found.hint


@needs_shared
@pytest.mark.parametrize(
    ("name", "fit"), [("msweb.csv.gz", 0.593), ("groceries.csv", 0.393), ("bms1.dat.gz", 0.296)]
)
def test_public_data(name, fit):
    tx = shared(name)
    assert len(frayed.summarize(tx)) >= 5
    assert len(frayed.summarize(shuffled(tx))) <= 1
    assert frayed.validate(frayed.summarize(tx, n_patterns=20), tx).fit >= fit


def test_compare_follows_its_definitions():
    for seed in range(50):
        rng = random.Random(seed)
        found, truth = (
            {frozenset(r) for r in random_rows(rng) if r} | {frozenset([9])} for _ in "ab"
        )
        result = frayed.compare(*map(frayed.Patterns.from_itemsets, (found, truth)))
        best = [max(len(x & y) / len(x | y) for y in found) for x in truth]
        assert result.exact == len(found & truth)
        assert result.extra == max(0, len(found) - sum(score >= 0.5 for score in best))
        assert result.mean_jaccard == pytest.approx(np.mean(best))
        assert (result.precision, result.recall) == (
            result.exact / len(found),
            result.exact / len(truth),
        )
        assert result.f1 == pytest.approx(2 / (1 / result.precision + 1 / result.recall))


def test_a_few_huge_rows_do_not_drown_out_a_pattern():
    rng = random.Random(0)
    rows = [rng.sample(range(1000), rng.randint(1, 8)) for _ in range(1200)]
    rows += [rng.sample(range(1000), 600) for _ in range(80)]
    assert len(frayed.summarize(rows)) == 0
    rows += [[1, 2, 3, *rng.sample(range(1000), 2)] for _ in range(15)]
    assert [pattern.items for pattern in frayed.summarize(rows)] == [[1, 2, 3]]
