"""Fits the item model to rows.

The loss is the negative log probability of each item of each row, given the rest of that row,
plus a ridge penalty on the weights. Long rows count for less per item.
"""

import numpy as np

from frayed.core.arrays import Floats, sums_by
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.recommending.descent import ROW_DAMPING, Parameters, Work, descend
from frayed.recommending.item_model import ItemModel
from frayed.recommending.neighbours import find_neighbours

PENALTY = 0.05
RATE, BIAS_RATE = 0.25, 0.1  # the weights' rate falls to zero by the end
FIRST_SQUARE = 0.1  # keeps a weight's first steps in proportion to their gradients
PRIOR_COUNT, START = 2.0, 0.3  # the smoothing of a pair's lift, and its log's share in the weight
SHIFT = 0.25
_TURNS, _LEAST_PASSES, _MOST_PASSES = 1_200_000, 2, 4  # large data need fewer passes
_LEAST_BATCH = 64


def fit_item_model(job: Job, rows: Rows, n_items: int) -> ItemModel:
    """The rows are visited in a fixed random order on one thread, so every run gives one model."""
    rows = rows.take(np.flatnonzero(rows.lengths > 1))
    job.stage = "counting pairs"
    model = _first_guess(job, rows, n_items)
    most_weights = int(rows.sums(model.neighbours.lengths[rows.items]).max(initial=0))
    work, rng = Work.of(n_items, most_weights), np.random.default_rng(0)
    gradients, squares = np.zeros(n_items), np.ones(n_items)
    # The biases step once a batch, at a cost for each item, so many items want long batches.
    size = max(_LEAST_BATCH, n_items // _LEAST_BATCH)
    n_passes = min(max(_LEAST_PASSES, _TURNS // (1 + len(rows.items)) + 1), _MOST_PASSES)
    job.stage = "learning"

    def run_pass(number: int) -> None:
        order = rng.permutation(rows.n_rows)
        for start in range(0, rows.n_rows, size):
            if job.stop[0]:
                return
            job.done = (number + start / rows.n_rows) / n_passes
            batch = rows.take(order[start : start + size])
            descend(model, batch, RATE * (1 - job.done), work, gradients)
            squares[:] += gradients**2
            model.biases[:] -= BIAS_RATE * gradients / np.sqrt(squares)

    for number in range(n_passes):
        job.map(run_pass, [number])
    job.done, job.stage = None, ""
    return ItemModel(model.neighbours, model.weights, model.biases)


def _first_guess(job: Job, rows: Rows, n_items: int) -> Parameters:
    """Weights from each pair's smoothed lift, and biases that give each item its share."""
    neighbours, observed, expected = find_neighbours(job, rows, n_items)
    weights = START * np.log((observed + PRIOR_COUNT) / (expected + PRIOR_COUNT))
    turns = np.repeat((rows.lengths / 2) ** -ROW_DAMPING, rows.lengths)
    biases = _activations(sums_by(rows.items, turns, n_items) + 0.5)
    penalties = PENALTY / np.maximum(1, np.bincount(rows.items, minlength=n_items))
    return Parameters(neighbours, weights, np.full(len(weights), FIRST_SQUARE), penalties, biases)


def _activations(counts: Floats) -> Floats:
    """Those whose strengths are in proportion to the counts, with a typical item's near zero."""
    logs = np.log(counts)
    return np.sinh((logs - np.average(logs, weights=counts)) / 2 + SHIFT)
