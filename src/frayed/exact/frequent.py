"""Exact frequent, closed and maximal itemsets."""

from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from frayed.core.arrays import Ints
from frayed.core.errors import InputError, TooManyPatterns, check_choice
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.options import minimum_count, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.exact import advice
from frayed.exact.bounded_search import ExactSearch
from frayed.exact.records import Itemsets
from frayed.exact.scope import KINDS, Scope
from frayed.exact.search import MODES, Goal
from frayed.matching.value import with_value
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty


@limits_threads
@with_value
def frequent(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    kind: str = "all",
    top_k: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """The itemsets that enough rows hold whole, from the commonest down.

    `kind="closed"` drops an itemset if a superset has the same count, and `"maximal"` if any
    superset is frequent. Only supersets that the other options allow are considered. `top_k`
    asks for the k commonest in place of a threshold. `contains` and `exclude` take one label
    or several.

    >>> baskets = [["bread", "milk"], ["bread", "milk", "tea"], ["milk"]]
    >>> [(p.items, p.count) for p in frequent(baskets, min_count=2, kind="closed")]
    [(['milk'], 3), (['bread', 'milk'], 2)]
    """
    tx = non_empty(data)
    scope = Scope.of(tx.labels, min_length, max_length, contains, exclude, max_patterns)
    plan = ExactPlan.of(len(tx), scope, min_support, min_count, kind, top_k)
    with Job("frequent") as job:
        search = ExactSearch.of(job, tx.coded(), tx.n_items, scope.required, scope.excluded)
        try:
            found = plan.run(search)
        except LimitPassed:
            raise plan.too_many(tx.lengths) from None
        hint = ""
        if len(found.counts) == 0:
            best = search.best_count(scope.min_length, scope.max_length)
            hint = advice.nothing_found(best, len(tx))
    return replace(plan.patterns(found, tx.labels), hint=hint, bins=tx.bins)


@dataclass(frozen=True)
class ExactPlan:
    """The checked options, which each part of a search on a cluster can follow too."""

    goal: Goal
    top_k: int | None
    n_rows: int
    scope: Scope
    parameters: dict[str, Any]

    @staticmethod
    def of(
        n_rows: int,
        scope: Scope,
        min_support: float | None,
        min_count: int | None,
        kind: str,
        top_k: int | None,
    ) -> ExactPlan:
        check_choice("kind", kind, KINDS)
        if top_k is not None and min_support is None and min_count is None:
            if kind == "maximal":
                raise InputError(
                    "maximal itemsets depend on a threshold: add `min_count` to `top_k`"
                )
            count = 1
        else:
            count = minimum_count(n_rows, min_support, min_count)
        goal = Goal(MODES[kind], count, scope.limit, scope.min_length, scope.max_length)
        k = None if top_k is None else min(whole_number("top_k", top_k), scope.limit.n_patterns + 1)
        parameters = plain_parameters(
            min_support=min_support, min_count=count, kind=kind, top_k=top_k
        )
        return ExactPlan(goal, k, n_rows, scope, parameters | scope.parameters)

    def run(self, search: ExactSearch) -> Itemsets:
        return search.run(self.goal) if self.top_k is None else search.top(self.goal, self.top_k)

    def patterns(self, found: Itemsets, labels: pa.Array) -> Patterns:
        return Patterns(
            _rows=found.rows,
            _columns={"count": found.counts},
            labels=labels,
            n_rows=self.n_rows,
            miner="frequent",
            _parameters=self.parameters,
        )

    def too_many(self, lengths: Ints) -> TooManyPatterns:
        smaller = KINDS[KINDS.index(self.parameters["kind"]) + 1 :][:1]
        cures = (f'use `kind` "{kind}"' for kind in smaller)
        return advice.too_many(self.scope, self.goal.min_count, lengths, *cures)
