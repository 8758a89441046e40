"""Puts one move together from what a sample of the rows suggests."""

from enum import IntEnum

import numpy as np

from frayed.core.arrays import Floats, Mask, pair_keys, sums_by
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.constants import MEMBER_PROBABILITY
from frayed.summary.em import Fit
from frayed.summary.explanation import Wanted, explain
from frayed.summary.growth import Entries, Groups, Residual, more_entries, new_patterns
from frayed.summary.model import Model
from frayed.summary.passes import Observed
from frayed.summary.trial_kernels import UNCHANGED, Context
from frayed.summary.trials import outcome, tried, winners
from frayed.summary.worth import grouped_sizes


class Reach(IntEnum):
    """What a move may do. Each includes those before it, and every move drops what does not pay."""

    MERGES = 0
    NEW_ENTRIES = 1
    NEW_PATTERNS = 2


class Proposer:
    def __init__(self, job: Job, seed: int) -> None:
        self.job, self._salt = job, seed
        self._seeded = np.zeros(0, np.int64)  # pairs of items, each of which gets one chance
        self._failed = np.zeros(0, np.int64)  # trials, which wait until their patterns change

    def propose(self, fit: Fit, data: Observed, reach: Reach) -> Model:
        model, n_items = fit.model, fit.model.domain.n_items
        seen = explain(self.job, fit.network, Wanted(MEMBER_PROBABILITY, reliefs=True), data)
        listed, (sizes, n_rows) = seen.members, grouped_sizes(fit)
        members = Rows.from_pairs(listed.patterns, np.arange(len(listed.rows)), model.n_patterns)
        share = data.weights.sum() / n_rows.sum()
        context = Context(
            data,
            seen._replace(sizes=seen.sizes**model.elasticity),
            members,
            model.domain.columns,
            model.domain.costs,
            sizes,
            n_rows * share,
        )
        is_kept, changed, changed_odds = self._restructured(model, context, reach)
        old = Entries.of(model)
        parts, odds = [old.take(is_kept[old.owners]), changed], np.append(model.odds, changed_odds)
        if reach == Reach.MERGES:
            return model.with_entries(*Entries.stack(parts), odds)
        residual = Residual.of(data, seen, model)
        more = more_entries(
            self.job, residual, Groups(members, listed.rows, listed.probabilities), model
        )
        parts.append(more := more.take(is_kept[more.owners]))
        supplied = sums_by(more.items, more.chances * fit.active[more.owners], n_items)
        if reach == Reach.NEW_PATTERNS:
            seeded = Rows.from_keys(self._seeded, n_items)
            grown, (firsts, seconds, _, active) = new_patterns(
                self.job, residual, seen, model, seeded
            )
            pairs = np.append(pair_keys(firsts, seconds), pair_keys(seconds, firsts))
            self._seeded = np.union1d(self._seeded, pairs[np.tile(active > 0, 2)])
            active = np.minimum(active / share, 0.9 * n_rows.sum())
            parts.append(grown._replace(owners=grown.owners + len(odds)))
            odds = np.append(odds, fit.odds_of(active))
            supplied = supplied + sums_by(
                grown.items, grown.chances * active[grown.owners], n_items
            )
        return fit.with_background(model, -supplied).with_entries(*Entries.stack(parts), odds)

    def _restructured(
        self, model: Model, context: Context, reach: Reach
    ) -> tuple[Mask, Entries, Floats]:
        """The patterns that no winning trial changes, and those that take the others' place."""
        self._salt += 1
        splits = reach == Reach.NEW_PATTERNS
        trials, keys = tried(self.job, model, context, splits, self._failed, self._salt)
        variants = 1 + trials.objectives[1:].argmax(axis=0)
        gains = trials.objectives[1:].max(axis=0) - trials.objectives[UNCHANGED]
        chosen = np.flatnonzero(winners(trials, gains, model.n_patterns))
        self._failed = np.append(self._failed, np.append(keys[gains <= 0], keys[chosen]))
        is_kept = np.ones(model.n_patterns + 1, bool)  # the last stands for ALONE
        is_kept[trials.firsts[chosen]] = is_kept[trials.seconds[chosen]] = False
        entries, odds = outcome(trials, variants, chosen)
        return is_kept, entries._replace(owners=entries.owners + model.n_patterns), odds
