"""Each mistake in a call gets a message that names it."""

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import frayed
from frayed import Transactions
from frayed.synthetic import planted, quest

PAIRS = [["a", "b"], ["a"]]
LISTS = pl.DataFrame({"x": PAIRS, "y": PAIRS})
LINES = {"o": [1, 1], "i": ["a", "b"]}
MISTAKES = {
    "all hold lists": lambda: Transactions.from_baskets(LISTS),
    "need a frame": lambda: Transactions.from_baskets(PAIRS, item="x"),
    "a list of items": lambda: Transactions.from_baskets(pa.array(["a"])),
    "1 values for 2 rows": lambda: Transactions.from_baskets(PAIRS, row_ids=[7]),
    "other than that of": lambda: Transactions.from_long(LINES, transaction="i", item="i"),
    "plain ids": lambda: Transactions.from_long(LISTS, transaction="x", item="y"),
    "expected a pandas": lambda: Transactions.from_long(PAIRS, transaction=0, item=1),
    "same length": lambda: Transactions.from_table({"a": [1], "b": []}),
    "at least one column": lambda: Transactions.from_table({"a": [1]}, ignore="a"),
    "fits several columns": lambda: Transactions.from_table({"a b": [1], "AB": [2]}, ignore="ab"),
    "equally long": lambda: Transactions.from_onehot([[1], [1, 0]]),
    "matrix of numbers": lambda: Transactions.from_onehot([["a"]]),
    "1 values for 2 columns": lambda: Transactions.from_onehot(np.eye(2), labels=["a"]),
    "is for a matrix": lambda: Transactions.from_onehot({"a": [1]}, labels=["a"]),
    "has no name": lambda: Transactions.from_onehot(np.eye(2), labels=["a", ""]),
    "two columns are named": lambda: Transactions.from_onehot(np.eye(2), labels=["a", "a"]),
    "not nested": lambda: Transactions.from_baskets([[("a", "b"), 1]]),
    "at least one item": lambda: frayed.Patterns.from_itemsets([[]]),
    "no rows": lambda: frayed.frequent([], min_count=1),
    "got a result": lambda: frayed.summarize(frayed.frequent(PAIRS, min_count=1)),
    "not a numeric column": lambda: frayed.frequent(PAIRS, min_count=1).sort("lift"),
    "positions below 3": lambda: frayed.frequent(PAIRS, min_count=1).take([3]),
    "call export": lambda: frayed.frequent(PAIRS, min_count=1).save("a.csv"),
    "the path first": lambda: frayed.frequent(PAIRS, min_count=1).report(PAIRS),
    "a web page": lambda: frayed.frequent(PAIRS, min_count=1).report("a.pdf"),
    "empty rows": lambda: Transactions.from_baskets([[]]).export("a.spmf"),
    "check the path": lambda: frayed.load("nowhere.parquet"),
    "from 1 to": lambda: quest(n_items=3),
    "above 0": lambda: quest(mean_length=0),
    "one positive number": lambda: planted(shares=[1]),
    "one machine takes": lambda: planted(n_rows=3_000_000_000),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_named(cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(frayed.InputError, match=cause):
        MISTAKES[cause]()
    assert list(tmp_path.iterdir()) == []
