"""Keeps the best candidate items for each basket."""

from typing import NamedTuple

from frayed.core.arrays import Codes, Floats, Ints, Places
from frayed.core.compiler import helper, kernel, signed
from frayed.core.rows import Rows
from frayed.overlaps.row_pair_kernels import count_shared, mark_row


class Candidates(NamedTuple):
    """Source `s` proposes `items[s]` to a basket that holds all, or else any, of `conditions[s]`.

    An item scores its weight times the share of the condition that the basket holds.
    """

    conditions: Rows
    needs_all: bool
    items: Rows
    weights: Floats  # per entry of `items`


class Triggers(NamedTuple):
    sources: Rows  # per item, those to try for a basket that holds it
    ceilings: Floats  # per source, its highest weight; they never rise


class Marks(NamedTuple):
    """Work arrays that start at -1, and note the last basket to meet each item or source."""

    items: Places
    sources: Places


class Leaders(NamedTuple):
    """A line per basket, from the best candidate down."""

    scores: Floats
    entries: Ints  # of the candidates' `items`, or -1


@kernel
def best_candidates(
    baskets: Rows, candidates: Candidates, triggers: Triggers, marks: Marks, leaders: Leaders
) -> None:
    conditions, needs_all, proposed, weights = candidates
    sources, ceilings = triggers
    last = leaders.scores.shape[1] - 1
    for row in range(len(leaders.scores)):
        items = baskets.items[baskets.offsets[row] : baskets.offsets[row + 1]]
        mark_row(marks.items, row, items)
        best, chosen = leaders.scores[row], leaders.entries[row]
        for item in items:
            for at in range(sources.offsets[item], sources.offsets[item + 1]):
                source = signed(sources.items[at])
                if ceilings[source] < best[last]:
                    break
                if not needs_all:
                    if marks.sources[source] == row:
                        continue
                    marks.sources[source] = row
                share = -1.0  # counted only once there is an item that the basket lacks
                for entry in range(proposed.offsets[source], proposed.offsets[source + 1]):
                    if marks.items[proposed.items[entry]] == row:
                        continue
                    if share < 0:
                        size = conditions.offsets[source + 1] - conditions.offsets[source]
                        share = count_shared(marks.items, row, conditions, source) / size
                    if needs_all and share < 1:
                        break
                    _insert(proposed.items, entry, share * weights[entry], best, chosen)


@helper
def _insert(items: Codes, entry: int, score: float, best: Floats, chosen: Ints) -> None:
    """Takes the place of the same item, or else of the worst. Ties go to the earlier entry."""
    place = 0
    while place < len(best) - 1 and chosen[place] >= 0 and items[chosen[place]] != items[entry]:
        place += 1
    if score > best[place] or (score == best[place] and entry < chosen[place]):
        while place and (score, -entry) > (best[place - 1], -chosen[place - 1]):
            best[place], chosen[place] = best[place - 1], chosen[place - 1]
            place -= 1
        best[place], chosen[place] = score, entry
