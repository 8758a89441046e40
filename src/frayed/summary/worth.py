"""What each pattern and each entry adds to the objective.

Each is set against a model in which the background supplies its items instead, just as often but
independently; an entry also against one in which nothing does. There may be better ways to do
without it, so these values err on the high side.
"""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Mask, sums_by
from frayed.summary.constants import DEFINING_SHARE, NEARLY_ALL, TELLING
from frayed.summary.em import Fit
from frayed.summary.model import Model

_SIZE_GROUPS = 24


class Worth(NamedTuple):
    """Log likelihood ratios, before costs."""

    patterns: Floats
    entries: Floats


def grouped_sizes(fit: Fit) -> tuple[Floats, Floats]:
    """As `Fit.row_boosts`, in a few groups."""
    sizes, n_rows = fit.row_boosts
    logs = np.log(sizes / sizes.min())
    groups = (logs * _SIZE_GROUPS / (logs.max() + 1)).astype(np.int64)
    totals = sums_by(groups, n_rows)
    return sums_by(groups, n_rows * sizes)[totals > 0] / totals[totals > 0], totals[totals > 0]


def worth_of(fit: Fit) -> Worth:
    model, sums = fit.model, fit.sums
    patterns, entries = sums.pattern_gains.copy(), sums.entry_gains.copy()
    column_shares, stand_ins = model.chances / model.column_chances, sums.stand_ins.copy()
    for size, n_rows in zip(*grouped_sizes(fit), strict=True):
        odds = size * model.odds
        priors = (odds / (1 + odds))[model.owners]
        apart = model.by_pattern(column_shares * np.log1p(-priors * model.column_chances))
        patterns += n_rows * (np.log1p(size * fit.sizes.silent_odds) - np.log1p(odds) - apart)
        stand_ins += n_rows * np.log1p(-priors * model.chances)
    # The rows that lack an item are taken to be equally probable, with the right two moments.
    squares = sums.squares + fit.silent_counts(*fit.row_boosts, power=2)
    absent = np.maximum(fit.active[model.owners] - sums.present, 1e-9)
    typical = np.clip((squares[model.owners] - sums.present_squares) / absent, 1e-9, 1)
    entries -= absent / typical * np.log1p(typical * model.chances / (1 - model.chances))
    return Worth(patterns, entries - np.maximum(stand_ins, 0))


def pruned(fit: Fit) -> Model:
    """The next step's model, without the entries and the patterns that do not pay their cost."""
    model, worth = fit.model, worth_of(fit)
    sizes = model.patterns.lengths
    margins = worth.entries - model.domain.entry_costs(sizes - 1)[model.owners]
    net = worth.patterns - model.domain.costs[sizes] - model.by_pattern(np.minimum(margins, 0))
    return without(fit, (margins <= 0) | (net <= 0)[model.owners])


def redundant(fit: Fit) -> Mask:
    """For each item, the entry that tells least, if it is large and tells next to nothing.

    Where patterns that share an item come together, EM takes very long to find which supply it.
    """
    model = fit.model
    telling, least = (
        worth_of(fit).entries / fit.sums.supplied,
        np.full(model.domain.n_items, TELLING),
    )
    is_sure = fit.sums.present > NEARLY_ALL * fit.active[model.owners]
    telling[~is_sure | (model.chances < DEFINING_SHARE)] = np.inf
    np.minimum.at(least, model.patterns.items, telling)
    return telling == least[model.patterns.items]


def without(fit: Fit, entries: Mask) -> Model:
    """The next step's model without some entries, whose items go back to the background."""
    model = fit.m_step
    entries = entries | (model.patterns.sums(~entries) < 2)[model.owners]
    freed = sums_by(model.patterns.items, fit.sums.supplied * entries, model.domain.n_items)
    return fit.with_background(model, freed).keep(~entries)
