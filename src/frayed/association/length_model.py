"""The null model for pairs: all data with the same row lengths and item counts are equally likely.

Let each row draw its number of items, a set having a chance in proportion to the product of its
items' weights. Given the items' counts, that is the null model, whatever the weights. They are
fitted to the counts, so that a pair's test need condition only on its own two items.
"""

import math
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from frayed.association import length_kernels as kernels
from frayed.association.length_kernels import Strata
from frayed.core.arrays import Floats, Ints, Mask, pair_keys, split_keys, sums_by
from frayed.core.errors import InputError
from frayed.core.rows import offsets_of, starts_of_runs

_STRATUM_WIDTH = 0.15  # in the log odds of a row's share of the items
_MOST_STEPS = 1000
_TOLERANCE = 1e-5  # of a fitted count, in standard deviations


class LengthModel(NamedTuple):
    """Items of equal count form a group. Groups run from the commonest down."""

    group_counts: Ints
    means: Floats  # of a pair's count, by its two groups. There are fewer than twice the entries
    variances: Floats
    tiers: list[tuple[range, Strata]]

    @staticmethod
    def fit(item_counts: Ints, rows_by_length: Ints) -> LengthModel:
        """For items that occur. `rows_by_length[k]` rows hold k of them."""
        counts, n_items = (x[::-1].copy() for x in np.unique(item_counts, return_counts=True))
        # Where the margins leave no choice, the commoner item is in every row of the rarer.
        means = np.minimum.outer(counts, counts).astype(np.float64)
        variances, tiers, starts = np.zeros_like(means), [], offsets_of(n_items)
        for first, last in pairwise(_tier_bounds(counts, n_items, rows_by_length)):
            own, size = slice(first, last), starts[last] - starts[first]
            lengths = np.clip(np.arange(len(rows_by_length)) - starts[first], 0, size)
            n_rows = sums_by(lengths, rows_by_length, size + 1)
            if n_rows[1:size].any():
                strata = _fit_strata(counts[own], n_items[own], n_rows)
                moments = np.zeros((2, last - first, last - first))
                kernels.pair_moments(strata, _cells_for(strata), *moments)
                means[own, own], variances[own, own] = moments
                tiers.append((range(first, last), strata))
        return LengthModel(counts, means, variances, tiers)

    def groups_of(self, item_counts: Ints) -> Ints:
        return np.searchsorted(-self.group_counts, -item_counts)

    def may_reach(self, level: float, firsts: Ints, seconds: Ints, counts: Ints) -> Mask:
        """Whether a p-value could be as low as `level`. It is a quick screen for `p_values`."""
        # The shortest tail, a Poisson count's lower one, gets there at 0.7 of the normal distance.
        distance = -NormalDist().inv_cdf(level / 2) / 2
        excess = np.abs(counts - self.means[firsts, seconds]) - 0.5
        return (level == 1) | (excess > distance * np.sqrt(self.variances[firsts, seconds]))

    def p_values(self, firsts: Ints, seconds: Ints, counts: Ints) -> Floats:
        """Twice the smaller tail, for pairs given by their groups, the commoner first."""
        n_groups = len(self.group_counts)
        keys, places = np.unique(
            pair_keys(firsts * n_groups + seconds, counts), return_inverse=True
        )
        groups, counts = split_keys(keys)
        firsts, seconds = np.divmod(groups, n_groups)
        p_values = np.ones(len(keys))
        for tier, strata in self.tiers:
            own = np.flatnonzero((firsts >= tier.start) & (seconds < tier.stop))
            tails, a, b = np.empty(len(own)), firsts[own] - tier.start, seconds[own] - tier.start
            kernels.pair_tails(strata, a, b, counts[own], _cells_for(strata), tails)
            p_values[own] = 2 * tails
        return p_values[places]


def _cells_for(strata: Strata) -> Floats:
    return np.empty((len(strata.n_rows), 4))


