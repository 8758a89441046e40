"""Fits one or two patterns exactly on their own rows, while all other patterns stay as they are."""

import math
from typing import NamedTuple

from frayed.core.arrays import Codes, Floats, Ints
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.rows import Rows
from frayed.summary.constants import LEAST_GAIN, PROPOSAL_WORK, SMOOTHING, TRIAL_STEPS, VARIANTS
from frayed.summary.explanation import Explanation
from frayed.summary.inference import HUGE, LOG_HUGE
from frayed.summary.passes import Observed

ALONE = -1  # in place of a trial's second pattern
N_VARIANTS = 4
UNCHANGED = 0
SPLIT, CARVE = 1, 2  # of one pattern
MERGE, ABSORB, YIELD = 1, 2, 3  # of two
# Columns of `Region.rows`.
_WEIGHT, _SIZE, _PROBABILITY = range(3)
# Lines of `Region.sums`, each for both patterns.
_ODDS, _SUPPLIED, _PRESENT = range(3)
_POWER_STEPS = 6


class Trials(NamedTuple):
    """Each trial has a few variants of its two patterns. A pattern with odds 0 is not there."""

    firsts: Ints
    seconds: Ints
    items: Rows
    chances: Floats  # [variant, entry of `items`, pattern]
    odds: Floats  # [variant, trial, pattern]
    objectives: Floats  # [variant, trial]


class Context(NamedTuple):
    data: Observed
    seen: Explanation
    members: Rows  # of each pattern, as places in `seen.members`
    columns: Ints
    costs: Floats
    sizes: Floats
    n_rows: Floats  # of each size


class Region(NamedTuple):
    """A trial's rows, under its own items."""

    offsets: Ints
    places: Codes
    rests: Floats  # per entry, the chance that something outside the trial supplies it
    rows: Floats
    place_of: Ints  # per item of the data, or -1
    sums: Floats
    column_chances: Floats
    reliefs: Floats  # per place in a row, and 1 between rows


@helper
def _add_row(context: Context, first: int, second: int, region: Region, n_rows: int) -> None:
    """`first` and `second` are the row's places among the members, or -1."""
    seen, rows, end = context.seen, context.data.rows, region.offsets[n_rows]
    row = seen.members.rows[max(first, second)]
    start, edges, reliefs = rows.offsets[row], seen.edges, region.reliefs
    for member in (first, second):
        for edge in range(edges.offsets[member], edges.offsets[member + 1] * (member >= 0)):
            reliefs[edges.items[edge]] *= seen.reliefs[edge]
    items = rows.items[start : rows.offsets[row + 1]]
    for at in range(len(items)):
        place = region.place_of[items[at]]
        if place >= 0:
            unsupplied, background = (
                seen.unsupplied[start + at] * reliefs[at],
                seen.background[start + at],
            )
            region.places[end], reliefs[at] = place, 1.0
            region.rests[end] = background + (1 - background) * max(0.0, 1 - unsupplied)
            end += 1
    region.offsets[n_rows + 1] = end
    region.rows[n_rows, _WEIGHT], region.rows[n_rows, _SIZE] = (
        context.data.weights[row],
        seen.sizes[row],
    )
    region.rows[n_rows, _PROBABILITY] = seen.members.probabilities[max(first, second)]


@helper
def _gather_region(context: Context, first: int, second: int, region: Region) -> tuple[int, float]:
    """The number of rows taken, and the share of the data that they were taken from."""
    members, rows = context.members, context.seen.members.rows
    one, one_end = members.offsets[first], members.offsets[first + 1]
    other, other_end = (
        (0, 0) if second == ALONE else (members.offsets[second], members.offsets[second + 1])
    )
    n_rows, beyond = 0, len(context.data.weights)
    while one < one_end or other < other_end:
        row_one = rows[members.items[one]] if one < one_end else beyond
        row_other = rows[members.items[other]] if other < other_end else beyond
        row = min(row_one, row_other)
        if region.offsets[n_rows] + n_rows > PROPOSAL_WORK:
            return n_rows, row / beyond
        first_member = signed(members.items[one]) if row_one == row else -1
        second_member = signed(members.items[other]) if row_other == row else -1
        _add_row(context, first_member, second_member, region, n_rows)
        one, other, n_rows = one + (row_one == row), other + (row_other == row), n_rows + 1
    return n_rows, 1.0


