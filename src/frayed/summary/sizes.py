"""The factor for the size of a row, so that long rows make no pattern by their length alone.

A row's events are its items from the background, and `elasticity` for each active pattern. Once
the size is summed out, a row with `n` events has the weight `g(n)`. As `log g` is convex, each of
its tangents gives a lower bound in which the row has one fixed size. Inference takes the tangent at
the expected `n`.
"""

import math
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats
from frayed.core.compiler import inlined, kernel, signed
from frayed.summary.constants import SMOOTHING
from frayed.summary.model import Model

_TANGENTS_PER_ROOT = 6  # tangents lie at even steps of the root of `n`, as its spread does
_SHARE_STEPS = 8


class Tangents(NamedTuple):
    events: Floats
    sizes: Floats
    boosts: Floats  # the factor of each size on the patterns' odds
    log_sizes: Floats  # the slopes
    heights: Floats  # log g
    curvatures: Floats
    silent_logs: Floats  # the log weight of all patterns, where none shares an item with the row
    silent_active: Floats
    elasticity: float


@inlined
def tangent_at(tangents: Tangents, events: float) -> int:
    nearest = signed(math.sqrt(max(events, 0.0)) * _TANGENTS_PER_ROOT + 0.5)
    return min(nearest, len(tangents.events) - 1)


@inlined
def log_weight_at(tangents: Tangents, events: float) -> float:
    at = tangent_at(tangents, events)
    step = events - tangents.events[at]
    return tangents.heights[at] + step * (
        tangents.log_sizes[at] + step * tangents.curvatures[at] / 2
    )


@kernel
def _sum_logs(sizes: Floats, odds: Floats, logs: Floats, expected: Floats) -> None:
    """For each size, the sums of `log(1 + size * odds)` and of the matching probabilities."""
    for at in range(len(sizes)):
        product, total, events = 1.0, 0.0, 0.0
        for own in odds:
            product *= 1 + sizes[at] * own
            events += sizes[at] * own / (1 + sizes[at] * own)
            if product > 1e200:
                product, total = 1.0, total + math.log(product)
        logs[at], expected[at] = total + math.log(product), events


@kernel
def solve_odds(sizes: Floats, n_rows: Floats, counts: Floats, odds: Floats) -> None:
    """Moves `odds` to where rows of these sizes would have each event `counts` times."""
    total = 0.0
    for rows in n_rows:
        total += rows
    for at in range(len(odds)):
        wanted = min(counts[at] + SMOOTHING, total - min(SMOOTHING, total / 2))
        for _ in range(30):
            seen = unseen = 0.0
            for group in range(len(sizes)):
                absent = n_rows[group] / (1 + sizes[group] * odds[at])
                seen, unseen = seen + absent * sizes[group] * odds[at], unseen + absent
            step = wanted * unseen / (seen * (total - wanted))
            odds[at] *= step
            if abs(step - 1) < 0.01:
                break


def sum_logs(sizes: Floats, odds: Floats) -> tuple[Floats, Floats]:
    logs, expected = np.empty((2, len(sizes)))
    _sum_logs(sizes, odds, logs, expected)
    return logs, expected


def size_grid(free_odds: Floats, longest: int) -> Floats:
    """Sizes whose rows differ in length by about one standard deviation."""
    if longest == 0:
        return np.ones(1)
    lengths = np.append([0.03, 0.1], (np.arange(1, 2 * math.sqrt(longest) + 3) / 2) ** 2)
    trials = np.geomspace(0.01 / free_odds.sum(), 100 / free_odds.min(), 100)
    expected = sum_logs(trials, free_odds)[1]
    return np.unique(np.exp(np.interp(np.log(lengths), np.log(expected), np.log(trials))))


class SizeFactor:
    """Rows with no item are left out of the data, and so out of the model too."""

    def __init__(self, model: Model) -> None:
        self.model, domain = model, model.domain
        self.silent_odds = np.exp(model.log_silent_odds)
        self.boosts = model.sizes**model.elasticity
        log_totals = sum_logs(model.sizes, model.background[domain.is_free])[0]
        log_totals += sum_logs(self.boosts, model.odds)[0]
        self.filled = np.ones(len(model.sizes))  # the chance of at least one item
        if domain.is_free.all():
            self.filled = -np.expm1(sum_logs(self.boosts, self.silent_odds)[0] - log_totals)
        self._log_scales = -log_totals - np.log(self.filled)

    def _likelihoods(self, events: Floats) -> tuple[Floats, Floats]:
        """Of each size for each number of events, and the log of the factor taken out of them."""
        logs = np.multiply.outer(events, np.log(self.model.sizes)) + self._log_scales
        peaks = logs.max(axis=1)
        return np.exp(np.maximum(logs - peaks[:, None], -100)), peaks

    def tangents(self) -> Tangents:
        most = self.model.domain.longest + self.model.n_patterns
        n_tangents = 2 + int(_TANGENTS_PER_ROOT * math.sqrt(most))
        events, logs = (np.arange(n_tangents) / _TANGENTS_PER_ROOT) ** 2, np.log(self.model.sizes)
        likelihoods, peaks = self._likelihoods(events)
        moments = self.model.size_shares * logs ** np.arange(3)[:, None]
        totals, means, squares = np.einsum("ns,ms->mn", likelihoods, moments)
        means, sizes = means / totals, np.exp(means / totals)
        boosts = sizes**self.model.elasticity
        return Tangents(
            events,
            sizes,
            boosts,
            means,
            peaks + np.log(totals),
            squares / totals - means**2,
            *sum_logs(boosts, self.silent_odds),
            self.model.elasticity,
        )

    def fit_shares(self, events: Floats, n_rows: Floats) -> Floats:
        """The rows of each size, where `n_rows` have each number of events."""
        likelihoods, rows = self._likelihoods(events)[0], self.model.size_shares
        for _ in range(_SHARE_STEPS):
            shares = rows + SMOOTHING * rows.sum() / (n_rows.sum() * len(rows))
            totals = np.einsum("ns,s->n", likelihoods, shares)
            rows = shares * np.einsum("n,ns->s", n_rows / totals, likelihoods)
        return rows
