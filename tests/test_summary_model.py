"""The inference against exact enumeration, and the search against its objective."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from oracles import noisy_or as oracle
from support import SHOP

import frayed
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.em import Fit
from frayed.summary.explanation import Wanted, explain
from frayed.summary.item_space import ItemSpace
from frayed.summary.model import Domain, Model
from frayed.summary.passes import Observed, sum_rows
from frayed.summary.search import searched
from frayed.summary.source import Distinct, LocalRows

pytestmark = pytest.mark.oracle
JOB = Job("test")
FREE = [[item] for item in range(9)]
MIXED = [[0, 1, 2], [3, 4], [5], [6], [7], [8]]
CHAIN = [[0, 1, 3], [3, 4, 5], [5, 6], [7, 8]]  # no two share two items, or close a circle
TANGLE = [[0, 1, 2, 3], [2, 3, 4, 5], [0, 5, 6, 7], [1, 6, 8]]


def small_model(rng, columns, itemsets, sizes):
    share = 1 if columns is FREE else 0.5
    patterns = [
        (rng.uniform(0.02, 0.3), {item: rng.uniform(0.1, 0.9) * share for item in items})
        for items in itemsets
    ]
    background = [rng.uniform(0.02, 0.3) if len(c) == 1 else 1 / len(c) for c in columns for _ in c]
    of_item = np.array([place for place, column in enumerate(columns) for _ in column])
    is_free = np.bincount(of_item)[of_item] == 1
    model = Model(
        Domain(of_item, is_free, np.ones(9), 100.0, int(is_free.sum())),
        rows_of(itemsets),
        np.array([chance for _, chances in patterns for chance in chances.values()]),
        np.array([odds for odds, _ in patterns]),
        *map(np.array, (background, list(sizes), list(sizes.values()))),
        oracle.ELASTICITY,
    )
    return model, (patterns, columns, background, sizes)


def rows_of(itemsets):
    items = np.array([item for items in itemsets for item in sorted(items)], np.uint32)
    return Rows.from_lengths(np.array(list(map(len, itemsets))), items)


def every_row(columns):
    choices = ([*column, None][: max(2, len(column))] for column in columns)
    return [row for cells in itertools.product(*choices) if (row := set(cells) - {None})]


def fit_on(model, rows, weights=None):
    data = Observed.of(rows_of(rows))
    data = data if weights is None else data._replace(weights=np.array(weights))
    return Fit(model, lambda network, scoring: sum_rows(JOB, network, scoring, data))


def errors(columns, itemsets, sizes, seed):
    """Per row: its chance, the error of its log likelihood, and the worst of its probabilities."""
    rng = random.Random(seed)
    model, plain = small_model(rng, columns, itemsets, sizes)
    for row in rng.sample(every_row(columns), 60):
        fit, (exact, expected) = fit_on(model, [row]), oracle.infer(row, *plain)
        members = explain(JOB, fit.network, Wanted(0.0, False), Observed.of(rows_of([row]))).members
        worst = np.abs(members.probabilities - np.array(expected)[members.patterns]).max(initial=0)
        yield math.exp(exact), fit.sums.log_likelihood[0] - exact, worst


@pytest.mark.parametrize("columns", [FREE, MIXED])
@pytest.mark.parametrize("seed", range(4))
def test_inference_is_exact_without_loops(columns, seed):
    _, likelihoods, probabilities = np.array(list(errors(columns, CHAIN, {1.3: 1.0}, seed))).T
    assert np.abs(likelihoods).max() < 2e-3
    assert probabilities.max() < 0.01


@pytest.mark.parametrize("columns", [FREE, MIXED])
@pytest.mark.parametrize("sizes", [{1.0: 1.0}, {0.5: 0.3, 1.0: 0.4, 2.0: 0.3}])
def test_inference_is_close_with_loops_and_sizes(columns, sizes):
    found = np.array([line for seed in range(4) for line in errors(columns, TANGLE, sizes, seed)])
    chances, likelihoods, probabilities = found.T
    assert -0.1 < np.average(likelihoods, weights=chances) < 0.005  # it does not flatter a model
    assert likelihoods.max() < 0.1
    assert np.average(probabilities, weights=chances) < 0.05


def test_the_oracle_is_a_distribution():
    _, plain = small_model(random.Random(0), FREE, TANGLE, {0.5: 0.5, 2.0: 0.5})
    assert sum(math.exp(oracle.infer(row, *plain)[0]) for row in every_row(FREE)) == pytest.approx(
        1
    )


def test_em_climbs_to_the_model_that_made_the_rows():
    true, plain = small_model(random.Random(1), FREE, CHAIN, {1.0: 1.0})
    rows = every_row(FREE)
    weights = [1e6 * math.exp(oracle.infer(row, *plain)[0]) for row in rows]
    fit = fit_on(replace(true, chances=np.full(10, 0.5), odds=np.full(4, 0.1)), rows, weights)
    for _ in range(1200):
        before, fit = fit.objective, fit_on(fit.m_step, rows, weights)
        assert fit.objective > before - 1
    assert fit.objective == pytest.approx(fit_on(true, rows, weights).objective, abs=30)
    # A pair has more numbers than its rows can tell apart, so look at the longer patterns.
    is_long = (true.patterns.lengths > 2)[true.owners]
    assert fit.model.chances[is_long] == pytest.approx(true.chances[is_long], abs=0.03)


@pytest.mark.parametrize("data", ["shop", "unions", "quest"])
def test_the_objective_never_falls(data):
    tx = {
        "shop": lambda: frayed.read(SHOP),
        "unions": lambda: frayed.synthetic.planted("hard", per_row=3, n_items=60, seed=3)[0],
        "quest": lambda: frayed.synthetic.quest(n_rows=3000, n_patterns=30, seed=3),
    }[data]()
    space = ItemSpace.of(np.ones(tx.n_items, bool), None)
    source = LocalRows(JOB, space, Distinct.of(tx.coded(), None, tx.n_items, 0))
    search = searched(JOB, source, 0)
    assert len(search.history) > 1
    assert np.all(np.diff(search.history) > 0)
    assert Fit(search.fit.model, source.sums).objective == search.history[-1]
