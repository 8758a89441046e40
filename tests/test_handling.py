"""Filtering, sorting and joining results."""

import pandas as pd
import pytest
from support import SHOP

import frayed


@pytest.fixture(scope="module")
def tx():
    return frayed.read(SHOP)


def test_containing_keeps_the_lines_with_all_the_items(tx):
    found = frayed.frequent(tx, min_support=0.02)
    wanted = [p for p in found if {"garlic", "onions"} <= set(p.items)]
    assert list(found.containing("garlic", "onions")) == wanted != []
    assert list(found.containing(["onions", "garlic"])) == wanted
    with pytest.raises(frayed.InputError, match="did you mean 'garlic'"):
        found.containing("Garlick")


def test_rules_are_filtered_by_either_side(tx):
    rules = frayed.rules(tx, min_support=0.02)
    wanted = [r for r in rules if "garlic" in r.antecedent and "onions" in r.consequent]
    assert list(rules.containing(antecedent="garlic", consequent="onions")) == wanted != []
    assert list(rules.containing("milk")) == [
        r for r in rules if "milk" in r.antecedent + r.consequent
    ]


def test_sorting_by_several_columns(tx, cli):
    found = frayed.frequent(tx, min_support=0.05)
    assert list(found.sort("length", "count")) == sorted(
        found, key=lambda p: (-len(p.items), -p.count)
    )
    mixed = found.sort(["length", "count"], descending=[True, False])
    assert list(mixed) == sorted(found, key=lambda p: (-len(p.items), p.count))
    with pytest.raises(frayed.InputError, match="once or for each"):
        found.sort("length", descending=[True, False])
    out = cli("frequent", SHOP, "--min-support", "5%", "--sort", "length", "--sort", "count").out
    assert f",{found.sort('length', 'count')[0].count}," in out.splitlines()[1]


def test_rules_in_mlxtends_form():
    frame = frayed.rules([["a", "b"], ["a", "b"], ["a"], ["z"]], min_count=2).to_mlxtend()
    line = frame[frame["antecedents"] == frozenset("a")].iloc[0]
    assert list(line[:6]) == [frozenset("a"), frozenset("b"), 0.75, 0.5, 0.5, 2 / 3]
    assert list(frame.columns[2:4]) == ["antecedent support", "consequent support"]


def test_indicators_join_back_to_pandas():
    lines = pd.DataFrame({"day": [1, 1, 2], "order": [7, 7, 7], "item": ["a", "b", "a"]})
    patterns = frayed.Patterns.from_itemsets([["a", "b"], ["a"]])
    tx = frayed.Transactions.from_long(lines, transaction=["day", "order"], item="item")
    joined = lines.join(frayed.indicators(patterns, tx), on=["day", "order"])
    assert joined[[0, 1]].to_numpy().tolist() == [[True, True], [True, True], [False, True]]
