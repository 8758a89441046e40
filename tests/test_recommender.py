import pickle
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from oracles import item_model as oracle
from support import SHOP, baskets, random_rows

import frayed
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.recommending import neighbours
from frayed.recommending.descent import Parameters, Work, descend

PAST = baskets("30xab 50xcd 20xce f")


def as_rows(lists):
    items = np.array([item for own in lists for item in sorted(own)], np.int64)
    return Rows.from_lengths(np.array([len(own) for own in lists]), items)


@pytest.fixture
def saved(tmp_path):
    frayed.Recommender().fit(PAST).save(tmp_path / "model.parquet")
    return tmp_path / "model.parquet"


@pytest.mark.oracle
@pytest.mark.parametrize("seed", range(20))
def test_gradients_equal_those_of_the_loss(seed):
    rng, n = random.Random(seed), 8
    lists = [sorted(rng.sample(sorted(set(range(n)) - {i}), rng.randint(0, 4))) for i in range(n)]
    weights = {(i, j): rng.gauss(0, 1) for i in range(n) for j in lists[i]}
    biases = {i: rng.gauss(0, 1) for i in range(n)}
    rows = [set(rng.sample(range(n), rng.randint(2, n))) for _ in range(3)]
    before, rate, found = np.array(list(weights.values())), 1e-8, np.zeros(n)
    # Beside such a sum of squares, AdaGrad is plain descent at a thousandth of the rate.
    squares, own_biases = np.full(len(before), 1e6), np.array(list(biases.values()))
    model = Parameters(as_rows(lists), before.copy(), squares, np.zeros(n), own_biases)
    descend(model, as_rows(rows), 1000 * rate, Work.of(n, len(before)), found)

    def total(biases, weights):
        return sum(oracle.loss(biases, weights, row) for row in rows)

    steps = (before - model.weights) / rate / (1 + 3 * np.maximum(before, 0))
    expected = oracle.gradient(weights, lambda own: total(biases, own))
    assert steps == pytest.approx(list(expected.values()), abs=1e-4)
    expected = oracle.gradient(biases, lambda own: total(own, weights))
    assert found == pytest.approx(list(expected.values()), abs=1e-4)


@pytest.mark.oracle
@pytest.mark.parametrize("most", [1, 3, 20])
def test_neighbours_are_the_pairs_furthest_from_independence(most, monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_NEIGHBOURS", most)
    monkeypatch.setattr(neighbours, "_ITEMS_PER_TASK", 5)
    for seed in range(20):
        rng = random.Random(seed)
        rows = [rng.sample(range(rng.choice([5, 12])), rng.randint(2, 5)) for _ in range(60)]
        found = neighbours.find_neighbours(Job(""), as_rows(rows), 13).items
        deviances = oracle.deviances(rows)
        for item in range(13):
            own = [d for (i, _), d in deviances.items() if i == item]
            best = sorted(d for d in own if d > 0.7 * len(rows) / 1000)[-most:]
            assert sorted(deviances[item, j] for j in found.row(item)) == pytest.approx(best)


@pytest.mark.oracle
def test_offers_equal_brute_force_on_the_saved_file(tmp_path):
    n_checked = 0
    for seed in range(30):
        rng = random.Random(seed)
        model = frayed.Recommender().fit([[0, 1]] * 9 + [[2, 3]] * 9 + random_rows(rng, 60, 9))
        model.save(tmp_path / "model.parquet")
        lines = pq.read_table(tmp_path / "model.parquet").to_pylist()
        biases = {line["item"]: line["bias"] for line in lines}
        weights = {
            (line["item"], lines[place]["item"]): weight
            for line in lines
            for place, weight in zip(line["neighbours"], line["weights"], strict=True)
        }
        new = [set(rng.sample(sorted(biases), rng.randint(0, 4))) for _ in range(6)]
        k, excluded = rng.randint(1, 9), rng.randrange(9)
        offers = model.recommend(new, k=k, exclude=excluded).to_dicts()
        for row, basket in enumerate(new):
            if any(source in basket for source, _ in weights):
                scores = oracle.probabilities(biases, weights, basket)
                n_checked += 1
            else:
                n_rows = model._learnt.n_rows
                scores = {x["item"]: x["count"] / n_rows for x in lines if x["item"] not in basket}
            scores.pop(excluded, None)
            own = [offer for offer in offers if offer["row_id"] == row]
            assert [x["score"] for x in own] == pytest.approx(sorted(scores.values())[::-1][:k])
            assert [x["rank"] for x in own] == list(range(1, len(own) + 1))
            for offer in own:
                assert offer["score"] == pytest.approx(scores[offer["item"]])
                pulls = {source: weights.get((source, offer["item"]), 0) for source in basket}
                most = max(pulls.values(), default=0)
                assert [pulls[item] for item in offer["because"]] == pytest.approx(
                    [most] * (most > 0)
                )
    assert n_checked > 50


def test_a_rare_item_gets_its_own_companion():
    past = [*frayed.read(SHOP), *[["wick", "wax"]] * 3, ["wick", "milk"]]
    lines = frayed.recommend(past, [["wick"]], k=1)
    assert lines.select("item", "because").rows() == [("wax", ["wick"])]


def test_unknown_items_are_reported_and_leave_the_popular_ones():
    tx = frayed.Transactions.from_baskets([*PAST, ["z"]])
    model = frayed.Recommender().fit(tx[:-1])
    with pytest.warns(UserWarning, match="2 items that no past basket holds: typo, z"):
        lines = model.recommend([["typo"], ["a", "z"], []], k=1)
    assert lines["item"].to_list() == ["c", "b", "c"]
    assert lines["score"][0] == 70 / 101
    assert model.unknown_items([["a", "z"], ["typo"]]) == ["typo", "z"]
    assert model.unknown_items(tx[:5]) == []


@pytest.mark.parametrize("past", [[["a"]], [["a"], ["b"], []], [["a", "b"]], [["a", "b"]] * 99])
def test_the_smallest_data(past, tmp_path):
    frayed.Recommender().fit(past).save(tmp_path / "model.parquet")
    model = frayed.load(tmp_path / "model.parquet")
    assert model.recommend([["a"]])["item"].to_list() == ["b"] * (past != [["a"]])
    assert len(model.recommend([])) == 0


def test_threads_change_nothing():
    tx = frayed.synthetic.quest(n_rows=5000, n_items=1200, seed=1)
    one, two = (frayed.Recommender().fit(tx, threads=n).recommend(tx, threads=n) for n in (1, 2))
    assert one.equals(two)


def test_a_model_survives_saving_and_pickling(saved):
    model, new = frayed.Recommender().fit(PAST), baskets("a c ace f")
    for copy in frayed.load(saved), pickle.loads(pickle.dumps(model)):
        assert frayed.recommend(copy, new).equals(frayed.recommend(PAST, new))
        assert repr(copy) == "Recommender of 6 items, fitted to 101 rows"


def test_new_rows_of_a_table_go_into_the_saved_bins(tmp_path):
    people = {"age": list(range(20, 80)), "job": ["cook"] * 30 + ["vet"] * 30}
    past = frayed.Transactions.from_table(people, bins=2)
    frayed.Recommender().fit(past).save(tmp_path / "model.parquet")
    new = frayed.Transactions.from_table({"age": [21, 22, 23, 70]}, bins=2)
    lines = frayed.load(tmp_path / "model.parquet").recommend(new, k=1)
    assert lines["item"].to_list() == ["job=cook"] * 3 + ["job=vet"]


def replaced(name, values):
    return lambda table: table.set_column(table.column_names.index(name), name, pa.array(values))


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table.slice(0, 5),
        lambda table: table.sort_by("count"),
        lambda table: table.drop_columns("bias"),
        replaced("bias", [float("nan")] * 6),
        replaced("weights", [[1.0]] * 6),
        lambda table: replaced("neighbours", [[6]] * 6)(replaced("weights", [[1.0]] * 6)(table)),
    ],
)
def test_an_edited_model_is_refused(saved, edit):
    pq.write_table(edit(pq.read_table(saved)), saved)
    with pytest.raises(frayed.InputError, match=r"changed after|damaged"):
        frayed.load(saved)


