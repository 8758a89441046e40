import random

import pytest
from oracles import similarity as oracle
from support import random_rows

import frayed


@pytest.mark.oracle
def test_fit_and_curves_equal_the_plain_definitions():
    for seed in range(60):
        rng = random.Random(seed)
        rows = random_rows(rng, max_rows=5000 if seed < 2 else 80, max_items=20)
        itemsets = [set(rng.sample(range(24), rng.randint(1, 20))) for _ in range(seed % 12)]
        result = frayed.validate(frayed.Patterns.from_itemsets(itemsets), rows)
        assert result.fit == pytest.approx(oracle.fit(itemsets, rows))
        assert len(result.curves) == 11
        for point in result.curves.to_dicts()[:: 5 if seed < 2 else 1]:
            for name in ("coverage", "precision"):
                assert point[name] == oracle.cumulative(name, itemsets, rows, point["threshold"])


def test_swapped_arguments_are_named():
    with pytest.raises(frayed.InputError, match="expected Patterns"):
        frayed.validate([["a"]], frayed.Patterns.from_itemsets([["a"]]))


def test_a_validation_shows_its_fit_and_curves():
    result = frayed.validate(frayed.Patterns.from_itemsets([["a", "b"]]), [["a", "b"], ["a"]])
    for shown in (repr(result), result._repr_html_()):
        for text in ("fit 0.750 with 1 pattern", "threshold", "coverage", "precision"):
            assert text in shown
