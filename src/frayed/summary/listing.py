"""Turns a model's patterns into those that a reader gets: distinct, and named by some items."""

from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints, Mask, pair_keys, sums_by
from frayed.core.rows import Rows
from frayed.summary.constants import DEFINING_SHARE, NEARLY_ALL, VARIANTS
from frayed.summary.em import Fit
from frayed.summary.model import ranks_within
from frayed.summary.neighbours import nearest_rows, roots_of
from frayed.summary.source import row_draws

UNLISTED = -1


class Listing(NamedTuple):
    groups: Ints  # for each of the model's patterns, the listed one that it belongs to
    itemsets: Rows  # the defining items of each listed one

    def keep(self, entries: Mask) -> Listing:
        """With only some items. A pattern left with under two goes, and equal ones become one."""
        itemsets = self.itemsets.keep(entries)
        kept = np.flatnonzero(itemsets.lengths >= 2)
        draws = row_draws(itemsets.take(kept), int(itemsets.items.max(initial=0)) + 1, 0)
        _, firsts, places = np.unique(draws, return_index=True, return_inverse=True)
        renumbered = np.full(itemsets.n_rows + 1, UNLISTED)
        renumbered[kept] = places
        return Listing(renumbered[self.groups], itemsets.take(kept[firsts]))

    def sums(self, values: Floats) -> Floats:
        """For each listed pattern, from a value for each of the model's."""
        return sums_by(self.groups + 1, values, self.itemsets.n_rows + 1)[1:]


def pooled(
    patterns: Rows, groups: Ints, n_groups: int, *values: Floats
) -> tuple[Rows, list[Floats]]:
    """The entries of each group of patterns, with the sums of some values per entry."""
    owners = groups[patterns.row_of_entry]
    is_listed = owners != UNLISTED
    keys, places = np.unique(pair_keys(owners, patterns.items)[is_listed], return_inverse=True)
    return Rows.from_keys(keys, n_groups), [sums_by(places, own[is_listed]) for own in values]


def _leaders(fit: Fit) -> Ints:
    """For each pattern, the commonest of those that it is a near copy of, or else itself."""
    model, units = fit.model, fit.model.unit_chances
    nearest, similarity = nearest_rows(
        model.patterns, units, units, model.domain.n_items, fit.active
    )
    return roots_of(nearest, similarity > VARIANTS)


def listing_of(fit: Fit, n_labelled: int, max_length: int) -> Listing:
    model, domain = fit.model, fit.model.domain
    if model.n_patterns == 0:
        return Listing(np.zeros(0, np.int64), model.patterns)
    leaders, groups = np.unique(_leaders(fit), return_inverse=True)
    supplied = fit.active[model.owners] * model.chances
    patterns, (supplied, present) = pooled(
        model.patterns, groups, len(leaders), supplied, fit.sums.present
    )
    items, owners = patterns.items, patterns.row_of_entry
    active = sums_by(groups, fit.active)[owners]
    chances = supplied / active
    elsewhere = (domain.counts[items] - present) / np.maximum(domain.n_rows - active, 1)
    prominence = chances * (elsewhere < NEARLY_ALL)
    # In a table an item says "this value, and not another", which must be true of most rows.
    prominence *= (items < n_labelled) & (domain.is_free[items] | (present > active / 2))
    ranks = ranks_within(patterns, prominence)
    top = sums_by(owners, prominence * (ranks < 2) / 2)[owners]
    is_defining = prominence > DEFINING_SHARE * top
    # Rows that are merely longer than most make a pattern that is spread like the background.
    shares, background = (
        chances / sums_by(owners, chances)[owners],
        fit.sums.background * domain.is_free,
    )
    likeness = sums_by(owners, np.sqrt(shares * (background / (background.sum() + 1))[items]))
    is_defining &= ((likeness < VARIANTS) | (sums_by(owners, shares * is_defining) > 0.5))[owners]
    return Listing(groups, patterns).keep(is_defining & (ranks < max_length))