def _tier_bounds(counts: Ints, n_items: Ints, rows_by_length: Ints) -> list[int]:
    """Cuts after the commonest items wherever they fill every row as far as they can.

    No finite weights fit across such a cut. An item that is in every row is the usual case.
    """
    room = offsets_of(np.cumsum(rows_by_length[::-1])[::-1][1:])
    most = room[np.minimum(offsets_of(n_items), len(room) - 1)]
    return np.flatnonzero(offsets_of(counts * n_items) == most).tolist()


def _fit_strata(counts: Ints, n_items: Ints, rows_by_length: Floats) -> Strata:
    size, n_full = len(rows_by_length) - 1, rows_by_length[-1]
    lengths = 1 + np.flatnonzero(rows_by_length[1:-1])
    n_rows = rows_by_length[lengths]
    strata = np.log(lengths / (size - lengths)) // _STRATUM_WIDTH
    starts = np.flatnonzero(starts_of_runs(strata.astype(np.int64)))
    stratum_rows = np.add.reduceat(n_rows, starts)

    def averaged(by_length: Floats) -> Floats:
        return np.add.reduceat(by_length * n_rows, starts, axis=1) / stratum_rows

    wanted = counts - n_full
    weights = wanted / (n_rows.sum() - wanted)
    for _ in range(_MOST_STEPS):
        chances = _inclusion_chances(weights, n_items, lengths)
        gaps = wanted - chances @ n_rows
        spreads = averaged(chances * np.maximum(1 - chances, 1e-16))  # a chance can round to 1
        if np.all(gaps**2 <= _TOLERANCE**2 * (spreads @ stratum_rows)):
            break
        weights = weights * np.exp(_newton_step(gaps, spreads, n_items, stratum_rows))
    else:
        raise InputError(
            "the row lengths and item counts leave too little to chance for a test; use `frequent`"
        )
    singles = averaged(chances)
    twins = _twins(weights, n_items, singles, averaged(chances * (lengths - 1)))
    # Full rows are a stratum too, in which every chance is 1.
    singles, twins = (np.column_stack([x, np.ones(len(x))]).copy("C") for x in (singles, twins))
    return Strata(np.append(stratum_rows, n_full), weights, singles, twins)


def _inclusion_chances(weights: Floats, n_items: Ints, lengths: Ints) -> Floats:
    # The recursion down starts from a guess, so far above the longest row that its error dies out.
    top = min(n_items.sum(), lengths[-1] + 10 * math.isqrt(lengths[-1]) + 40)
    ratios, work = np.zeros(top), np.empty(top + 1)
    chances = np.empty((len(weights), len(lengths)))
    kernels.symmetric_ratios(weights, n_items, ratios, work)
    kernels.inclusion_chances(weights, ratios, lengths, work, chances)
    return chances


def _newton_step(gaps: Floats, spreads: Floats, n_items: Ints, n_rows: Floats) -> Floats:
    """For the log weights, with Hajek's covariance: a diagonal, less one term for each stratum."""
    totals, variances = n_items @ spreads, spreads @ n_rows
    effects = spreads * n_rows / variances[:, None]
    shares = (spreads * n_items[:, None] / totals).T
    # Scaling all the weights alike changes nothing, so without the ridge the system is singular.
    coupling = (1 + 1e-9) * np.eye(len(n_rows)) - shares @ effects
    step = gaps / variances + effects @ np.linalg.solve(coupling, shares @ (gaps / variances))
    step -= step.mean()
    # That covariance is too small, by up to a half, where few items compete for a row's places.
    step *= 1 - np.max((effects * spreads / totals).sum(axis=1))
    return step * np.log1p(np.ptp(step)) / max(np.ptp(step), 1e-300)


def _twins(weights: Floats, n_items: Ints, singles: Floats, partners: Floats) -> Floats:
    """An item's expected partners in its own group are those that other groups do not supply."""
    differences = np.subtract.outer(weights, weights)
    np.fill_diagonal(differences, np.inf)
    scaled = n_items / differences
    others = weights[:, None] * (scaled @ singles) - singles * (scaled @ weights)[:, None]
    return (partners - others) / np.maximum(n_items - 1, 1)[:, None]
