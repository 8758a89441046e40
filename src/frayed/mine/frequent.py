"""Exact frequent, closed and maximal itemsets."""

from typing import Any

from frayed.engine.exact import MODES, Goal, LimitPassed
from frayed.engine.frequent import ExactSearch
from frayed.errors import InputError, check_choice
from frayed.mine import advice
from frayed.mine.scope import KINDS, MAX_PATTERNS, Scope, minable
from frayed.model.patterns import Patterns
from frayed.model.result import plain_parameters
from frayed.model.transactions import Data
from frayed.parallel import Job
from frayed.thresholds import minimum_count, whole_number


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
    tx = minable(data)
    check_choice("kind", kind, KINDS)
    scope = Scope.of(tx.labels, min_length, max_length, contains, exclude, max_patterns)
    if top_k is not None and min_support is None and min_count is None:
        if kind == "maximal":
            raise InputError("maximal itemsets depend on a threshold: add `min_count` to `top_k`")
        count = 1
    else:
        count = minimum_count(len(tx), min_support, min_count)
    goal = Goal(MODES[kind], count, scope.limit, scope.min_length, scope.max_length)
    with Job("frequent", threads) as job:
        search = ExactSearch(job, tx.coded(), tx.n_items, scope.required, scope.excluded)
        try:
            if top_k is None:
                found = search.run(goal)
            else:
                found = search.top(goal, min(whole_number("top_k", top_k), scope.limit + 1))
        except LimitPassed:
            raise advice.too_many(scope, count, tx.lengths, *condensing(kind)) from None
        hint = ""
        if len(found.counts) == 0:
            best = search.best_count(scope.min_length, scope.max_length)
            hint = advice.nothing_found(best, len(tx))
    parameters = plain_parameters(min_support=min_support, min_count=count, kind=kind, top_k=top_k)
    return Patterns(
        _rows=found.rows,
        _columns={"count": found.counts},
        labels=tx.labels,
        n_rows=len(tx),
        miner="frequent",
        _parameters=parameters | scope.parameters,
        hint=hint,
    )


def condensing(kind: str) -> list[str]:
    """The advice to try the next smaller kind of result, if there is one."""
    return [f'use `kind` "{smaller}"' for smaller in KINDS[KINDS.index(kind) + 1 :][:1]]
