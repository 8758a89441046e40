"""Approximate closed itemsets from core patterns."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Ints
from frayed.core.errors import TooManyPatterns, check_choice
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.options import minimum_count, share
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows, descending
from frayed.core.weighted_rows import count_items
from frayed.exact import advice
from frayed.exact.bounded_search import ExactSearch
from frayed.exact.scope import KINDS, Scope
from frayed.exact.search import Goal, rank_items
from frayed.matching.value import with_value
from frayed.overlaps.bitset_scan import exact_counts
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty
from frayed.tolerant.lattice import Lattice, Tolerance, tree_goal
from frayed.tolerant.results import Found, error_tolerance, hint_for, qualifying
from frayed.tolerant.top_down import descend, has_long_core


@limits_threads
@with_value
def ac_close(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    row_error: float = 0.2,
    column_error: float = 0.2,
    core_factor: float = 0.5,
    kind: str = "closed",
    keep_exact: bool = True,
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """The itemsets that enough rows hold nearly whole (Cheng, Yu and Han, Definitions 1-3).

    A row counts if it lacks at most a share `row_error` of the items, provided that no item is
    missing from more than a share `column_error` of the counted rows. At least `core_factor`
    times the threshold must hold the itemset whole. `keep_exact=False` tries only the widest
    row error, as the paper's Algorithm 1 does. Patterns of over about 20 items need
    `kind="maximal"`. The other options are those of `frequent`.

    >>> baskets = [["a", "b", "c"], ["a", "b", "c"], ["a", "b"], ["b", "c"], ["a", "c"]]
    >>> found = ac_close(baskets, min_count=4, row_error=1 / 3)
    >>> [(p.items, p.count, p.exact_count) for p in found]
    [(['a', 'b', 'c'], 5, 2)]
    """
    tx = non_empty(data)
    scope = Scope.of(tx.labels, min_length, max_length, contains, exclude, max_patterns)
    plan = CorePlan.of(
        len(tx),
        scope,
        min_support,
        min_count,
        row_error,
        column_error,
        core_factor,
        kind,
        keep_exact,
    )
    with Job("ac_close") as job:
        item_counts = count_items(job, tx.coded(), tx.n_items)
        try:
            listed = plan.search(job, tx.coded(), item_counts)
        except LimitPassed:
            raise plan.too_many(tx.lengths, is_local=True) from None
        found = replace(plan.patterns(listed, tx.labels, len(tx)), bins=tx.bins)
        return found if len(found) else replace(found, hint=hint_for(job, tx, scope))


@dataclass(frozen=True)
class CorePlan:
    """All of AC-Close but the mining of its cores, which a cluster can do too."""

    tolerance: Tolerance
    core_count: int
    scope: Scope
    parameters: dict[str, Any]

    @staticmethod
    def of(
        n_rows: int,
        scope: Scope,
        min_support: float | None,
        min_count: int | None,
        row_error: float,
        column_error: float,
        core_factor: float,
        kind: str,
        keep_exact: bool,
    ) -> CorePlan:
        check_choice("kind", kind, KINDS)
        count = minimum_count(n_rows, min_support, min_count)
        core_count = max(1, math.ceil(share("core_factor", core_factor, zero=False) * count))
        parameters = plain_parameters(
            min_support=min_support,
            min_count=count,
            row_error=row_error,
            column_error=column_error,
            core_factor=core_factor,
            kind=kind,
            keep_exact=keep_exact,
        )
        tolerance = error_tolerance(count, row_error, column_error, keep_exact)
        return CorePlan(tolerance, core_count, scope, parameters)

    @property
    def goal(self) -> Goal:
        return tree_goal(self.core_count, self.scope.max_length, self.scope.limit)

    def rank(self, item_counts: Ints) -> Ints:
        """The items that can be in a result, commonest first."""
        least = max(self.core_count, self.tolerance.least_item_count)
        ranked = rank_items(self.scope.usable(item_counts), least)
        return ranked if np.isin(self.scope.required, ranked).all() else ranked[:0]

    def search(self, job: Job, rows: Rows, item_counts: Ints) -> Found:
        """Lists every core, which is quickest while they fit. Maximal itemsets can do without."""
        if self.parameters["kind"] != "maximal":
            return self._from_below(job, rows, item_counts)
        if not has_long_core(job, rows, self.rank(item_counts), len(item_counts), self.goal):
            with suppress(LimitPassed):
                return self._from_below(job, rows, item_counts)
        return self._from_above(job, rows, item_counts)

    def _from_below(self, job: Job, rows: Rows, item_counts: Ints) -> Found:
        cores = Lattice.mine(job, rows, item_counts, self.rank(item_counts), self.goal)
        return self._among(job, cores)

    def _from_above(self, job: Job, rows: Rows, item_counts: Ints) -> Found:
        scope, n_items = self.scope, len(item_counts)
        unusable = np.setdiff1d(np.arange(n_items), self.rank(item_counts))
        if np.isin(scope.required, unusable).any():
            return Found.none()
        cores = ExactSearch.of(job, rows, n_items, scope.required, unusable)
        found, unsearched = descend(job, rows, cores, self.core_count, self.tolerance, scope)
        if unsearched >= scope.min_length:
            rest = replace(self, scope=replace(scope, max_length=unsearched))
            short = rest._from_below(job, rows, item_counts)
            n_supersets = exact_counts(job, found.rows, short.rows, n_items)
            found = found.joined(short.take(np.flatnonzero(n_supersets == 0)))
        return found.take(descending(found.counts))

    def _among(self, job: Job, cores: Lattice) -> Found:
        job.stage = "counting"
        level_counts = cores.count_levels(job, self.tolerance)
        return qualifying(job, cores, level_counts, self.scope, self.parameters["kind"])

    def finish(self, job: Job, cores: Lattice, labels: pa.Array) -> Patterns:
        return self.patterns(self._among(job, cores), labels, int(cores.exact[0]))

    def patterns(self, found: Found, labels: pa.Array, n_rows: int) -> Patterns:
        return found.patterns(labels, n_rows, "ac_close", self.parameters | self.scope.parameters)

    def too_many(self, lengths: Ints, is_local: bool = False) -> TooManyPatterns:
        cures = ["raise `core_factor`"] if self.core_count < self.tolerance.min_count else []
        if not is_local:
            cures.append('for long patterns use `kind` "maximal" without Spark')
        elif self.parameters["kind"] != "maximal":
            cures.append('for long patterns use `kind` "maximal"')
        cures.append('use frequent with `kind` "closed"')
        return advice.too_many(self.scope, self.tolerance.min_count, lengths, *cures)
