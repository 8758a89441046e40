"""Moves that no pair of items and no trial of two patterns would suggest. Each is tried once."""

from dataclasses import replace

import numpy as np

from frayed.core.arrays import Ints, sums_by
from frayed.core.rows import Rows
from frayed.summary.constants import NEAR_COPY, NEARLY_ALL, PROPOSAL_WORK
from frayed.summary.em import Fit
from frayed.summary.growth import Entries
from frayed.summary.listing import pooled
from frayed.summary.model import Model
from frayed.summary.neighbours import nearest_rows, roots_of


def with_majority(fit: Fit) -> Model | None:
    """Adds a pattern of the items that the background supplies to most rows, if there are some.

    No pair of them is surprising, because the few rows without them pass for small ones.
    """
    model, shares = fit.model, fit.sums.background / fit.model.domain.n_rows
    items = np.flatnonzero(model.domain.is_free & (shares > 0.5))
    if len(items) < 2:
        return None
    active = (1 + np.median(shares[items])) / 2
    chances = np.minimum(shares[items] / active, NEARLY_ALL)
    new = Entries(np.full(len(items), model.n_patterns), items, chances)
    odds = np.append(model.odds, fit.odds_of(np.array([active * model.domain.n_rows])))
    background = model.background.copy()
    background[items] = 1 - chances
    # The sizes were fitted to stand in for the pattern, so they start afresh.
    sizes = np.full(len(model.sizes), 1 / len(model.sizes))
    model = replace(model, background=background, size_shares=sizes, elasticity=0.0)
    return model.with_entries(*Entries.stack([Entries.of(model), new]), odds)


def with_parts_apart(fit: Fit) -> Model | None:
    """Where the model has A and "A with B", and also B or "C with B", it gets A, B and C alone.

    No single one of these changes gains, as B is then still spread over several patterns.
    """
    model, n_items = fit.model, fit.model.domain.n_items
    cores = model.patterns.keep(model.chances > 0.5)
    wholes, parts = _unions(cores, n_items)
    rests = cores.take(wholes)
    rests = rests.keep(~cores.take(parts).holds(rests))
    # Each rest goes to the pattern, or else the earlier rest, that is much like it.
    both = Rows.stack([cores.keep(~np.isin(cores.row_of_entry, wholes)), rests])
    units, places = 1 / np.sqrt(both.lengths[both.row_of_entry]), np.arange(both.n_rows)
    nearest, cosines = nearest_rows(both, units, units, n_items, -places.astype(float))
    homes = roots_of(nearest, (cosines > 2 / 3) & (places >= model.n_patterns))
    is_undone = np.bincount(homes)[homes[model.n_patterns :]] >= 2
    if not is_undone.any():
        return None
    wholes, parts, homes = wholes[is_undone], parts[is_undone], homes[model.n_patterns :][is_undone]
    active = np.append(fit.active, np.zeros(rests.n_rows))
    active += sums_by(np.append(parts, homes), np.tile(fit.active[wholes], 2), len(active))
    owners = model.n_patterns + rests.row_of_entry
    new = Entries(owners, rests.items.astype(np.int64), np.full(len(owners), NEARLY_ALL))
    kept = Entries.of(model).take(~np.isin(model.owners, wholes))
    odds = fit.odds_of(np.minimum(active, 0.9 * model.domain.n_rows))
    return model.with_entries(*Entries.stack([kept, new.take(np.isin(owners, homes))]), odds)


def with_copies_joined(fit: Fit) -> Model | None:
    """Joins each near copy of a very common pattern to it, with their mean chances.

    A trial sees too few of such a pattern's rows to tell that one would do for both.
    """
    model, units = fit.model, fit.model.unit_chances
    nearest, cosines = nearest_rows(model.patterns, units, units, model.domain.n_items, fit.active)
    is_copy = (cosines > NEAR_COPY) & (fit.active[nearest] > PROPOSAL_WORK)
    if not is_copy.any():
        return None
    homes, supplied = roots_of(nearest, is_copy), fit.active[model.owners] * model.chances
    patterns, (supplied,) = pooled(model.patterns, homes, model.n_patterns, supplied)
    owners, active = patterns.row_of_entry, sums_by(homes, fit.active, model.n_patterns)
    odds = sums_by(homes, model.odds, model.n_patterns)
    chances = supplied / active[owners]
    return model.with_entries(owners, patterns.items.astype(np.int64), chances, odds)


def _unions(cores: Rows, n_items: int) -> tuple[Ints, Ints]:
    """The itemsets that hold another one and at least two more items, and those others."""
    ones, sizes = np.ones(len(cores.items)), cores.lengths
    shares = ones / sizes[cores.row_of_entry]
    parts, held = nearest_rows(cores, ones, shares, n_items, -sizes.astype(float))
    wholes = np.flatnonzero((held > NEARLY_ALL) & (sizes[parts] >= 2) & (sizes >= sizes[parts] + 2))
    return wholes, parts[wholes]
