"""One pass over rows. It gives only sums, so the same pass serves threads and Spark."""

import functools
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats
from frayed.core.compiler import inlined, kernel, unsigned
from frayed.core.intrinsics import prefetch
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.inference import (
    BACKGROUND,
    ENTRY,
    ENTRY_ODDS,
    EXCESS,
    HUGE,
    MESSAGE,
    NO_BACKGROUND,
    ODDS,
    Beliefs,
    Inferred,
    Network,
    edges_of,
    forget,
    listen,
    settle,
    supplied_chance,
    tell,
)
from frayed.summary.model import Model
from frayed.summary.sizes import log_weight_at, tangent_at

_ENTRIES_PER_TASK = 1 << 16
_MOST_TASKS = 16
_CACHED_ITEMS = 1 << 16  # with more, the next row's items are fetched meanwhile


class Observed(NamedTuple):
    """Distinct rows, and what each weighs as evidence."""

    rows: Rows
    weights: Floats
    longest: int

    @staticmethod
    def of(rows: Rows) -> Observed:
        return Observed(rows, np.ones(rows.n_rows), int(rows.lengths.max(initial=0)))

    def tasks(self, n_sums: int = 0) -> list[tuple[int, int]]:
        """Ranges of rows. They do not depend on the threads, so neither do the sums.

        Each has more entries than the `n_sums` that it must clear and add up.
        """
        per_task = max(_ENTRIES_PER_TASK, 4 * n_sums)
        count = min(_MOST_TASKS, 2 + 2 * (len(self.rows.items) // per_task))
        bounds = [self.rows.n_rows * task // count for task in range(count + 1)]
        return list(pairwise(bounds))


class Sums(NamedTuple):
    """Expected counts. Those of patterns leave out what a pattern adds where it has no edge."""

    log_likelihood: Floats  # one number
    active_sizes: Floats  # one number: the log size of the row, for each active pattern
    active: Floats  # per pattern
    supplied: Floats  # per entry
    present: Floats  # per entry, its pattern's probability in the rows that hold its item
    background: Floats  # per item
    tangent_rows: Floats  # the rows that were inferred at each tangent
    event_rows: Floats  # per tangent, the rows whose events lie nearest to it
    events: Floats  # and those events
    # Only for `worth`: the part of each gain that comes from edges, and moments of probabilities.
    pattern_gains: Floats
    entry_gains: Floats
    squares: Floats  # per pattern
    present_squares: Floats
    stand_ins: Floats  # what the background would win back in an entry's place

    @staticmethod
    def total(parts: list[Sums]) -> Sums:
        return Sums(*(functools.reduce(np.add, field) for field in zip(*parts, strict=True)))


class Scoring(NamedTuple):
    """What `worth` needs beyond the network. Empty arrays turn it off."""

    odds: Floats
    chances: Floats

    @staticmethod
    def of(model: Model, network: Network, is_wanted: bool) -> Scoring:
        return (
            Scoring(model.odds, model.chances[network.entries])
            if is_wanted
            else Scoring(*np.zeros((2, 0)))
        )


@inlined
def _add_patterns(
    network: Network, beliefs: Beliefs, seen: Inferred, weight: float, sums: Sums
) -> tuple[float, float]:
    """The last sweep. Returns the patterns' events, and their part of the log likelihood."""
    boost, edges = network.tangents.boosts[seen.tangent], beliefs.edges
    events, total, product = 0.0, 0.0, 1.0
    for at in range(seen.n_touched):
        pattern = beliefs.touched[unsigned(seen.n_touched - 1 - at)]
        odds, quiet = (
            listen(network, beliefs, pattern, boost),
            1 / (1 + boost * network.silent_odds[pattern]),
        )
        inactive = 1 / (1 + odds)
        active = odds * inactive
        events += quiet - inactive
        sums.active[pattern] += weight * (quiet - inactive)
        product, total = product * (1 + odds) * quiet, total + beliefs.patterns[pattern, EXCESS]
        for edge in edges_of(network, beliefs, pattern):
            tell(beliefs, edge, odds)
            entry, idle = beliefs.links[edge, ENTRY], active / edges[edge, MESSAGE]
            sums.supplied[entry] += weight * (active - idle)
            sums.present[entry] += weight * active
            product *= inactive + idle * (1 + edges[edge, ENTRY_ODDS])
            if not 1 / HUGE < product < HUGE:
                product, total = 1.0, total + math.log(product)
    return events, total + math.log(product)


@inlined
def _add_items(
    network: Network, row: Codes, items: Floats, weight: float, sums: Sums
) -> tuple[float, float]:
    """Returns the background's events, and the items' part of the log likelihood."""
    events, total, product = 0.0, 0.0, 1.0
    for place in range(len(row)):
        chance = supplied_chance(items, place, 1.0)
        if network.is_free[row[place]]:
            share = items[place, BACKGROUND] / chance
            sums.background[row[place]] += weight * share
            events, chance = events + share, chance / items[place, NO_BACKGROUND]
        product *= chance
        if not 1 / HUGE < product < HUGE:
            product, total = 1.0, total + math.log(product)
    return events, total + math.log(product)


@inlined
def _add_gains(
    network: Network, scoring: Scoring, beliefs: Beliefs, seen: Inferred, weight: float, sums: Sums
) -> None:
    boost = network.tangents.boosts[seen.tangent]
    for pattern in beliefs.touched[: seen.n_touched]:
        odds, silent = beliefs.patterns[pattern, ODDS], boost * network.silent_odds[pattern]
        active, prior = odds / (1 + odds), 1 - 1 / (1 + boost * scoring.odds[pattern])
        sums.squares[pattern] += weight * (active**2 - (silent / (1 + silent)) ** 2)
        product, total = (1 + odds) / (1 + silent), beliefs.patterns[pattern, EXCESS]
        for edge in edges_of(network, beliefs, pattern):
            entry, message = beliefs.links[edge, ENTRY], beliefs.edges[edge, MESSAGE]
            chance, entry_odds = scoring.chances[entry], beliefs.edges[edge, ENTRY_ODDS]
            evidence = prior * chance * (message - 1) / entry_odds
            product /= 1 + evidence / (1 - prior * (1 - chance / entry_odds))
            if product < 1 / HUGE:
                product, total = 1.0, total + math.log(product)
            without = 1 - active + active / ((1 - chance) * message)
            sums.entry_gains[entry] -= weight * math.log(without)
            sums.stand_ins[entry] += weight * math.log(1 + evidence / (1 - prior * chance))
            sums.present_squares[entry] += weight * active**2
        sums.pattern_gains[pattern] += weight * (total + math.log(product))


@inlined
def _fetch_items(network: Network, items: Codes, sums: Sums) -> None:
    for item in items:
        prefetch(network.holders.offsets, item)
        prefetch(network.background, item)
        prefetch(network.is_free, item)
        prefetch(sums.background, item)


@kernel
def _sum_rows(
    network: Network,
    scoring: Scoring,
    data: Observed,
    span: tuple[int, int],
    beliefs: Beliefs,
    sums: Sums,
) -> None:
    for index in range(span[0], span[1]):
        row = data.rows.items[data.rows.offsets[index] : data.rows.offsets[index + 1]]
        if len(network.background) > _CACHED_ITEMS:
            _fetch_items(network, data.rows.items[data.rows.offsets[index + 1] :][: len(row)], sums)
        seen, weight, tangents = (
            settle(network, row, beliefs),
            data.weights[index],
            network.tangents,
        )
        by_patterns, of_patterns = _add_patterns(network, beliefs, seen, weight, sums)
        by_background, of_items = _add_items(network, row, beliefs.items, weight, sums)
        active = tangents.silent_active[seen.tangent] + by_patterns
        events = tangents.elasticity * active + by_background
        sums.active_sizes[0] += weight * active * tangents.log_sizes[tangent_at(tangents, events)]
        of_size = log_weight_at(tangents, events) - events * tangents.log_sizes[seen.tangent]
        # Bethe's estimate, which is exact where the edges close no circle.
        total = tangents.silent_logs[seen.tangent] + of_patterns + of_items + of_size
        sums.log_likelihood[0] += weight * total
        sums.tangent_rows[seen.tangent] += weight
        sums.event_rows[tangent_at(tangents, events)] += weight
        sums.events[tangent_at(tangents, events)] += weight * events
        if len(scoring.odds):
            _add_gains(network, scoring, beliefs, seen, weight, sums)
        forget(beliefs, seen)


def sum_rows(job: Job, network: Network, scoring: Scoring, data: Observed) -> Sums:
    n_patterns, n_entries = len(network.silent_odds), len(network.entries)
    lengths = [
        1,
        1,
        n_patterns,
        n_entries,
        n_entries,
        len(network.background),
        *[len(network.tangents.sizes)] * 3,
    ]
    lengths += [*map(len, scoring), *map(len, scoring), len(scoring.chances)]

    def sum_part(span: tuple[int, int]) -> Sums:
        sums = Sums(*map(np.zeros, lengths))
        _sum_rows(network, scoring, data, span, Beliefs.of(network, data.longest), sums)
        return sums

    sums = Sums.total(job.map(sum_part, data.tasks(len(network.background))))
    for by_item in (
        sums.supplied,
        sums.present,
        sums.entry_gains,
        sums.present_squares,
        sums.stand_ins,
    ):
        by_item[network.entries[: len(by_item)]] = by_item.copy()
    return sums
