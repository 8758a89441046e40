"""Belief propagation in one row: how probable each pattern is, and the row's likelihood.

Absent items factorise exactly, so a row visits only the patterns that share an item with it. Each
shared item is an edge. It multiplies its pattern's odds by `1 + entry odds / rest`, where `rest` is
the chance that anything else supplies the item. Patterns are visited from the strongest down.
"""

import math
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Codes, Floats, Ints, Mask
from frayed.core.compiler import inlined, signed, unsigned
from frayed.core.rows import Rows, offsets_of
from frayed.summary.constants import SWEEPS, WEAK_ODDS
from frayed.summary.model import Model
from frayed.summary.sizes import SizeFactor, Tangents, tangent_at

HUGE = 1e100  # products are scaled down by this, so that no logarithm is needed for each edge
LOG_HUGE = math.log(HUGE)

# Columns of `Beliefs.edges`. RELIEF undoes the edge's part in its item's UNSUPPLIED.
ENTRY_ODDS, MESSAGE, RELIEF = range(3)
# Of `Beliefs.links`.
PLACE, ENTRY = range(2)
# Of `Beliefs.patterns`. Odds are capped, and EXCESS is the log of what was cut off.
# PRODUCT is 1 between rows.
ODDS, EXCESS, PRODUCT = range(3)
# Of `Beliefs.items`: the background's chance and its complement, and that no pattern supplies it.
BACKGROUND, NO_BACKGROUND, UNSUPPLIED = range(3)


class Network(NamedTuple):
    """A model, indexed by item."""

    holders: Rows  # the patterns of each item
    entries: Codes  # the model's entry behind each of those, whose own order the kernels use
    entry_odds: Floats
    starts: Ints  # of each pattern's entries
    silent_odds: Floats
    log_silent_odds: Floats
    background: Floats
    is_free: Mask
    tangents: Tangents

    @staticmethod
    def of(model: Model, sizes: SizeFactor) -> Network:
        domain, items = model.domain, model.patterns.items
        order = np.argsort(items, kind="stable")
        offsets = offsets_of(np.bincount(items, minlength=domain.n_items))
        return Network(
            Rows(offsets, model.owners[order].astype(np.uint32)),
            order.astype(np.uint32),
            model.entry_odds[order],
            model.patterns.offsets,
            sizes.silent_odds,
            model.log_silent_odds,
            model.background,
            domain.is_free,
            sizes.tangents(),
        )


class Beliefs(NamedTuple):
    """One thread's view of the row in hand. A pattern's edges lie where its entries would."""

    touched: Codes  # the patterns with an edge, strong ones first
    n_edges: Codes
    patterns: Floats
    edges: Floats
    links: Codes
    items: Floats

    @staticmethod
    def of(network: Network, longest: int) -> Beliefs:
        n_patterns, n_entries = len(network.silent_odds), len(network.entries)
        return Beliefs(
            np.empty(n_patterns + 1, np.uint32),
            np.zeros(n_patterns, np.uint32),
            np.ones((n_patterns, 3)),
            np.empty((n_entries, 3)),
            np.empty((n_entries, 2), np.uint32),
            np.empty((longest, 3)),
        )


class Inferred(NamedTuple):
    n_touched: int
    tangent: int


@inlined
def edges_of(network: Network, beliefs: Beliefs, pattern: int) -> range:
    start = unsigned(network.starts[pattern])
    return range(start, start + unsigned(beliefs.n_edges[pattern]))


@inlined
def supplied_chance(items: Floats, place: int, relief: float) -> float:
    """That something supplies a present item; `relief` leaves one pattern out."""
    by_patterns = max(0.0, 1 - items[place, UNSUPPLIED] * relief)
    return items[place, BACKGROUND] + items[place, NO_BACKGROUND] * by_patterns


@inlined
def _set_background(network: Network, row: Codes, size: float, items: Floats) -> None:
    for place in range(len(row)):
        own = network.background[row[place]]
        if network.is_free[row[place]]:
            absent = 1 / (1 + size * own)
            items[place, BACKGROUND], items[place, NO_BACKGROUND] = size * own * absent, absent
        else:
            items[place, BACKGROUND], items[place, NO_BACKGROUND] = own, 1 - own


@inlined
def _link(network: Network, row: Codes, boost: float, beliefs: Beliefs) -> int:
    """Lists the row's edges by pattern, and sets its odds as if no other pattern were active."""
    holders, patterns, n_touched = network.holders, beliefs.patterns, unsigned(0)
    for place in range(len(row)):
        beliefs.items[place, UNSUPPLIED] = 1.0
        rarity, item = 1 / beliefs.items[place, BACKGROUND], row[place]
        for at in range(unsigned(holders.offsets[item]), unsigned(holders.offsets[item + 1])):
            pattern, odds = holders.items[at], network.entry_odds[at]
            before = beliefs.n_edges[pattern]
            beliefs.touched[n_touched], beliefs.n_edges[pattern] = pattern, before + 1
            n_touched += unsigned(before == 0)
            edge = unsigned(network.starts[pattern] + before)
            beliefs.links[edge, PLACE], beliefs.links[edge, ENTRY] = place, at
            beliefs.edges[edge, ENTRY_ODDS], beliefs.edges[edge, RELIEF] = odds, 1.0
            patterns[pattern, PRODUCT] *= 1 + odds * rarity
    for pattern in beliefs.touched[:n_touched]:
        patterns[pattern, ODDS] = boost * network.silent_odds[pattern] * patterns[pattern, PRODUCT]
        if patterns[pattern, PRODUCT] > HUGE:
            odds = listen(network, beliefs, pattern, boost)
            patterns[pattern, ODDS] = odds * (1 + patterns[pattern, EXCESS])
        patterns[pattern, PRODUCT] = 1.0
    return signed(n_touched)