@helper
def _set_entry_odds(
    context: Context, items: Codes, chances: Floats, side: int, region: Region
) -> float:
    """Returns the log of the chance that the pattern supplies nothing."""
    totals, log_silent = region.column_chances, 0.0
    for place in range(len(items)):
        totals[context.columns[items[place]]] += chances[place, side]
    for place in range(len(items)):
        rest = max(1 - totals[context.columns[items[place]]], 1e-4)
        region.sums[place, _ODDS, side] = chances[place, side] / rest
        region.sums[place, _SUPPLIED, side] = region.sums[place, _PRESENT, side] = 0.0
    for place in range(len(items)):
        total = totals[context.columns[items[place]]]
        if total:
            log_silent += math.log(max(1 - total, 1e-4))
        totals[context.columns[items[place]]] = 0.0
    return log_silent


@helper
def _states(
    region: Region, row: int, logs: tuple[float, float], silent: tuple[float, float]
) -> tuple[float, float, float, float, float]:
    """The weights of neither pattern, the first, the second and both, and their log scale."""
    one = other = region.rows[row, _SIZE]
    both, log_one, log_other, log_both = one * other, 0.0, 0.0, 0.0
    for at in range(unsigned(region.offsets[row]), unsigned(region.offsets[row + 1])):
        first, second = (
            region.sums[region.places[at], _ODDS, 0],
            region.sums[region.places[at], _ODDS, 1],
        )
        rarity = 1 / region.rests[at]
        one, other = one * (1 + first * rarity), other * (1 + second * rarity)
        both *= 1 + (first + second + first * second) * rarity
        if both > HUGE:
            log_one, log_other = log_one + math.log(one), log_other + math.log(other)
            one, other, both, log_both = 1.0, 1.0, both / HUGE, log_both + LOG_HUGE
    if log_both == 0:
        return 1.0, one * silent[0], other * silent[1], both * silent[0] * silent[1], 0.0
    one, other = log_one + math.log(one) + logs[0], log_other + math.log(other) + logs[1]
    both = log_both + math.log(both) + logs[0] + logs[1]
    peak = max(0.0, one, other, both)
    return (
        math.exp(-peak),
        math.exp(one - peak),
        math.exp(other - peak),
        math.exp(both - peak),
        peak,
    )


@helper
def _e_step(
    region: Region, n_rows: int, logs: tuple[float, float], is_last: bool
) -> tuple[float, float, float]:
    """Each pattern's rows beyond its silent ones and, at the last step, the log likelihood."""
    silent, sums = (math.exp(logs[0]), math.exp(logs[1])), region.sums
    active_one = active_other = total = 0.0
    for row in range(n_rows):
        weight, size = region.rows[row, _WEIGHT], region.rows[row, _SIZE]
        neither, one, other, both, peak = _states(region, row, logs, silent)
        mass, quiet_one, quiet_other = (
            neither + one + other + both,
            1 + size * silent[0],
            1 + size * silent[1],
        )
        if is_last:
            total += weight * (peak + math.log(mass / (quiet_one * quiet_other)))
        one, other, both = one * (weight / mass), other * (weight / mass), both * (weight / mass)
        active_one += one + both - weight + weight / quiet_one
        active_other += other + both - weight + weight / quiet_other
        for at in range(unsigned(region.offsets[row]), unsigned(region.offsets[row + 1])):
            place, rest = region.places[at], region.rests[at]
            first, second = sums[place, _ODDS, 0], sums[place, _ODDS, 1]
            shared = both / (rest + first + second + first * second)
            sums[place, _SUPPLIED, 0] += first * (one / (rest + first) + shared * (1 + second))
            sums[place, _SUPPLIED, 1] += second * (other / (rest + second) + shared * (1 + first))
            sums[place, _PRESENT, 0] += one + both
            sums[place, _PRESENT, 1] += other + both
    return active_one, active_other, total