def test_refusals(tmp_path):
    model = frayed.Recommender()
    assert repr(model) == "Recommender, not fitted"
    for message, call in {
        "call fit": lambda: model.recommend([["a"]]),
        "learnt nothing": lambda: model.save(tmp_path / "model.parquet"),
        "is empty": lambda: model.fit([[], []]),
        "end .* in .parquet": lambda: model.fit(PAST).save(tmp_path / "model.csv"),
        "`k` must": lambda: model.recommend([["a"]], k=0),
    }.items():
        with pytest.raises(frayed.InputError, match=message):
            call()
    assert not list(tmp_path.iterdir())


def test_the_command_saves_a_model_and_takes_it_back(cli, tmp_path):
    cart, model = tmp_path / "cart.jsonl", tmp_path / "model.parquet"
    cart.write_text('["spaghetti", "spagetti"]\n')
    with pytest.warns(UserWarning, match="holds: spagetti"):
        runs = [cli("recommend", SHOP, cart, "--save-model", model) for _ in range(2)]
        runs.append(cli("recommend", model, cart))
    assert {(run.status, run.out) for run in runs} == {(0, runs[0].out)}
    assert f"Wrote {model}" in runs[0].err
    for message, words in {
        "needs past baskets": ["recommend", model, cart, "--save-model", tmp_path / "b.parquet"],
        "in .parquet": ["recommend", SHOP, cart, "--save-model", tmp_path / "b.csv"],
        "holds a model": ["recommend", SHOP, cart, "--output", model],
        "give it to frayed recommend": ["inspect", model],
        "expected Patterns": ["match", model, SHOP],
        "got Recommender": ["validate", model, SHOP],
        "frayed:": ["rules", model, SHOP],
    }.items():
        run = cli(*words)
        assert run.status == 2 and message in run.err


def test_the_command_fits_and_saves_without_baskets(cli, tmp_path):
    model, other = tmp_path / "model.parquet", tmp_path / "other.parquet"
    run = cli("recommend", SHOP, "--save-model", model)
    assert (run.status, run.out) == (0, "")
    assert f"Wrote {model}" in run.err
    assert cli("recommend", model, "--k", 1, SHOP).out == cli("recommend", SHOP, SHOP, "--k", 1).out
    for message, words in {
        "name the baskets to recommend for": [SHOP],
        "--k is for recommending": [SHOP, "--save-model", other, "--k", 3],
        "needs past baskets": [model, "--save-model", other],
    }.items():
        run = cli("recommend", *words)
        assert run.status == 2 and message in run.err
    assert not other.exists()
