"""Proposes more entries for the patterns, and new patterns, from what the background explains."""

import math
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats, Ints, Mask, sums_by
from frayed.core.compiler import helper, kernel, signed, unsigned
from frayed.core.intrinsics import prefetch
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.constants import PROMISE, PROPOSAL_WORK
from frayed.summary.explanation import Explanation
from frayed.summary.model import Model
from frayed.summary.passes import Observed

# Columns of `_ItemTally.sums`.
_PRESENT, _EVIDENCE, _SQUARES = range(3)


class Residual(NamedTuple):
    """A sample, and how well the model expects each of its entries."""

    data: Observed
    expected: Floats  # per entry, the chance that something supplies it
    counts: Floats  # of the items
    n_rows: float
    entry_costs: Floats  # the gain that a further entry must promise, by the size of a pattern

    @staticmethod
    def of(data: Observed, seen: Explanation, model: Model) -> Residual:
        expected = 1 - (1 - seen.background) * seen.unsupplied
        weights = np.repeat(data.weights, data.rows.lengths)
        counts = sums_by(data.rows.items, weights, model.domain.n_items)
        costs = PROMISE * np.diff(model.domain.costs)
        return Residual(
            data, np.maximum(expected, seen.background), counts, data.weights.sum(), costs
        )


class _ItemTally(NamedTuple):
    touched: Codes
    sums: Floats

    @staticmethod
    def of(n_items: int) -> _ItemTally:
        return _ItemTally(np.empty(n_items + 1, np.uint32), np.zeros((n_items, 3)))


class Entries(NamedTuple):
    owners: Ints
    items: Ints
    chances: Floats

    @staticmethod
    def of(model: Model) -> Entries:
        return Entries(model.owners, model.patterns.items.astype(np.int64), model.chances)

    @staticmethod
    def empty(room: int) -> Entries:
        return Entries(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))

    @staticmethod
    def stack(parts: list[Entries]) -> Entries:
        return Entries(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: Mask | slice) -> Entries:
        return Entries(self.owners[chosen], self.items[chosen], self.chances[chosen])


@helper
def _log_ratio(seen: float, expected: float, trials: float) -> float:
    """The binomial log likelihood ratio of `seen` successes against `expected`."""
    total = seen * math.log(seen / expected) if seen > 0 else 0.0
    if trials > max(seen, expected):
        total += (trials - seen) * math.log((trials - seen) / (trials - expected))
    return total


@helper
def _tally_row(
    residual: Residual, row: int, probability: float, tally: _ItemTally, n_touched: int
) -> int:
    rows, weight = residual.data.rows, residual.data.weights[row] * probability
    for at in range(unsigned(rows.offsets[row]), unsigned(rows.offsets[row + 1])):
        item, evidence = rows.items[at], 1 / residual.expected[at] - 1
        tally.touched[n_touched] = item
        n_touched += tally.sums[item, _PRESENT] == 0
        tally.sums[item, _PRESENT] += weight
        tally.sums[item, _EVIDENCE] += weight * evidence
        tally.sums[item, _SQUARES] += weight * probability * evidence * evidence
    return n_touched


@helper
def _judge_item(
    residual: Residual, tally: _ItemTally, item: int, active: float
) -> tuple[float, float]:
    """The best chance for a new entry, and its gain, from two moments of the evidence for it."""
    evidence, absent = tally.sums[item, _EVIDENCE], max(0.0, active - tally.sums[item, _PRESENT])
    if evidence <= absent:
        return 0.0, 0.0
    typical = tally.sums[item, _SQUARES] / evidence
    n_present = evidence / typical
    chance = min(0.95, (evidence - absent) / (typical * (n_present + absent)))
    gain = n_present * math.log1p(chance * typical) + absent * math.log1p(-chance)
    # The other rows then need the background less.
    excess = n_present * chance * typical / (1 + chance * typical)
    outside = max(0.0, residual.counts[item] - tally.sums[item, _PRESENT])
    others = residual.n_rows - active
    if outside + excess < others:
        gain += min(_log_ratio(outside, outside + excess, others), gain * active / others * 2)
    return chance, gain


@helper
def _list_entries(
    residual: Residual,
    tally: _ItemTally,
    n_touched: int,
    active: float,
    size: int,
    out: Entries,
    end: int,
) -> tuple[int, float]:
    """Lists the tallied items that pay for an entry, sums their gains, and clears the tally."""
    total = 0.0
    for item in tally.touched[:n_touched]:
        chance, gain = _judge_item(residual, tally, item, active)
        if gain > residual.entry_costs[min(size, len(residual.entry_costs) - 1)]:
            out.items[end], out.chances[end] = item, chance
            end, total = end + 1, total + gain
        for column in range(3):
            tally.sums[item, column] = 0.0
    return end, total


