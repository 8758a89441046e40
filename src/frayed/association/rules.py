"""Association rules, always on exact counts."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from frayed.association.corrections import RuleSpace
from frayed.association.measures import MEASURES, Contingency
from frayed.association.pruning import without_redundant
from frayed.association.rule_table import COUNTS, Rules, measure_names
from frayed.association.sides import Side
from frayed.association.splitting import LINKED_NODE, Linked, Recounted, RuleArrays, split_itemsets
from frayed.core.arrays import Ints
from frayed.core.errors import InputError
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.options import minimum_count, positive, share, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.weighted_rows import count_items, distinct
from frayed.exact import advice
from frayed.exact.scope import Scope
from frayed.exact.search import rank_items
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty
from frayed.tolerant.lattice import Lattice, tree_goal


class _Request(NamedTuple):
    """The options of `rules`, once they are checked."""

    min_count: int
    min_confidence: Fraction
    min_lift: float
    max_consequent: int
    antecedent: Side
    consequent: Side
    scope: Scope


@limits_threads
def rules(
    source: Data | Patterns,
    data: Data | None = None,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float = 0.5,
    min_lift: float | None = None,
    max_consequent: int = 1,
    antecedent_contains: Any = None,
    consequent_contains: Any = None,
    antecedent_only: Any = None,
    consequent_only: Any = None,
    prune: bool = False,
    measures: str | Iterable[str] | None = None,
    max_length: int | None = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Rules:
    """The rules in data, `rules(data, min_support=...)`, or of patterns, `rules(patterns, data)`.

    Each frequent itemset, or each given pattern, is split into its two sides. A side must hold
    all items of its `_contains`, and may hold only those of its `_only`. `prune` drops a rule
    if one with a shorter antecedent is at least as confident. `measures` names more columns.

    >>> baskets = [["tea", "jam"]] * 3 + [["tea"]] + [["egg"]] * 6
    >>> [(r.antecedent, r.consequent, r.confidence) for r in rules(baskets, min_count=2)]
    [(['tea'], ['jam'], 0.75), (['jam'], ['tea'], 1.0)]
    """
    tx, patterns = _inputs(source, data)
    has_threshold = patterns is None or (min_support, min_count) != (None, None)
    longest = None if max_length is None else whole_number("max_length", max_length, least=2)
    request = _Request(
        min_count=minimum_count(len(tx), min_support, min_count) if has_threshold else 1,
        min_confidence=share("min_confidence", min_confidence),
        min_lift=0 if min_lift is None else positive("min_lift", min_lift),
        max_consequent=whole_number("max_consequent", max_consequent),
        antecedent=Side("antecedent", tx, antecedent_contains, antecedent_only),
        consequent=Side("consequent", tx, consequent_contains, consequent_only),
        scope=Scope.of(tx.labels, 1, longest, None, exclude, max_patterns),
    )
    if len(request.consequent.required) > request.max_consequent:
        raise InputError("`consequent_contains` names more items than `max_consequent` allows")
    names = measure_names(measures)
    found, space = _confident_rules(tx, patterns, request)
    n_confident = found.counts.shape[1]
    found = _admitted(found, request, len(tx))
    if prune:
        found = without_redundant(found, tx.n_items)
    parameters = plain_parameters(
        min_support=min_support,
        min_count=request.min_count,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_consequent=max_consequent,
        prune=bool(prune),
        **request.antecedent.parameters,
        **request.consequent.parameters,
        **request.scope.parameters,
    )
    result = Rules.of(
        (found.antecedents, found.consequents),
        dict(zip(COUNTS, found.counts, strict=True)),
        space,
        bins=tx.bins if patterns is None else patterns.bins,
        made_from="" if patterns is None else patterns.title,
        labels=tx.labels,
        n_rows=len(tx),
        miner="rules",
        _parameters=parameters,
        hint=_hint(patterns, found, n_confident, request.min_count),
    )
    return result.with_measures(*names) if names else result


def _inputs(source: Data | Patterns, data: Data | None) -> tuple[Transactions, Patterns | None]:
    patterns = source if isinstance(source, Patterns) else None
    if (patterns is None) != (data is None):
        raise InputError("rules take either data alone, or patterns and then the data to count in")
    tx = non_empty(source if data is None else data)
    return tx if patterns is None else tx.aligned(patterns), patterns


def _confident_rules(
    tx: Transactions, patterns: Patterns | None, request: _Request
) -> tuple[RuleArrays, RuleSpace]:
    """The rules that are frequent and confident enough, and all those that might have been."""
    count, longest, scope = request.min_count, request.max_consequent, request.scope
    may_follow = request.consequent.is_allowed
    is_usable = scope.usable(request.antecedent.is_allowed | may_follow)
    with Job("rules") as job:
        item_counts = count_items(job, tx.coded(), tx.n_items) * is_usable
        try:
            itemsets = _itemsets(job, tx, patterns, item_counts, count, scope)
            n_bytes = LINKED_NODE.of(len(itemsets.counts), len(itemsets.itemsets.items))
            frequent, limit = np.flatnonzero(itemsets.counts >= count), scope.limit.less(0, n_bytes)
            found = split_itemsets(
                itemsets, frequent, request.min_confidence, longest, may_follow, limit
            )
        except LimitPassed:
            cures = ["lower `max_consequent`"] * (longest > 1)
            raise advice.too_many(scope, count, tx.lengths, *cures) from None
    return found, RuleSpace(int(np.count_nonzero(item_counts >= count)), scope.max_length, longest)


def _admitted(found: RuleArrays, request: _Request, n_rows: int) -> RuleArrays:
    """The rules whose sides and lift are as requested."""
    is_kept = request.antecedent.admits(found.antecedents)
    is_kept &= request.consequent.admits(found.consequents)
    if request.min_lift:
        both, first, second = found.counts
        is_kept &= MEASURES["lift"](Contingency(both, first, second, n_rows)) >= request.min_lift
    return found if is_kept.all() else found.take(np.flatnonzero(is_kept))


def _itemsets(
    job: Job, tx: Transactions, given: Patterns | None, item_counts: Ints, count: int, scope: Scope
) -> Linked | Recounted:
    if given is None:
        ranked = rank_items(item_counts, count)
        goal = tree_goal(count, scope.max_length, scope.limit, LINKED_NODE)
        return Linked(job, Lattice.mine(job, tx.coded(), item_counts, ranked, goal))
    itemsets, labels = given.recoded_for(tx)
    is_usable = np.pad(item_counts > 0, (0, len(labels) - tx.n_items))
    is_kept = (itemsets.sums(~is_usable[itemsets.items]) == 0) & (
        itemsets.lengths <= scope.max_length
    )
    return Recounted(
        job, tx.coded(), distinct(itemsets.take(np.flatnonzero(is_kept)), tx.n_items), tx.n_items
    )


def _hint(given: Patterns | None, found: RuleArrays, n_confident: int, count: int) -> str:
    if given is not None and len(given) == 0:
        return "there are no patterns"
    if found.counts.shape[1]:
        return ""
    if n_confident:
        return f"{n_confident:,} are confident enough, but fail the other options"
    if found.n_tests:
        return "none is confident enough; lower `min_confidence`"
    if count == 1:
        return "no row holds two or more of the items to split"
    return f"no itemset to split is whole in {count:,} or more rows; lower the threshold"
