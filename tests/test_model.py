import dataclasses
import datetime
import pickle

import numpy as np
import pandas as pd
import pytest
from support import baskets, spelled

import frayed
from frayed import Transactions


def test_padding_is_skipped():
    rows = [["a", float("nan")], ["a", "b", pd.NA], ["b", None, ""]]
    assert spelled(frayed.frequent(rows, min_count=1)) == {"a": 2, "b": 2, "ab": 1}


@pytest.mark.parametrize("data", [["milk", "milk"], [["a"], "milk"], "milk.csv", [[["a"]]], [1], 3])
def test_what_is_no_basket_is_refused(data):
    with pytest.raises(frayed.InputError, match=r"basket|label"):
        frayed.frequent(data, min_count=1)


def test_mixed_labels_become_text_unless_they_collide():
    assert list(Transactions.from_baskets([[1, "a"]])) == [["1", "a"]]
    with pytest.raises(frayed.InputError, match="same text"):
        Transactions.from_baskets([[1], ["1"]])


@pytest.mark.parametrize("label", [7, 2.5, "007", True, datetime.date(2020, 1, 2), b"x"])
def test_labels_keep_their_type(label):
    (item,) = frayed.frequent([[label, None]], min_count=1)[0].items
    assert (item, type(item)) == (label, type(label))


def test_numpy_labels_and_generators_are_taken():
    rows = (row for row in [np.array([3, 1]), iter([np.int8(1), float("nan")]), None])
    assert list(Transactions.from_baskets(rows)) == [[1, 3], [1], []]


def test_results_are_immutable_and_can_be_pickled():
    found = frayed.frequent(baskets("2xab a"), min_count=1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.n_rows = 1
    with pytest.raises(TypeError):
        found.parameters["min_count"] = 2
    found.column("count")[:] = 0
    assert spelled(pickle.loads(pickle.dumps(found))) == {"a": 3, "b": 2, "ab": 2}


def test_every_frame_holds_the_same_rows():
    found = frayed.ac_close(baskets("2xab a"), min_count=1)
    expected = [pattern._asdict() for pattern in found]
    assert found.to_polars().to_dicts() == expected
    assert found.to_pandas().to_dict("records") == expected
    assert found.to_arrow().to_pylist() == expected


def test_rows_can_be_picked():
    found = frayed.let_fp(baskets("9xab 7xcde 5xfg"))
    assert list(found[1:]) == list(found)[1:]
    assert list(found[[2, 0]]) == [found[-1], found[0]]
    assert spelled(found[found["count"] > 6]) == {"ab": 9, "cde": 7}
    assert Transactions.from_baskets(baskets("a b c"))[1:].row_ids.to_pylist() == [1, 2]


def test_labels_stay_text_in_a_notebook():
    page = frayed.frequent([["<b>x</b>"]], min_count=1)._repr_html_()
    assert "&lt;b&gt;x" in page
    assert "<b>" not in page


def test_in_finds_labels_itemsets_and_lines():
    tx = Transactions.from_baskets([["eggs", "ham"], ["eggs", "ham"], ["tea"]])
    found = frayed.frequent(tx, min_count=2, kind="closed")
    wanted = ["eggs", "tea", "jam", {"ham", "eggs"}, ["eggs"], found[0]]
    assert [x in found for x in wanted] == [True, False, False, True, False, True]
    assert [x in tx for x in wanted[:5]] == [True, True, False, True, False]
    assert [x in frayed.rules(tx, min_count=2) for x in wanted[:3]] == [True, False, False]
