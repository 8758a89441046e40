"""Ranks the items that rules or patterns propose for each basket."""

from typing import NamedTuple

import numpy as np

from frayed.association.pruning import rarest_items
from frayed.core.arrays import Codes, Floats, Ints
from frayed.core.parallel import Job
from frayed.core.rows import Rows
from frayed.recommending.candidate_kernels import (
    Candidates,
    Leaders,
    Marks,
    Triggers,
    best_candidates,
)


class Ranking(NamedTuple):
    rows: Ints
    ranks: Ints
    items: Codes
    scores: Floats
    sources: Ints


def rank_candidates(
    job: Job, candidates: Candidates, baskets: Rows, n_items: int, k: int
) -> Ranking:
    """Each basket's `k` best missing items. Of equal scores, the earlier source's comes first."""
    conditions, needs_all, items, weights = candidates
    ceilings = np.maximum.reduceat(weights, items.offsets[:-1])
    order = np.argsort(-ceilings, kind="stable")
    ordered = Candidates(
        conditions.take(order), needs_all, items.take(order), weights[items.entries_of(order)]
    )
    triggers = Triggers(_sources_by_item(ordered, n_items), ceilings[order])
    source_of = order[ordered.items.row_of_entry]

    def rank(start: int, end: int) -> Ranking:
        leaders = Leaders(np.zeros((end - start, k)), np.full((end - start, k), -1))
        n_marked = 0 if needs_all else len(order)  # a source under one item comes up only once
        marks = Marks(np.full(n_items, -1, np.int32), np.full(n_marked, -1, np.int32))
        best_candidates(baskets.between(start, end), ordered, triggers, marks, leaders)
        rows, ranks = np.nonzero(leaders.entries >= 0)
        chosen, scores = leaders.entries[rows, ranks], leaders.scores[rows, ranks]
        best_items = ordered.items.items[chosen]
        return Ranking(rows + start, ranks + 1, best_items, scores, source_of[chosen])

    parts = job.ranges(rank, baskets.n_rows, min(1 << 13, 2**28 // (len(order) + 1)))
    return Ranking(*map(np.concatenate, zip(*parts, strict=True)))


def _sources_by_item(candidates: Candidates, n_items: int) -> Rows:
    conditions = candidates.conditions
    if not candidates.needs_all:
        return conditions.transposed(n_items)
    return Rows.from_pairs(rarest_items(conditions, n_items), np.arange(conditions.n_rows), n_items)
