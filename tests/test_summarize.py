import random
from functools import partial

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_mutual_info_score
from support import SHARED, SHOP, needs_shared, random_rows, shared

import frayed
from benchmarks import generators
from frayed import Transactions
from frayed.summary import source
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
    assert all(
        abs(p.miss_rate - rates[tuple(sorted(p.items))]) < 0.03 for p in frayed.summarize(tx)
    )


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
    assert sorted(sorted(p.items) for p in frayed.summarize(rows)) == [
        list(items) for items in truth
    ]


@pytest.mark.parametrize("seed", range(6))
def test_independent_items_give_nothing_and_say_so(seed):
    rng = np.random.default_rng(seed)
    popularity = 1 / np.arange(1, 1 + rng.choice([10, 50, 400]))
    lengths = rng.integers(1, rng.choice([5, 30]), 5000)
    rows = [rng.choice(len(popularity), n, p=popularity / popularity.sum()) for n in lengths]
    found = frayed.summarize(rows)
    assert len(found) == 0
    assert "the search found none" in repr(found)


def test_shuffling_keeps_the_margins_and_loses_the_patterns():
    tx = frayed.read(SHOP)
    mixed = shuffled(tx)
    assert np.array_equal(mixed.lengths, tx.lengths)
    assert np.array_equal(mixed.item_counts, tx.item_counts)
    assert (len(frayed.summarize(tx)), len(frayed.summarize(mixed))) == (8, 0)


@pytest.mark.parametrize(
    "make",
    [
        generators.faint,
        generators.binaps,
        generators.primp,
        *(partial(generators.diffnaps, n_items=n) for n in (500, 1000)),
    ],
    ids=["faint", "BinaPs", "PRIMP", "DiffNaps 500", "DiffNaps 1000"],
)
def test_recovers_what_other_authors_plant(make):
    tx, truth = make(60)
    assert frayed.compare(frayed.summarize(tx), truth).f1 >= 0.95


def test_patterns_that_start_as_one_are_split():
    rng = random.Random(0)
    truth = [[0, 1, 2, 3, *range(start, start + 5)] for start in (10, 20, 30)]
    rows = [
        [x for x in rng.choice(truth) if rng.random() < (0.95 if x < 4 else 0.5)]
        for _ in range(900)
    ]
    rows += [rng.sample(range(200), 6) for _ in range(3000)]
    assert sorted(sorted(p.items) for p in frayed.summarize(rows)) == truth


@pytest.mark.parametrize(
    "make",
    [
        *(partial(generators.independent_table, n_columns=n) for n in (2, 3, 15)),
        generators.dense_flags,
        generators.doubled_rows,
    ],
    ids=["2 columns", "3 columns", "15 columns", "dense flags", "twice"],
)
def test_data_without_patterns_give_none(make):
    assert [len(frayed.summarize(make(seed))) for seed in range(4)] == [0] * 4


def test_the_order_of_the_rows_changes_nothing():
    tx = frayed.synthetic.quest(n_rows=4000, n_patterns=40, seed=5)
    mixed = tx.take(np.random.default_rng(0).permutation(len(tx)))
    assert list(frayed.summarize(tx, threads=1)) == list(frayed.summarize(mixed, threads=3)) != []


def test_large_data_are_judged_on_all_rows(monkeypatch):
    monkeypatch.setattr(source, "SAMPLE_ENTRIES", 30_000)
    tx, truth = planted("hard", n_rows=30_000, seed=54)
    result = frayed.compare(frayed.summarize(tx), truth)
    assert (result.exact, result.extra) == (20, 0)


def test_an_item_in_nearly_all_rows_is_background_but_a_pattern_in_most_is_found():
    rng = random.Random(0)

    def row(chances):
        return [x for x, chance in chances.items() if rng.random() < chance] + rng.sample(
            range(10, 99), 2
        )

    rows = [row({9: 0.98, **dict.fromkeys(range(5), 0.9 * (n % 20 > 0))}) for n in range(3000)]
    (pattern,) = frayed.summarize(rows)
    assert sorted(pattern.items) == [0, 1, 2, 3, 4]
    assert pattern.support == pytest.approx(0.95, abs=0.01)


def test_every_class_of_a_table_is_found_and_truly_named():
    rng = np.random.default_rng(0)
    classes = rng.choice(3, 3000, p=[0.6, 0.3, 0.1])
    cells = np.where(rng.random((6, 3000)) < 0.85, classes, rng.integers(3, size=(6, 3000)))
    table = {name: np.array(list("xyz"))[own] for name, own in zip("abcdef", cells, strict=True)}
    table["a"] = np.where(rng.random(3000) < 0.1, "?", table["a"])
    table["same"] = np.where(rng.random(3000) < 0.98, "yes", "no")
    found = frayed.summarize(Transactions.from_table(table))
    assert [sorted(p.items) for p in found] == [[f"{c}={v}" for c in "abcdef"] for v in "xyz"]
    assert found.presence.min() > 0.75