@helper
def _m_step(region: Region, chances: Floats, side: int, active: float, least_gain: float) -> None:
    """Sets the chances, and drops the entries that gain less than `least_gain`."""
    for place in range(len(chances)):
        supplied, present = region.sums[place, _SUPPLIED, side], region.sums[place, _PRESENT, side]
        chance = chances[place, side] = supplied / (active + SMOOTHING)
        if chance and least_gain:
            gain = active * math.log1p(-min(chance, 0.999)) - present * math.log(
                max(1e-9, 1 - supplied / present)
            )
            chances[place, side] *= gain > least_gain or chance > 0.5


@helper
def _fit(
    context: Context,
    region: Region,
    extent: tuple[int, float],
    items: Codes,
    chances: Floats,
    odds: Floats,
) -> float:
    """Runs EM on one variant, and returns its part of the objective."""
    n_rows, share = extent
    objective = 0.0
    for step in range(TRIAL_STEPS + 1):
        logs = (
            math.log(odds[0]) + _set_entry_odds(context, items, chances, 0, region),
            math.log(odds[1]) + _set_entry_odds(context, items, chances, 1, region),
        )
        sums = _e_step(region, n_rows, logs, step == TRIAL_STEPS)
        objective = sums[2] / share
        for side in range(2):
            active, exposure, silent = sums[side], 0.0, math.exp(logs[side])
            for group in range(len(context.sizes)):
                size, rows = context.sizes[group], context.n_rows[group]
                active += share * rows * size * silent / (1 + size * silent)
                exposure += share * rows * size / (1 + size * odds[side])
                if step == TRIAL_STEPS:
                    objective += rows * math.log((1 + size * silent) / (1 + size * odds[side]))
            length = 0
            for place in range(len(items)):
                length += chances[place, side] > 0
            if step == TRIAL_STEPS:
                # Part of the rows fit each entry better than all would, by half a nat.
                objective -= context.costs[length] + length * (1 / share - 1) / 2
            else:
                least = share * (context.costs[length] - context.costs[max(length, 1) - 1])
                _m_step(region, chances, side, active, least * (step == TRIAL_STEPS - 2))
                odds[side] = max(active, 0.0) / exposure
    return objective


@helper
def _principal_scores(region: Region, n_rows: int, chances: Floats, salt: int) -> None:
    """Leaves the first principal direction of the rows in the line `_SUPPLIED`, side 0."""
    sums, total = region.sums, SMOOTHING
    for place in range(len(chances)):
        sums[place, _PRESENT, 0] = 0.0
        sums[place, _SUPPLIED, 0] = math.sin(12.9898 * (place + 1) * (salt + 1)) * chances[place, 0]
    for row in range(n_rows):
        weight = region.rows[row, _WEIGHT] * region.rows[row, _PROBABILITY]
        total += weight
        for at in range(region.offsets[row], region.offsets[row + 1]):
            sums[region.places[at], _PRESENT, 0] += weight * _own_share(region, at)
    for place in range(len(chances)):
        sums[place, _PRESENT, 0] /= total
    for _ in range(_POWER_STEPS):
        centre, pull = _centre(region, len(chances)), 0.0
        for place in range(len(chances)):
            sums[place, _SUPPLIED, 1] = 0.0
        for row in range(n_rows):
            score = (
                (_score(region, row) - centre)
                * region.rows[row, _WEIGHT]
                * region.rows[row, _PROBABILITY]
            )
            pull += score
            for at in range(region.offsets[row], region.offsets[row + 1]):
                sums[region.places[at], _SUPPLIED, 1] += score * _own_share(region, at)
        for place in range(len(chances)):
            mean = sums[place, _PRESENT, 0]
            spread = total * (mean * (1 - mean) + 0.05)
            sums[place, _SUPPLIED, 0] = (sums[place, _SUPPLIED, 1] - pull * mean) / spread


