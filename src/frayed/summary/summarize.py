"""The few whole patterns in a data set."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.errors import InputError
from frayed.core.labels import codes_of
from frayed.core.options import whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import NO_ROWS, descending
from frayed.matching.value import with_value
from frayed.overlaps.pattern_counts import PatternCounts
from frayed.summary.assignment import Tally
from frayed.summary.constants import MOVE_STEPS, TOLERANCE
from frayed.summary.em import Fit, improved
from frayed.summary.item_space import ItemSpace
from frayed.summary.listing import Listing, listing_of
from frayed.summary.matcher import NoisyOr
from frayed.summary.proposals import Reach
from frayed.summary.search import Search, searched
from frayed.summary.source import Distinct, LocalRows, Source
from frayed.summary.worth import without, worth_of
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty

_NOTHING = "the search found none; frequent lists the commonest itemsets, and profiles typical rows"


@limits_threads
@with_value
def summarize(
    data: Data,
    *,
    n_patterns: int | None = None,
    overlap: bool | None = None,
    min_count: int = 1,
    max_length: int | None = None,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """The whole patterns that explain the rows best, from the commonest down, with no thresholds.

    A pattern's `items` are its defining ones, most present first; `all_items` has the faint rest.
    `n_patterns=k` gives the best k, or fewer. With `overlap=False` a row matches only its main
    pattern. `min_count` leaves out patterns with fewer rows, and `max_length` limits the defining
    items. The order of the rows makes no difference.

    >>> tea = [["tea", "milk", "sugar"]] * 30 + [["tea", "milk"]] * 6 + [["tea", "sugar"]] * 3
    >>> others = [[f"item {n}", f"item {n + 1}"] for n in range(100)]
    >>> [(p.items, p.count, p.exact_count) for p in summarize(tea + others)]
    [(['tea', 'milk', 'sugar'], 39, 30)]
    """
    tx = non_empty(data)
    excluded, is_used = codes_of("exclude", exclude, tx.labels), tx.item_counts > 0
    plan = SummaryPlan.of(
        n_patterns, overlap, min_count, max_length, tx.labels.take(excluded), seed
    )
    is_used[excluded] = False
    space = ItemSpace.of(is_used, None if tx.attributes is None else tx.attributes.of_item)
    with Job("summarize") as job:
        rows = space.completed(space.known(tx.coded(), np.arange(tx.n_items), tx.n_items))
        source = LocalRows(job, space, Distinct.of(rows, None, space.n_items, plan.seed))
        return replace(plan.run(job, source, tx.labels, len(tx)), bins=tx.bins)


@dataclass(frozen=True)
class SummaryPlan:
    """The checked options, and all the work that does not depend on where the rows are."""

    n_patterns: int
    overlap: bool
    min_count: int
    max_length: int
    seed: int
    parameters: dict[str, Any]

    @staticmethod
    def of(
        n_patterns: int | None,
        overlap: bool | None,
        min_count: int,
        max_length: int | None,
        excluded: pa.Array,
        seed: int,
    ) -> SummaryPlan:
        if overlap not in (None, True, False):
            raise InputError(f"`overlap` must be True or False; got {overlap!r}")
        overlap = overlap is None or bool(overlap)
        return SummaryPlan(
            2**31 if n_patterns is None else whole_number("n_patterns", n_patterns),
            overlap,
            whole_number("min_count", min_count),
            2**31 if max_length is None else whole_number("max_length", max_length, least=2),
            whole_number("seed", seed, least=0),
            plain_parameters(
                n_patterns=n_patterns,
                overlap=overlap,
                min_count=min_count if min_count > 1 else None,
                max_length=max_length,
                exclude=excluded.to_pylist() or None,
                seed=seed,
            ),
        )

    def run(self, job: Job, source: Source, labels: pa.Array, n_rows: int) -> Patterns:
        matcher, itemsets, strengths = None, NO_ROWS, np.zeros(0)
        tally = Tally(PatternCounts(*np.zeros((3, 0), np.int64)), np.zeros(0, np.int64))
        if source.space.n_items:
            fit, listing = self._narrowed(searched(job, source, self.seed))
            listing, tally = self._counted(source, fit, listing)
            matcher = NoisyOr.of(fit, source.space, listing, self.overlap)
            itemsets = matcher.itemsets
            strengths = listing.sums(worth_of(fit).patterns) / math.log(2)
        seen = tally.seen
        found = Patterns(
            _rows=itemsets,
            _columns={
                "count": seen.counts,
                "exact_count": seen.exact_counts,
                "tolerance": (itemsets.lengths - tally.min_present) / itemsets.lengths,
                "miss_rate": seen.miss_rates(itemsets),
                "strength": strengths,
                "min_present": tally.min_present,
                "priority": np.arange(itemsets.n_rows),
            },
            _presence=seen.presence(itemsets),
            _by_presence=True,
            labels=labels,
            n_rows=n_rows,
            miner="summarize",
            _parameters=self.parameters,
            hint="" if itemsets.n_rows else _NOTHING,
            matcher=matcher,
        )
        return found.take(descending(seen.counts))

    def _narrowed(self, search: Search) -> tuple[Fit, Listing]:
        """Drops the weakest patterns, some at a time, and lets the others take over their rows."""
        run, n_labelled = search.source.sums, len(search.source.space.codes)
        while True:
            fit = search.fit if search.fit.is_scored else Fit(search.fit.model, run, scored=True)
            listing = listing_of(fit, n_labelled, self.max_length)
            if (excess := listing.itemsets.n_rows - self.n_patterns) <= 0:
                return fit, listing
            gains = listing.sums(
                worth_of(fit).patterns - fit.model.domain.costs[fit.model.patterns.lengths]
            )
            weakest = np.lexsort((gains, listing.sums(fit.active) >= self.min_count))[
                : -(-excess // 2)
            ]
            model = without(fit, np.isin(listing.groups, weakest)[fit.model.owners])
            search.fit = improved(Fit(model, run), run, MOVE_STEPS)
            if excess == 1:
                search.climb(Reach.NEW_ENTRIES, TOLERANCE)

    def _counted(self, source: Source, fit: Fit, listing: Listing) -> tuple[Listing, Tally]:
        """Leaves out what the rows that match do not bear out, and counts again if that is any."""
        while True:
            tally = source.reduce(
                partial(Tally.of, fit.network, listing, self.overlap), Tally.total
            )
            itemsets, seen = listing.itemsets, tally.seen
            least = np.where(source.space.is_free[itemsets.items], 0, 0.5)
            is_kept = (seen.presence(itemsets) > least) & (seen.counts >= self.min_count)[
                itemsets.row_of_entry
            ]
            if is_kept.all():
                return listing, tally
            listing = listing.keep(is_kept)
