"""Ranks the items that rules or patterns offer to each basket."""

from typing import NamedTuple

import numpy as np

from frayed.association.candidate_kernels import best_candidates
from frayed.association.pruning import rarest_items
from frayed.core.arrays import Array
from frayed.core.parallel import Job
from frayed.core.rows import Rows


class Candidates(NamedTuple):
    """Source `s` offers `items[s]` to a basket that holds all, or else any, of `conditions[s]`."""

    conditions: Rows
    needs_all: bool
    items: Rows
    weights: Array  # per entry of `items`


class Ranking(NamedTuple):
    rows: Array
    ranks: Array
    items: Array
    scores: Array
    sources: Array


def rank_candidates(job: Job, offers: Candidates, baskets: Rows, n_items: int, k: int) -> Ranking:
    """Each basket's `k` best missing items. Of equal scores, the earlier source's comes first."""
    ceilings = np.maximum.reduceat(offers.weights, offers.items.offsets[:-1])
    order = np.argsort(-ceilings, kind="stable")
    conditions, items = offers.conditions.take(order), offers.items.take(order)
    weights, ceilings = offers.weights[offers.items.entries_of(order)], ceilings[order]
    if offers.needs_all:
        keys = rarest_items(conditions, n_items)
        triggers = Rows.from_pairs(keys, np.arange(len(order)), n_items)
    else:
        triggers = conditions.transposed(n_items)
    source_of = order[items.row_of_entry]

    def rank(start: int, end: int) -> tuple[Array, ...]:
        scores, entries = np.zeros((end - start, k)), np.full((end - start, k), -1)
        marks = np.full(n_items, -1, np.int32)
        seen = np.full(0 if offers.needs_all else len(order), -1, np.int32)
        best_candidates(
            baskets.between(start, end), triggers, conditions, offers.needs_all, items, weights,
            ceilings, marks, seen, scores, entries,
        )  # fmt: skip
        rows, ranks = np.nonzero(entries >= 0)
        chosen = entries[rows, ranks]
        return rows + start, ranks + 1, items.items[chosen], scores[rows, ranks], source_of[chosen]

    parts = job.ranges(rank, baskets.n_rows, min(1 << 13, 2**28 // (len(order) + 1)))
    return Ranking(*map(np.concatenate, zip(*parts, strict=True)))