@helper
def _own_share(region: Region, at: int) -> float:
    odds = region.sums[region.places[at], _ODDS, 0]
    return odds / (odds + region.rests[at])


@helper
def _score(region: Region, row: int) -> float:
    score = 0.0
    for at in range(region.offsets[row], region.offsets[row + 1]):
        score += region.sums[region.places[at], _SUPPLIED, 0] * _own_share(region, at)
    return score


@helper
def _centre(region: Region, n_items: int) -> float:
    centre = 0.0
    for place in range(n_items):
        centre += region.sums[place, _SUPPLIED, 0] * region.sums[place, _PRESENT, 0]
    return centre


@helper
def _start_halves(region: Region, n_rows: int, chances: Floats, odds: Floats, salt: int) -> None:
    """Parts a pattern's rows in two: into two patterns, or into one and an addition to it."""
    n_items = chances.shape[1]
    _principal_scores(region, n_rows, chances[UNCHANGED], salt)
    centre, halves, low, high = _centre(region, n_items), chances[SPLIT], SMOOTHING, SMOOTHING
    for row in range(n_rows):
        weight = region.rows[row, _WEIGHT] * region.rows[row, _PROBABILITY]
        side = signed(_score(region, row) > centre)
        low, high = low + weight * (1 - side), high + weight * side
        for at in range(region.offsets[row], region.offsets[row + 1]):
            halves[region.places[at], side] += weight * _own_share(region, at)
    lead = 0.0
    for place in range(n_items):
        for side, rows in ((0, low), (1, high)):
            halves[place, side] = (
                0.9 * halves[place, side] / rows + 0.1 * chances[UNCHANGED, place, 0]
            )
        lead += halves[place, 1] - halves[place, 0]
    whole, richer = odds[UNCHANGED, 0], signed(lead > 0)
    odds[SPLIT, 0], odds[SPLIT, 1] = whole * low / (low + high), whole * high / (low + high)
    odds[CARVE, 0], odds[CARVE, 1] = whole, odds[SPLIT, richer]
    for place in range(n_items):
        shared = chances[CARVE, place, 0] = min(
            halves[place, 1 - richer], chances[UNCHANGED, place, 0]
        )
        chances[CARVE, place, 1] = max(0.0, halves[place, richer] - shared) / (1 - shared)


@helper
def _is_nested(chances: Floats) -> bool:
    """Whether one half is the other with more items. Those are a pattern of their own: CARVE."""
    shared = one = other = 0.0
    for place in range(len(chances)):
        first, second = chances[place, 0], chances[place, 1]
        shared, one, other = shared + min(first, second), one + first, other + second
    return shared > VARIANTS * min(one, other)


@kernel
def run_trials(
    context: Context, trials: Trials, span: tuple[int, int], salt: int, region: Region
) -> None:
    for trial in range(span[0], span[1]):
        start, end = trials.items.offsets[trial], trials.items.offsets[trial + 1]
        items, chances, odds = (
            trials.items.items[start:end],
            trials.chances[:, start:end],
            trials.odds[:, trial],
        )
        for place in range(len(items)):
            region.place_of[items[place]] = place
        extent = _gather_region(context, trials.firsts[trial], trials.seconds[trial], region)
        if trials.seconds[trial] == ALONE:
            _set_entry_odds(context, items, chances[UNCHANGED], 0, region)
            _start_halves(region, extent[0], chances, odds, salt)
        for variant in range(N_VARIANTS):
            # Only a merge saves any cost, so any other gain must stand out from the sample's noise.
            is_merge = variant == MERGE and trials.seconds[trial] != ALONE
            margin = LEAST_GAIN / 3 / extent[1] * (variant != UNCHANGED and not is_merge)
            if odds[variant, 0] > 0:
                trials.objectives[variant, trial] = _fit(
                    context, region, extent, items, chances[variant], odds[variant]
                )
                trials.objectives[variant, trial] -= margin
        if trials.seconds[trial] == ALONE and _is_nested(chances[SPLIT]):
            trials.objectives[SPLIT, trial] = -math.inf
        for item in items:
            region.place_of[item] = -1
