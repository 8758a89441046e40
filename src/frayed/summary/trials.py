"""Proposes to split a pattern, or to merge two, or to move items between them."""

import numpy as np

from frayed.core.arrays import Floats, Ints, Mask, pair_keys, split_keys, sums_by
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.constants import PROPOSAL_WORK, RELATED
from frayed.summary.growth import Entries
from frayed.summary.model import Model, ranks_within
from frayed.summary.neighbours import nearest_rows
from frayed.summary.trial_kernels import (
    ABSORB,
    ALONE,
    MERGE,
    N_VARIANTS,
    UNCHANGED,
    YIELD,
    Context,
    Region,
    Trials,
    run_trials,
)


def related_pairs(model: Model, context: Context) -> tuple[Ints, Ints, Floats]:
    """Each pattern with the one of most similar items, and with the one most often in its rows.

    The last array is the share of the first pattern's rows that the second is active in.
    """
    units = model.unit_chances
    similar, cosines = nearest_rows(model.patterns, units, units, model.domain.n_items)
    members, listed = context.members, context.seen.members
    rows, probabilities = listed.rows[members.items], listed.probabilities[members.items]
    weights, owners = probabilities**2 * context.data.weights[rows], members.row_of_entry
    weights /= sums_by(owners, weights)[owners]
    by_pattern = Rows(members.offsets, rows.astype(np.uint32))
    beside, shares = nearest_rows(by_pattern, weights, probabilities, len(context.data.weights))
    own = np.arange(model.n_patterns)
    keys = pair_keys(np.tile(own, 2), np.append(similar, beside))
    firsts, seconds = split_keys(np.unique(keys[np.append(cosines, shares) > RELATED]))
    return firsts, seconds, np.where(beside[firsts] == seconds, shares[firsts], 0)


def _trials(model: Model, firsts: Ints, seconds: Ints, together: Floats) -> Trials:
    patterns, is_pair = model.patterns.with_empty_row(), seconds != ALONE
    sides = firsts, np.where(is_pair, seconds, model.n_patterns)
    keys = [patterns.take(side).keys() for side in sides]
    items = Rows.from_keys(all_keys := np.union1d(*keys), len(firsts))
    chances, odds = np.zeros((N_VARIANTS, len(all_keys), 2)), np.zeros((N_VARIANTS, len(firsts), 2))
    for at, side in enumerate(sides):
        chances[UNCHANGED, np.searchsorted(all_keys, keys[at]), at] = model.chances[
            patterns.entries_of(side)
        ]
        odds[UNCHANGED, :, at] = np.append(model.odds, 0)[side]
    (one, other), (first, second), trial = (
        chances[UNCHANGED].T,
        odds[UNCHANGED].T,
        items.row_of_entry,
    )
    both = np.minimum(first * together, second)
    either = first + second - both
    chances[MERGE, :, 0] = (
        first[trial] * one + second[trial] * other - both[trial] * one * other
    ) / either[trial]
    chances[ABSORB] = np.column_stack([one + together[trial] * (1 - one) * other, other])
    chances[YIELD] = np.column_stack([np.maximum(one - other, 0) / (1 - other), other])
    contained = sums_by(trial, np.minimum(one, other), len(firsts)) / np.maximum(
        sums_by(trial, other, len(firsts)), 1e-9
    )
    odds[MERGE, :, 0] = either * is_pair
    odds[ABSORB] = (
        np.column_stack([first, np.maximum(second - both, second / 10)]) * (together > 0)[:, None]
    )
    odds[YIELD] = np.column_stack([first, first + second]) * (contained > 0.5)[:, None]
    chances[1:, ~is_pair[trial]] = 0
    return Trials(
        firsts, seconds, items, chances, odds, np.full((N_VARIANTS, len(firsts)), -np.inf)
    )


def _fingerprints(model: Model) -> Ints:
    """They stay the same for as long as a pattern keeps its three likeliest items and its size."""
    codes = np.random.default_rng(0).integers(2**29, size=model.domain.n_items)[
        model.patterns.items
    ]
    tops = model.patterns.sums(codes * (ranks_within(model.patterns, model.chances) < 3))
    return tops + np.log2(model.patterns.lengths).astype(np.int64)


def tried(
    job: Job, model: Model, context: Context, splits: bool, known: Ints, salt: int
) -> tuple[Trials, Ints]:
    """Trials of related pairs, and perhaps of each pattern alone, but for those with `known` keys.

    Also returns their keys.
    """
    firsts, seconds, together = related_pairs(model, context)
    alone = np.flatnonzero((model.patterns.lengths > 2) & splits)
    firsts, seconds = np.append(firsts, alone), np.append(seconds, np.full(len(alone), ALONE))
    together, prints = np.append(together, np.zeros(len(alone))), np.append(_fingerprints(model), 0)
    keys = pair_keys(prints[firsts], prints[seconds])
    is_new = ~np.isin(keys, known)
    trials = _trials(model, firsts[is_new], seconds[is_new], together[is_new])
    n_items, room = model.domain.n_items, PROPOSAL_WORK + context.data.longest + 2

    def run(start: int, end: int) -> None:
        region = Region(
            np.zeros(room, np.int64),
            np.empty(room, np.uint32),
            np.empty(room),
            np.empty((room, 3)),
            np.full(n_items, -1),
            np.zeros((trials.items.lengths.max(initial=0), 3, 2)),
            np.zeros(n_items),
            np.ones(context.data.longest),
        )
        run_trials(context, trials, (start, end), salt, region)

    job.ranges(run, len(trials.firsts), 1 + len(trials.firsts) // 8)
    return trials, keys[is_new]


def winners(trials: Trials, gains: Floats, n_patterns: int) -> Mask:
    """The trials that gain, and gain more than any other with one of their patterns."""
    ranks, best = np.argsort(np.argsort(gains, kind="stable")), np.full(n_patterns, -1)
    sides = trials.firsts, np.where(trials.seconds == ALONE, trials.firsts, trials.seconds)
    for side in sides:
        np.maximum.at(best, side, ranks)
    return (gains > 0) & (best[sides[0]] == ranks) & (best[sides[1]] == ranks)


def outcome(trials: Trials, variants: Ints, chosen: Ints) -> tuple[Entries, Floats]:
    """The patterns that the chosen trials end with, two each, and their odds."""
    entries, trial = trials.items.entries_of(chosen), trials.items.take(chosen).row_of_entry
    chances = trials.chances[variants[chosen][trial], entries]
    at, side = np.nonzero(chances)
    found = Entries(
        2 * trial[at] + side, trials.items.items[entries[at]].astype(np.int64), chances[at, side]
    )
    return found, trials.odds[variants[chosen], chosen].ravel()
