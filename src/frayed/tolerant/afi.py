"""Approximate frequent itemsets, strong error-tolerant itemsets and fault-tolerant patterns."""

from dataclasses import replace
from typing import Any

from frayed.core.errors import InputError, check_choice
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.options import minimum_count, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.weighted_rows import count_items
from frayed.exact import advice
from frayed.exact.scope import KINDS, Scope
from frayed.matching.value import with_value
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty
from frayed.tolerant.complete_search import search_tolerant
from frayed.tolerant.lattice import Tolerance
from frayed.tolerant.results import error_tolerance, hint_for, qualifying


@limits_threads
@with_value
def afi(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    row_error: float = 0.2,
    column_error: float = 0.2,
    kind: str = "all",
    keep_exact: bool = True,
    weak: bool = False,
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """Every approximate frequent itemset of Liu et al.: `ac_close` without its core test.

    No row need hold such an itemset whole. `column_error=1` gives the strong error-tolerant
    itemsets of Yang et al. Add `weak=True` for their weak ones, whose best rows need keep to
    `row_error` only on average.

    >>> meals = [["burger", "coke"]] * 2 + [["burger", "diet coke"]] * 2
    >>> afi(meals, min_count=3, row_error=1 / 3, column_error=0.5, kind="closed")[0][:2]
    (['burger', 'coke', 'diet coke'], 4)
    """
    tx = non_empty(data)
    scope = Scope.of(tx.labels, min_length, max_length, contains, exclude, max_patterns)
    count = minimum_count(len(tx), min_support, min_count)
    tolerance = error_tolerance(count, row_error, column_error, keep_exact)
    if weak and tolerance.column_error != 1:
        raise InputError("`weak` itemsets have no column test; set `column_error` to 1")
    tolerance = replace(tolerance, is_weak=bool(weak))
    parameters = plain_parameters(
        min_support=min_support,
        min_count=count,
        row_error=row_error,
        column_error=column_error,
        kind=kind,
        keep_exact=keep_exact,
        weak=True if weak else None,
    )
    cures = "lower `row_error`" + " or `column_error`" * (not weak), "use ac_close"
    return _mine("afi", tx, tolerance, scope, parameters, cures)


@limits_threads
@with_value
def fault_tolerant(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    max_missing: int = 1,
    min_item_support: float | None = None,
    min_item_count: int | None = None,
    kind: str = "all",
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """The fault-tolerant patterns of Pei, Tung and Han (equation 4 of the LET-FP paper).

    A row counts if it lacks at most `max_missing` items, and each item must be in at least
    `min_item_count` of the counted rows. A pattern has more than `max_missing` items, as any
    row would count for a shorter one.

    >>> baskets = [["a", "b"], ["b", "c"], ["a", "c"], ["d"]]
    >>> fault_tolerant(baskets, min_count=3, min_item_count=2, kind="maximal")[0][:2]
    (['a', 'b', 'c'], 3)
    """
    tx = non_empty(data)
    scope = Scope.of(tx.labels, min_length, max_length, contains, exclude, max_patterns)
    missing = min(whole_number("max_missing", max_missing, least=0), 2**30)
    if scope.max_length <= missing:
        raise InputError("`max_length` must be above `max_missing`")
    count = minimum_count(len(tx), min_support, min_count)
    item_count = minimum_count(
        len(tx), min_item_support, min_item_count, ("min_item_support", "min_item_count")
    )
    tolerance = Tolerance(count, max_missing=missing, min_item_count=item_count, keep_exact=False)
    parameters = plain_parameters(
        min_support=min_support,
        min_count=count,
        max_missing=missing,
        min_item_support=min_item_support,
        min_item_count=item_count,
        kind=kind,
    )
    scope = replace(scope, min_length=max(scope.min_length, missing + 1))
    cures = "raise `min_item_count`", "lower `max_missing`"
    return _mine("fault_tolerant", tx, tolerance, scope, parameters, cures)


def _mine(
    miner: str,
    tx: Transactions,
    tolerance: Tolerance,
    scope: Scope,
    parameters: dict[str, Any],
    cures: tuple[str, ...],
) -> Patterns:
    check_choice("kind", parameters["kind"], KINDS)
    with Job(miner) as job:
        item_counts = scope.usable(count_items(job, tx.coded(), tx.n_items))
        try:
            lattice, level_counts = search_tolerant(
                job, tx.coded(), item_counts, tolerance, scope.max_length, scope.limit
            )
        except LimitPassed:
            raise advice.too_many(scope, tolerance.min_count, tx.lengths, *cures) from None
        listed = qualifying(job, lattice, level_counts, scope, parameters["kind"])
        found = listed.patterns(tx.labels, len(tx), miner, parameters | scope.parameters)
        if len(found := replace(found, bins=tx.bins)):
            return found
        also = ", and a `min_item_count` no higher" * (tolerance.min_item_count > 0)
        return replace(found, hint=hint_for(job, tx, scope) + also)
