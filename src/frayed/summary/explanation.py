"""Which patterns are active in which rows, and what that leaves to the background."""

import math
from itertools import chain
from typing import NamedTuple

import numpy as np

from frayed.core.arrays import Floats, Ints
from frayed.core.compiler import inlined, kernel
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.summary.inference import (
    BACKGROUND,
    MESSAGE,
    PLACE,
    RELIEF,
    UNSUPPLIED,
    Beliefs,
    Inferred,
    Network,
    edges_of,
    forget,
    listen,
    settle,
    tell,
)
from frayed.summary.passes import Observed


class Wanted(NamedTuple):
    probability: float  # the least at which a row is listed for a pattern
    reliefs: bool  # whether to keep what proposals need


class Members(NamedTuple):
    """A line per listed row and pattern, by row."""

    rows: Ints
    patterns: Ints
    probabilities: Floats
    supplied: Floats  # in nats: the items that it supplied, each by its rarity in the background


class Explanation(NamedTuple):
    members: Members
    sizes: Floats  # per row
    background: Floats  # per entry of the rows, the background's chance to supply it
    unsupplied: Floats  # and the chance that no pattern does
    edges: Rows  # of each member, as places in its row
    reliefs: Floats  # per edge, what leaves its pattern out of `unsupplied`


@inlined
def _list_members(
    network: Network,
    wanted: Wanted,
    beliefs: Beliefs,
    seen: Inferred,
    row: int,
    out: Explanation,
    at: int,
) -> int:
    """The last sweep."""
    members, boost = out.members, network.tangents.boosts[seen.tangent]
    for place in range(seen.n_touched):
        pattern = beliefs.touched[seen.n_touched - 1 - place]
        odds = listen(network, beliefs, pattern, boost)
        for edge in edges_of(network, beliefs, pattern):
            beliefs.edges[edge, RELIEF] = tell(beliefs, edge, odds)
        probability, supplied, end = odds / (1 + odds), 0.0, out.edges.offsets[at]
        if probability >= wanted.probability:
            for edge in edges_of(network, beliefs, pattern):
                share = probability - probability / beliefs.edges[edge, MESSAGE]
                if not wanted.reliefs:
                    supplied -= share * math.log(
                        beliefs.items[beliefs.links[edge, PLACE], BACKGROUND]
                    )
                out.edges.items[end], out.reliefs[end] = (
                    beliefs.links[edge, PLACE],
                    beliefs.edges[edge, RELIEF],
                )
                end += wanted.reliefs
            members.rows[at], members.patterns[at] = row, pattern
            members.probabilities[at], members.supplied[at] = probability, supplied
            at += 1
            out.edges.offsets[at] = end
    return at


@kernel
def _explain_rows(
    network: Network,
    wanted: Wanted,
    rows: Rows,
    span: tuple[int, int],
    beliefs: Beliefs,
    out: Explanation,
) -> tuple[int, int]:
    """Returns the next row, which is early if `out` is full, and the number of members."""
    at = 0
    for index in range(span[0], span[1]):
        room = len(out.reliefs) - out.edges.offsets[at]
        if at + len(network.silent_odds) > len(out.members.rows) or room <= len(network.entries):
            return index, at
        start = rows.offsets[index]
        row = rows.items[start : rows.offsets[index + 1]]
        seen = settle(network, row, beliefs)
        at = _list_members(network, wanted, beliefs, seen, index, out, at)
        out.sizes[index] = network.tangents.sizes[seen.tangent]
        for place in range(len(row) * wanted.reliefs):
            out.background[start + place] = beliefs.items[place, BACKGROUND]
            out.unsupplied[start + place] = beliefs.items[place, UNSUPPLIED]
        forget(beliefs, seen)
    return span[1], at


def explain(job: Job, network: Network, wanted: Wanted, data: Observed) -> Explanation:
    rows, sizes = data.rows, np.empty(data.rows.n_rows)
    background, unsupplied = np.empty((2, len(rows.items) * wanted.reliefs))

    def explain_part(span: tuple[int, int]) -> list[tuple[Members, Rows, Floats]]:
        (start, end), beliefs = span, Beliefs.of(network, data.longest)
        parts: list[tuple[Members, Rows, Floats]] = []
        while start < end or not parts:
            room = 1 + len(network.entries) + 2 * (rows.offsets[end] - rows.offsets[start])
            members = Members(*np.empty((2, room), np.int64), *np.empty((2, room)))
            edges = Rows(np.zeros(room + 1, np.int64), np.empty(room, np.uint32))
            out = Explanation(members, sizes, background, unsupplied, edges, np.empty(room))
            start, count = _explain_rows(network, wanted, rows, (start, end), beliefs, out)
            members = Members._make(own[:count] for own in members)
            parts.append((members, edges.between(0, count), out.reliefs[: edges.offsets[count]]))
        return parts

    members, edges, reliefs = zip(*chain(*job.map(explain_part, data.tasks())), strict=True)
    listed = Members(*map(np.concatenate, zip(*members, strict=True)))
    return Explanation(
        listed, sizes, background, unsupplied, Rows.stack(edges), np.concatenate(reliefs)
    )
