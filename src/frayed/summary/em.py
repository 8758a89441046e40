"""Fits the numbers of a model whose entries are given, by expectation maximisation."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from frayed.core.arrays import Floats, sums_by
from frayed.core.rows import NO_ROWS
from frayed.summary.constants import PULL, SMOOTHING
from frayed.summary.inference import Network
from frayed.summary.model import Domain, Model
from frayed.summary.passes import Scoring, Sums
from frayed.summary.sizes import SizeFactor, size_grid, solve_odds, sum_logs

Pass = Callable[[Network, Scoring], Sums]


class Fit:
    """A model with its E-step: the sums of one pass over all rows."""

    def __init__(self, model: Model, run: Pass, *, scored: bool = False) -> None:
        self.model, self.sizes, self.is_scored = model, SizeFactor(model), scored
        self.network = Network.of(model, self.sizes)
        self.sums = run(self.network, Scoring.of(model, self.network, scored))
        self.objective = float(self.sums.log_likelihood[0]) - model.cost

    @cached_property
    def row_boosts(self) -> tuple[Floats, Floats]:
        """The boosts at which rows were inferred, and how many rows have each."""
        is_used = self.sums.tangent_rows > 0
        return self.network.tangents.boosts[is_used], self.sums.tangent_rows[is_used]

    def silent_counts(self, boosts: Floats, n_rows: Floats, power: int = 1) -> Floats:
        """Per pattern, its summed probability in such rows, were they to share no item with it."""
        odds = np.multiply.outer(self.sizes.silent_odds, boosts)
        return np.einsum("ks,s->k", (odds / (1 + odds)) ** power, n_rows)

    @cached_property
    def active(self) -> Floats:
        """The expected number of rows in which each pattern is active."""
        return self.sums.active + self.silent_counts(*self.row_boosts)

    def odds_of(self, active: Floats) -> Floats:
        """The odds at which new patterns would be active in so many rows."""
        odds = np.full(len(active), 1 / self.model.domain.n_rows)
        solve_odds(*self.row_boosts, active, odds)
        return odds

    def with_background(self, model: Model, more: Floats) -> Model:
        """The model with a background that supplies each item in so many more rows, or fewer."""
        domain, counts = model.domain, self.sums.background + SMOOTHING
        scales = np.where(domain.is_free, np.maximum(1 + more / counts, 0.2), 1)
        return replace(model, background=model.background * scales)

    @cached_property
    def m_step(self) -> Model:
        model, sums, domain = self.model, self.sums, self.model.domain
        is_used = sums.event_rows > 0
        n_rows = sums.event_rows[is_used]
        filled = self.sizes.fit_shares(sums.events[is_used] / n_rows, n_rows)
        with_empty = filled / self.sizes.filled
        active = self.active + self.silent_counts(self.sizes.boosts, with_empty - filled)
        odds, free = model.odds.copy(), model.background[domain.is_free]
        solve_odds(self.sizes.boosts, with_empty, active, odds)
        elasticity = self._elasticity(odds, with_empty, with_empty - filled)
        solve_odds(model.sizes**elasticity, with_empty, active, odds)
        solve_odds(model.sizes, with_empty, sums.background[domain.is_free], free)
        background = model.background.copy()
        background[domain.is_free] = free
        return replace(
            model,
            chances=np.maximum(sums.supplied, 1e-9) / (active + SMOOTHING)[model.owners],
            odds=odds,
            background=background,
            size_shares=filled / filled.sum(),
            elasticity=elasticity,
        )

    def _elasticity(self, odds: Floats, n_rows: Floats, n_empty: Floats) -> float:
        """One step of Newton's method, for rows of each size."""
        model, boosts, logs = self.model, self.sizes.boosts, np.log(self.model.sizes)
        seen = self.sums.active_sizes[0] + np.sum(
            n_empty * logs * sum_logs(boosts, self.sizes.silent_odds)[1]
        )
        expected = n_rows * sum_logs(boosts, odds)[1] + 1e-9
        spread = np.sum(expected * (logs - np.average(logs, weights=expected)) ** 2)
        return float(
            np.clip(model.elasticity + (seen - np.sum(expected * logs)) / (spread + 1), 0, 1)
        )


def background_model(domain: Domain) -> Model:
    """No patterns, and a first guess at the rest."""
    counts = domain.counts + SMOOTHING
    background = counts / sums_by(domain.columns, counts)[domain.columns]
    background[domain.is_free] = (counts / (domain.n_rows + 2 * SMOOTHING - counts))[domain.is_free]
    sizes = size_grid(background[domain.is_free], domain.longest)
    shares = np.full(len(sizes), 1 / len(sizes))
    return Model(domain, NO_ROWS, np.zeros(0), np.zeros(0), background, sizes, shares, 1.0)


def _further(fit: Fit) -> Model:
    """EM's step taken twice over, on the log scale. Its own steps are very short."""

    def beyond(before: Floats, after: Floats) -> Floats:
        return after * np.clip(after / before, 0.5, 2)

    old, new, present = fit.model, fit.m_step, fit.sums.present
    # Where several patterns supply an item, EM all but stands still. The ratio of the slope's
    # two parts, from the rows with the item and those without, does not.
    absent = fit.active[old.owners] - present
    pull = (np.maximum(fit.sums.supplied / old.chances - present, 0) + SMOOTHING) / (
        np.maximum(absent, 0) + SMOOTHING
    )
    pull = np.clip(pull * old.entry_odds / new.entry_odds, 0.2, 5) ** PULL
    entry_odds = np.minimum(beyond(old.entry_odds, new.entry_odds) * pull, 10 * old.domain.n_rows)

    return replace(
        new,
        chances=entry_odds / (1 + new.column_sums(entry_odds)),
        odds=beyond(old.odds, new.odds),
        background=beyond(old.background, new.background),
    )


def improved(fit: Fit, run: Pass, steps: int, *, scored: bool = False) -> Fit:
    """The fit after some steps. Every second one is long; two long ones in a row overshoot."""
    for step in range(steps):
        model = _further(fit) if step % 2 else fit.m_step
        fit = Fit(model, run, scored=scored and step == steps - 1)
    return fit