def test_the_faint_items_are_kept_shown_and_saved(cli, tmp_path):
    rng = random.Random(0)
    chances = {"tea": 0.9, "jam": 0.8, "scones": 0.7, "lemon": 0.12}
    rows = [
        [x for x in chances if n % 3 == 0 and rng.random() < chances[x]]
        + [f"x{i}" for i in rng.sample(range(50), 2)]
        for n in range(6000)
    ]
    (found := frayed.summarize(rows)).save(tmp_path / "saved.parquet")
    assert [p.items for p in found] == [["tea", "jam", "scones"]]
    lines = frayed.load(tmp_path / "saved.parquet").all_items()
    assert lines["is_defining"].to_list()[:4] == [True, True, True, False]
    assert dict(lines.select("item", "chance").rows()[:4]) == pytest.approx(chances, abs=0.03)
    assert "lemon" in cli("inspect", tmp_path / "saved.parquet", "--all-items").out
    offers = frayed.recommend(found, [["tea", "jam"], ["unknown"]], k=2)
    assert offers.select("row_id", "item", "because", "source").rows() == [
        (0, item, ["jam", "tea"], 0) for item in ("scones", "lemon")
    ]
    assert offers["score"].to_list() == pytest.approx([0.7, 0.12], abs=0.04)
    with pytest.raises(frayed.InputError, match="summarize"):
        frayed.frequent(rows, top_k=1).all_items()


def test_options_narrow_the_result():
    tx, truth = planted("unions", seed=55)
    every, best = frayed.summarize(tx), frayed.summarize(tx, n_patterns=6)
    assert frayed.compare(best, truth).exact == len(best) == 6
    assert frayed.compare(best, every.sort("strength")[:6]).exact >= 5
    assert list(frayed.summarize(tx, n_patterns=99)) == list(every)
    common = frayed.summarize(tx, min_count=500)
    assert sorted(p.items for p in common) == sorted(p.items for p in every if p.count >= 500)
    assert frayed.summarize(tx, max_length=3).lengths.tolist() == [3] * 20
    alone = frayed.summarize(tx, overlap=False)
    assert alone.column("count").sum() <= len(tx) < every.column("count").sum()


def test_excluded_items_stay_out():
    found = frayed.summarize(frayed.read(SHOP), exclude="milk")
    assert {"bananas", "cereal", "orange juice", "yoghurt"} in found
    assert "milk" not in found.all_items()["item"]


def test_any_small_input_gives_a_sound_result():
    for seed in range(150):
        rng = random.Random(seed)
        rows = random_rows(rng, max_rows=rng.choice([3, 300]), max_items=rng.choice([2, 30]))
        if seed % 3 == 0:
            rows = Transactions.from_table(
                {n: [str(len(row) % n) if row else "?" for row in rows] for n in (1, 2, 4, 6)}
            )
        found = frayed.summarize(rows)
        for p in found:
            assert len(p.items) >= 2
            assert p.count >= max(1, p.exact_count)
            assert 0 < p.strength < np.inf
            assert p.miss_rate <= p.tolerance < 1
            assert p.presence == sorted(p.presence, reverse=True)
        assert frayed.match(found, rows)["pattern"].count() == found.column("count").sum()


@needs_shared
@pytest.mark.parametrize(("name", "least"), [("disease", 0.99), ("mtg_pauper", 0.88)])
def test_main_patterns_agree_with_labels(name, least):
    tx = shared(f"{name}.csv.gz")
    labels = pl.read_csv(SHARED / "data" / f"{name}.rows.csv.gz")["label"].fill_null("")
    main = frayed.match(frayed.summarize(tx), tx).unique(
        "row_id", keep="first", maintain_order=True
    )
    assert adjusted_mutual_info_score(labels, main["pattern"].fill_null(-1)) >= least


@needs_shared
@pytest.mark.parametrize("name", ["msweb.csv.gz", "groceries.csv", "bms1.dat.gz"])
def test_public_data_have_patterns_until_they_are_shuffled(name):
    assert len(frayed.summarize(shared(name))) >= 5
    assert len(frayed.summarize(shuffled(shared(name)))) == 0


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
    assert [sorted(p.items) for p in frayed.summarize(rows)] == [[1, 2, 3]]


def test_a_pattern_that_always_comes_with_others_is_listed_alone():
    rng = random.Random(23)
    for _ in range(6):
        sizes = [5, *(rng.randint(8, 14) for _ in range(4))] * 2
        truth = [list(range(20 * n, 20 * n + size)) for n, size in enumerate(sizes)]
        rows = [
            [
                x
                for own in rng.sample(truth[n % 2 * 5 :][:5], 3)
                for x in own
                if rng.random() < 0.975
            ]
            + rng.sample(range(500), 10)
            for n in range(4000)
        ]
        assert sorted(sorted(p.items) for p in frayed.summarize(rows)) == truth


def test_many_rows_do_not_split_a_pattern_into_near_copies():
    tx, truth = frayed.synthetic.planted("short", n_rows=400_000, seed=1000)
    score = frayed.compare(frayed.summarize(tx), truth)
    assert (score.exact, score.extra) == (20, 0)