class Groups(NamedTuple):
    """The members of each pattern."""

    members: Rows
    rows: Ints
    probabilities: Floats


@kernel
def _extend(
    residual: Residual,
    groups: Groups,
    patterns: Rows,
    span: tuple[int, int],
    tally: _ItemTally,
    out: Entries,
) -> int:
    end = 0
    for pattern in range(span[0], span[1]):
        n_touched, active, members = 0, 0.0, groups.members
        for member in members.items[members.offsets[pattern] : members.offsets[pattern + 1]]:
            row, probability = groups.rows[member], groups.probabilities[member]
            n_touched = _tally_row(residual, row, probability, tally, n_touched)
            active += probability * residual.data.weights[row]
        known = patterns.items[patterns.offsets[pattern] : patterns.offsets[pattern + 1]]
        for item in known:
            tally.sums[item, _EVIDENCE] = 0.0
        start, end = end, _list_entries(residual, tally, n_touched, active, len(known), out, end)[0]
        for at in range(start, end):
            out.owners[at] = pattern
    return end


def more_entries(job: Job, residual: Residual, groups: Groups, model: Model) -> Entries:
    """The items that the rest of the model supplies too often in each pattern's rows."""
    n_items = model.domain.n_items

    def extend(start: int, end: int) -> Entries:
        out = Entries.empty((end - start) * n_items)
        count = _extend(residual, groups, model.patterns, (start, end), _ItemTally.of(n_items), out)
        return Entries(*(column[:count].copy() for column in out))  # type: ignore[arg-type]

    return Entries.stack(job.ranges(extend, model.n_patterns, 1 + min(15, model.n_patterns // 2)))


class Unexplained(NamedTuple):
    """The entries that the background probably supplied, by row and by item."""

    rows: Rows
    shares: Floats  # per entry, that probability
    holders: Rows
    weights: Floats  # per row; a long row joins any two items, so it weighs less
    sizes: Floats
    background: Floats
    is_free: Mask
    columns: Ints


@kernel
def _best_partners(
    left: Unexplained,
    tried: Rows,
    span: tuple[int, int],
    tally: _ItemTally,
    partners: Ints,
    gains: Floats,
) -> None:
    """For each item, the other with which it shares the most surprising number of rows."""
    for item in range(span[0], span[1]):
        n_touched, work, total, size = 0, 0, 0.0, 0.0
        holders = left.holders.items[left.holders.offsets[item] :]
        for place in range(left.holders.offsets[item + 1] - left.holders.offsets[item]):
            row = holders[place]
            if place + 8 < len(holders):  # the rows lie apart, so later ones are fetched meanwhile
                prefetch(left.rows.offsets, holders[place + 8])
                prefetch(left.rows.items, left.rows.offsets[holders[place + 4]])
                prefetch(left.shares, left.rows.offsets[holders[place + 4]])
            start, end = unsigned(left.rows.offsets[row]), unsigned(left.rows.offsets[row + 1])
            weight = left.weights[row]
            total, size = total + weight, size + weight * left.sizes[row]
            for at in range(start, end):
                other = left.rows.items[at]
                tally.touched[unsigned(n_touched)] = other
                n_touched += tally.sums[other, _PRESENT] == 0
                tally.sums[other, _PRESENT] += weight * left.shares[at]
            work += signed(end - start)
            if work > PROPOSAL_WORK:
                break
        for other in tried.items[tried.offsets[item] : tried.offsets[item + 1]]:
            tally.sums[other, _PRESENT] = 0.0
        for other in tally.touched[:n_touched]:
            seen, tally.sums[other, _PRESENT] = tally.sums[other, _PRESENT], 0.0
            if seen <= 1:
                continue
            chance = left.background[other]
            if left.is_free[other]:
                chance = chance * size / (total + chance * size)
            is_rival = left.columns[other] == left.columns[item]
            # Chi-square bounds the ratio from above, and needs no logarithm.
            excess = seen - total * chance
            if (
                not is_rival
                and excess > 0
                and excess**2 > gains[item] * total * chance * (1 - chance)
            ):
                gain = _log_ratio(seen, total * chance, total)
                if gain > gains[item]:
                    partners[item], gains[item] = other, gain


class Seeds(NamedTuple):
    firsts: Ints
    seconds: Ints
    gains: Floats
    active: Floats  # the rows expected of each; zero for one that was passed over


@helper
def _tally_pair(
    residual: Residual, left: Unexplained, first: int, second: int, tally: _ItemTally
) -> tuple[int, float, float]:
    """Tallies the rows that hold both items. Returns the items seen, the rows, their share."""
    holders, n_touched, active, at, work = left.holders, 0, 0.0, 0, 0
    rows = holders.items[holders.offsets[first] : holders.offsets[first + 1]]
    others = holders.items[holders.offsets[second] : holders.offsets[second + 1]]
    for place in range(len(rows)):
        row = signed(rows[place])
        while at + 1 < len(others) and others[at] < row:
            at += 1
        if others[at] == row:
            probability = left.weights[row] / residual.data.weights[row]
            n_touched = _tally_row(residual, row, probability, tally, n_touched)
            active += left.weights[row]
            work += residual.data.rows.offsets[row + 1] - residual.data.rows.offsets[row]
            if work > PROPOSAL_WORK:
                return n_touched, active, (place + 1) / len(rows)
    return n_touched, active, 1.0


@kernel
def _grow_seeds(
    residual: Residual,
    left: Unexplained,
    seeds: Seeds,
    is_taken: Mask,
    tally: _ItemTally,
    out: Entries,
) -> int:
    """Many pairs lead to one pattern, so a pair inside an earlier seed waits for the next round."""
    end = 0
    for seed in range(len(seeds.firsts)):
        first, second = seeds.firsts[seed], seeds.seconds[seed]
        if (is_taken[first] and is_taken[second]) or end + len(is_taken) > len(out.items):
            continue
        n_touched, active, share = _tally_pair(residual, left, first, second, tally)
        tally.sums[first, _EVIDENCE] = tally.sums[second, _EVIDENCE] = 0.0
        start = end
        end, gain = _list_entries(residual, tally, n_touched, active, 2, out, end)
        if (seeds.gains[seed] + gain) / share < residual.entry_costs[0] / 2:
            end = start
            continue
        chance = 0.0 if end > start else 0.7
        for at in range(start, end):
            chance = max(chance, out.chances[at], 0.3)
        for item in (first, second):
            out.items[end], out.chances[end] = item, chance
            end += 1
        for at in range(start, end):
            out.owners[at] = seed
            is_taken[out.items[at]] |= out.chances[at] > chance / 2
        seeds.active[seed] = active / (share * chance)
    return end


def new_patterns(
    job: Job, residual: Residual, seen: Explanation, model: Model, tried: Rows
) -> tuple[Entries, Seeds]:
    """Patterns grown from the most surprising pairs of items that the background supplied."""
    weights = residual.data.weights
    grown = _seeded(job, residual, seen, model, tried, np.average(seen.sizes, weights=weights))
    if len(grown[0].items):
        return grown
    # A few huge rows may have drowned out the rest. They hardly move the geometric mean.
    typical = np.exp(np.average(np.log(seen.sizes), weights=weights))
    return _seeded(job, residual, seen, model, tried, typical)


def _seeded(
    job: Job, residual: Residual, seen: Explanation, model: Model, tried: Rows, typical: float
) -> tuple[Entries, Seeds]:
    """Rows of over twice the `typical` size weigh less."""
    domain, data = model.domain, residual.data
    shares = seen.background * np.where(domain.is_free[data.rows.items], 1, seen.unsupplied)
    shares /= residual.expected
    rows = data.rows.keep(is_left := shares > 0.5)
    weights = data.weights * np.minimum(1, 2 * typical / seen.sizes)
    left = Unexplained(
        rows,
        shares[is_left],
        rows.transposed(domain.n_items),
        weights,
        seen.sizes,
        model.background,
        domain.is_free,
        domain.columns,
    )
    # By luck, about one pair of all reaches this gain.
    least = domain.costs[2] - domain.costs[1] + np.log(domain.n_items / 2)
    partners, gains = np.full(domain.n_items, -1), np.full(domain.n_items, least)
    job.ranges(
        lambda start, end: _best_partners(
            left, tried, (start, end), _ItemTally.of(domain.n_items), partners, gains
        ),
        domain.n_items,
        1 + domain.n_items // 4,
    )
    firsts = np.argsort(-gains, kind="stable")[: np.count_nonzero(partners >= 0)]
    seeds = Seeds(firsts, partners[firsts], gains[firsts], np.zeros(len(firsts)))
    out, is_taken = Entries.empty(32 * domain.n_items), np.zeros(domain.n_items, bool)
    count = _grow_seeds(residual, left, seeds, is_taken, _ItemTally.of(domain.n_items), out)
    return out.take(slice(count)), seeds