@inlined
def listen(network: Network, beliefs: Beliefs, pattern: int, boost: float) -> float:
    """Sets a pattern's odds from the messages of its items."""
    edges, product, log_rest = beliefs.edges, boost, 0.0
    for edge in edges_of(network, beliefs, pattern):
        rest = supplied_chance(beliefs.items, beliefs.links[edge, PLACE], edges[edge, RELIEF])
        message = edges[edge, MESSAGE] = 1 + edges[edge, ENTRY_ODDS] / rest
        product *= message
        if product > HUGE:
            product, log_rest = product / HUGE, log_rest + LOG_HUGE
    odds, excess = product * network.silent_odds[pattern], 0.0
    if log_rest:
        log_odds = math.log(product) + log_rest + network.log_silent_odds[pattern]
        odds, excess = math.exp(min(log_odds, LOG_HUGE)), max(0.0, log_odds - LOG_HUGE)
    beliefs.patterns[pattern, ODDS], beliefs.patterns[pattern, EXCESS] = odds, excess
    return odds


@inlined
def tell(beliefs: Beliefs, edge: int, odds: float) -> float:
    """Tells an item how likely a pattern of these odds is to supply it. Returns the relief."""
    edges = beliefs.edges
    without = edges[edge, MESSAGE] + odds
    either = without + odds * edges[edge, ENTRY_ODDS]
    beliefs.items[beliefs.links[edge, PLACE], UNSUPPLIED] *= edges[edge, RELIEF] * without / either
    return either / without


@inlined
def _strong_first(beliefs: Beliefs, end: int) -> int:
    """Moves the strong ones among the first patterns to the front, and counts them."""
    touched, n_strong = beliefs.touched, unsigned(0)
    for at in range(unsigned(end)):
        pattern = touched[at]
        touched[at], touched[n_strong] = touched[n_strong], pattern
        n_strong += unsigned(beliefs.patterns[pattern, ODDS] > WEAK_ODDS)
    return signed(n_strong)


@inlined
def _order(beliefs: Beliefs, n_touched: int) -> int:
    """Sorts the strong patterns. Those with one edge go last, where the processor foresees them."""
    touched, n_strong = beliefs.touched, _strong_first(beliefs, n_touched)
    for at in range(1, n_strong):
        pattern, place = touched[at], unsigned(at)
        odds = beliefs.patterns[pattern, ODDS]
        while place and beliefs.patterns[touched[place - unsigned(1)], ODDS] < odds:
            touched[place] = touched[place - unsigned(1)]
            place -= unsigned(1)
        touched[place] = pattern
    end = unsigned(n_strong)
    for at in range(end, unsigned(n_touched)):
        pattern = touched[at]
        touched[at], touched[end] = touched[end], pattern
        end += unsigned(beliefs.n_edges[pattern] > 1)
    return n_strong


@inlined
def _background_events(network: Network, row: Codes, beliefs: Beliefs) -> float:
    events = 0.0
    for place in range(len(row)):
        if network.is_free[row[place]]:
            events += beliefs.items[place, BACKGROUND] / supplied_chance(beliefs.items, place, 1.0)
    return events


@inlined
def settle(network: Network, row: Codes, beliefs: Beliefs) -> Inferred:
    """Settles the strong patterns and the row's size.

    The caller makes the last sweep, so that it can add up as it goes: it lets each of the touched
    patterns `listen` and `tell`, from the last to the first. It then calls `forget`.
    """
    n_free, tangents = 0, network.tangents
    for item in row:
        n_free += network.is_free[item]
    tangent = tangent_at(tangents, float(n_free))
    _set_background(network, row, tangents.sizes[tangent], beliefs.items)
    n_touched = _link(network, row, tangents.boosts[tangent], beliefs)
    n_strong = _order(beliefs, n_touched)
    for _ in range(SWEEPS if n_strong else 0):
        active, boost = tangents.silent_active[tangent], tangents.boosts[tangent]
        for pattern in beliefs.touched[:n_strong]:
            odds = listen(network, beliefs, pattern, boost)
            active += 1 / (1 + boost * network.silent_odds[pattern]) - 1 / (1 + odds)
            for edge in edges_of(network, beliefs, pattern):
                beliefs.edges[edge, RELIEF] = tell(beliefs, edge, odds)
        n_strong = _strong_first(beliefs, n_strong)  # others have been explained away
        events = tangents.elasticity * active + _background_events(network, row, beliefs)
        closer = tangent_at(tangents, events)
        if closer != tangent:
            tangent = closer
            _set_background(network, row, tangents.sizes[tangent], beliefs.items)
        elif n_strong < 2:
            break
    return Inferred(n_touched, tangent)


@inlined
def forget(beliefs: Beliefs, seen: Inferred) -> None:
    for pattern in beliefs.touched[: seen.n_touched]:
        beliefs.n_edges[pattern] = 0
