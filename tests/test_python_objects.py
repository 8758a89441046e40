"""Large inputs and outputs take kernels that handle Python's objects. They must change nothing."""

import enum
import gc
import pickle
import random
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import frayed
from frayed import Transactions

pytestmark = pytest.mark.oracle
WORDS = {
    "short": [str(n) for n in range(300)] + ["", "é", "a\0", "a", "日本"],
    "long": [f"{'x' * (n % 40)}{n}é{'y' * (n % 9)}"[: 3 + n % 50] for n in range(12_000)],
    "integers": [*range(-5, 300), 2**63 - 1, -(2**63)],
}


def baskets_of(words, n_rows=1500, longest=30):
    rng = random.Random(n_rows)
    return [rng.choices([*words, None], k=rng.randrange(longest)) for _ in range(n_rows)]


def cleaned(baskets):
    return [sorted(set(basket) - {None, ""}) for basket in baskets]


@pytest.mark.parametrize("container", [list, tuple, set, iter])
@pytest.mark.parametrize("kind", WORDS)
def test_many_baskets(kind, container):
    baskets = pickle.loads(pickle.dumps(baskets_of(WORDS[kind])))
    tx = Transactions.from_baskets(list(map(container, baskets)))
    assert list(tx) == tx.to_arrow()["items"].to_pylist() == cleaned(baskets)
    assert tx.labels.to_pylist() == sorted(set().union(*cleaned(baskets)))


def test_many_entries_and_long_rows():
    for baskets in (baskets_of(WORDS["long"], 40_000), baskets_of(WORDS["long"], 30, 20_000)):
        tx = Transactions.from_baskets(baskets)
        assert list(tx) == tx.to_arrow()["items"].to_pylist() == cleaned(baskets)


@pytest.mark.parametrize(
    ("usual", "late", "last_row"),
    [
        ("a", float("nan"), ["a"]),
        ("a", 7, ["7", "a"]),
        ("a", np.str_("b"), ["a", "b"]),
        (1, 2**70, ["1", str(2**70)]),
        (1, True, ["1", "True"]),
        (1, 2.5, [1.0, 2.5]),
    ],
)
def test_a_late_value_of_another_type(usual, late, last_row):
    assert Transactions.from_baskets([[usual]] * 2000 + [[usual, late]])[-1] == last_row


@pytest.mark.parametrize("last", [["\ud800"], [["a"]], "ab"])
def test_a_late_bad_basket_is_refused(last):
    with pytest.raises(frayed.InputError):
        Transactions.from_baskets([["a"]] * 2000 + [last])


def test_no_reference_is_lost_or_kept():
    word = "".join(["rare", " word"])
    baskets = [[word, f"{n}"] for n in range(20_000)]
    before = sys.getrefcount(word), sys.getrefcount(baskets[0])
    tx = Transactions.from_baskets(baskets)
    assert (sys.getrefcount(word), sys.getrefcount(baskets[0])) == before
    rows = list(frayed.frequent(tx, min_count=1))
    label = rows[0].items[0]
    assert sys.getrefcount(label) > 20_000
    del rows
    gc.collect()
    alone = "".join(["other", " word"])
    assert sys.getrefcount(label) == sys.getrefcount(alone)


def test_large_results_are_the_same_in_every_form():
    baskets = baskets_of(list("abcdefghijklmnop"), 200)
    for result in (
        frayed.frequent(baskets, min_count=2),
        frayed.ac_close(baskets, min_count=12),
        frayed.rules(baskets, min_count=25, min_confidence=0.5),
    ):
        lines = result.to_arrow().to_pylist()
        assert len(lines) > 3000
        assert [row._asdict() for row in result] == lines == result.to_pandas().to_dict("records")


@pytest.mark.parametrize("kind", [bool, np.uint8, float])
@pytest.mark.parametrize("shape", [(1001, 70), (3, 30_000), (130_000, 70)])
def test_large_one_hot_frames(kind, shape):
    rng = np.random.default_rng(0)
    cells, names = rng.random(shape) < 0.1, np.array([f"c{n}" for n in rng.permutation(shape[1])])
    for order in "CF":
        frame = pd.DataFrame(np.asarray(cells, kind, order), columns=names, copy=False)
        tx = frayed.tables.transactions.as_transactions(frame)
        assert tx.n_entries == cells.sum()
        assert list(tx[-50:]) == [sorted(names[row]) for row in cells[-50:]]


def test_a_carried_column_is_not_taken_for_items():
    frame = pd.DataFrame({"basket": [["a", "b"]] * 6000, "antecedent": [[7, 9]] * 6000})
    tx = Transactions.from_baskets(frame, item="basket", carry="antecedent")
    assert tx.to_pandas().iloc[-1].tolist() == [5999, ["a", "b"], [7, 9]]


@pytest.mark.parametrize("n_copies", [1, 30_000])
def test_a_label_is_its_value_in_data_of_any_size(n_copies):
    drink = enum.Enum("Drink", {"TEA": "tea"}, type=str)
    for rows, label in [
        ([[drink.TEA], ["tea"]], "tea"),
        ([[Decimal("7.0")], [7]], 7),
        ([[7, ""], [7]], 7),
    ]:
        assert frayed.Transactions.from_baskets(rows * n_copies).labels.to_pylist() == [label]
