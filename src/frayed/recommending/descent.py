"""Stochastic gradient descent on the item model's loss, by AdaGrad (Duchi et al., 2011).

Each item of a row is hidden in turn. Hiding one moves only its own neighbours, so all of a row's
turns together cost a few visits to each of its items' weights.
"""

import math
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats, Ints
from frayed.core.compiler import inlined, kernel, signed, unsigned
from frayed.core.rows import Rows
from frayed.recommending.item_model import DAMPING, strength

ROW_DAMPING = 0.4  # each turn of a row counts `(length / 2) ** -ROW_DAMPING`
# Steps grow with a weight, so that a few true companions stand out from many chance ones.
_BOOST = 3.0


class Parameters(NamedTuple):
    neighbours: Rows
    weights: Floats
    squares: Floats  # per weight, the sum of its squared gradients
    penalties: Floats  # per item, the share of the ridge penalty that each of its rows bears
    biases: Floats


class Work(NamedTuple):
    """Per item, but for the last."""

    resting: Floats  # its strength and slope at its bias alone
    state: Floats  # the columns below, under the whole row
    met_in: Ints  # the last visit that touched it
    touched: Codes
    turn_shares: Floats  # the weight of its turn over that turn's total strength
    slopes: Floats  # per weight of the row: its target's slope once its source is hidden

    @staticmethod
    def of(n_items: int, most_weights: int) -> Work:
        return Work(
            np.zeros((n_items, 2)),
            np.zeros((n_items, 5)),
            np.zeros(n_items, np.int64),
            np.zeros(n_items + 1, np.uint32),
            np.zeros(n_items),
            np.zeros(most_weights),
        )


_ACTIVATION, _STRENGTH, _SLOPE, _GRADIENT, _LACKED = range(5)


@inlined
def _strength_and_slope(activation: float) -> tuple[float, float]:
    value = strength(activation)
    # This equals 2 * value / sqrt(activation ** 2 + 1), and shares that root.
    return value, 2 * value / math.sqrt(activation * activation + 1)


@inlined
def _span(neighbours: Rows, item: int) -> tuple[int, int]:
    return unsigned(neighbours.offsets[item]), unsigned(neighbours.offsets[item + 1])


@inlined
def _add_weights(model: Parameters, row: Codes, visit: int, work: Work) -> int:
    """Sums the row's weights. Lists and counts its own items, then those that they reach."""
    n_touched = unsigned(0)
    for item in row:
        work.met_in[item], work.touched[n_touched] = visit, item
        n_touched += unsigned(1)
    for item in row:
        start, end = _span(model.neighbours, item)
        for entry in range(start, end):
            other = work.touched[n_touched] = model.neighbours.items[entry]
            n_touched += unsigned(work.met_in[other] != visit)
            work.met_in[other] = visit
            work.state[other, _ACTIVATION] += model.weights[entry]
    return signed(n_touched)


@inlined
def _activate(model: Parameters, touched: Codes, length: int, share: float, work: Work) -> float:
    """Gives the change in the total strength of the items that the row lacks."""
    change, state = 0.0, work.state
    for place in range(len(touched)):
        item, is_lacked = touched[place], place >= length
        activation = model.biases[item] + share * state[item, _ACTIVATION]
        value, slope = _strength_and_slope(activation)
        state[item, _ACTIVATION], state[item, _LACKED] = activation, is_lacked
        state[item, _STRENGTH], state[item, _SLOPE] = value, slope
        change += value * is_lacked - work.resting[item, 0]
    return change


@inlined
def _hide_each(
    model: Parameters, row: Codes, share: float, weight: float, total: float, work: Work
) -> float:
    """Notes how each turn moves the hidden item's neighbours. Gives the sum of `turn_shares`."""
    all_shares, state, first = 0.0, work.state, unsigned(0)
    for item in row:
        start, end = _span(model.neighbours, item)
        own_total = total + state[item, _STRENGTH]
        for entry in range(start, end):
            other = model.neighbours.items[entry]
            activation = state[other, _ACTIVATION] - share * model.weights[entry]
            value, slope = _strength_and_slope(activation)
            work.slopes[first + entry - start] = slope * state[other, _LACKED]
            own_total += (value - state[other, _STRENGTH]) * state[other, _LACKED]
        turn_share = work.turn_shares[item] = weight / own_total
        all_shares += turn_share
        for entry in range(start, end):
            other = model.neighbours.items[entry]
            change = work.slopes[first + entry - start] - state[other, _SLOPE]
            state[other, _GRADIENT] += change * turn_share
        first += end - start
    return all_shares


@inlined
def _step(model: Parameters, row: Codes, share: float, rate: float, work: Work) -> None:
    at = unsigned(0)
    for item in row:
        start, end = _span(model.neighbours, item)
        turn_share, penalty = work.turn_shares[item], model.penalties[item]
        for entry in range(start, end):
            # A weight plays no part in the turn that hides its source.
            whole = work.state[model.neighbours.items[entry], _GRADIENT]
            gradient = share * (whole - work.slopes[at] * turn_share)
            model.squares[entry] += gradient * gradient
            root, old = math.sqrt(model.squares[entry]), model.weights[entry]
            step = rate * (1 + _BOOST * max(old, 0.0))
            model.weights[entry] = (old * root - step * gradient) / (root + step * penalty)
            at += unsigned(1)


@kernel
def descend(model: Parameters, rows: Rows, rate: float, work: Work, bias_gradients: Floats) -> None:
    """Steps the weights after each row, which has two items or more. The biases stand still."""
    resting_total, resting_shares, state = 0.0, 0.0, work.state
    for item in range(len(model.biases)):
        work.resting[item, 0], work.resting[item, 1] = _strength_and_slope(model.biases[item])
        resting_total += work.resting[item, 0]
        work.met_in[item], bias_gradients[item] = -1, 0.0
    for visit in range(len(rows.offsets) - 1):
        row = rows.items[rows.offsets[visit] : rows.offsets[visit + 1]]
        share, weight = (len(row) - 1.0) ** -DAMPING, (len(row) / 2) ** -ROW_DAMPING
        touched = work.touched[: _add_weights(model, row, visit, work)]
        total = max(0.0, resting_total + _activate(model, touched, len(row), share, work))
        all_shares = _hide_each(model, row, share, weight, total, work)
        for other in touched[len(row) :]:
            state[other, _GRADIENT] += all_shares * state[other, _SLOPE]
        for own in row:
            error = work.turn_shares[own] - weight / state[own, _STRENGTH]
            state[own, _GRADIENT] = state[own, _SLOPE] * error
        _step(model, row, share, rate, work)
        resting_shares += all_shares
        for other in touched:
            bias_gradients[other] += state[other, _GRADIENT] - all_shares * work.resting[other, 1]
            state[other, _ACTIVATION], state[other, _GRADIENT] = 0.0, 0.0
    for item in range(len(model.biases)):
        bias_gradients[item] += resting_shares * work.resting[item, 1]
