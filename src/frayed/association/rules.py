"""Association rules, always on exact counts."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from frayed.association.corrections import RuleSpace
from frayed.association.measures import MEASURES, Contingency
from frayed.association.pruning import without_redundant
from frayed.association.rule_table import COUNTS, Rules, measure_names
from frayed.association.splitting import LINKED_NODE, Linked, Recounted, RuleArrays, split_itemsets
from frayed.core.arrays import Array
from frayed.core.errors import InputError
from frayed.core.labels import codes_of
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.options import minimum_count, positive, share, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows
from frayed.core.weighted_rows import count_items, distinct
from frayed.exact import advice
from frayed.exact.scope import Scope
from frayed.exact.search import rank_items
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty
from frayed.tolerant.lattice import Lattice, tree_goal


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
    patterns = source if isinstance(source, Patterns) else None
    if (patterns is None) != (data is None):
        raise InputError("rules take either data alone, or patterns and then the data to count in")
    tx = non_empty(source if data is None else data)
    tx = tx if patterns is None else tx.aligned(patterns)
    has_threshold = patterns is None or (min_support, min_count) != (None, None)
    count = minimum_count(len(tx), min_support, min_count) if has_threshold else 1
    confidence, names = share("min_confidence", min_confidence), measure_names(measures)
    least_lift = 0 if min_lift is None else positive("min_lift", min_lift)
    longest = None if max_length is None else whole_number("max_length", max_length, least=2)
    scope = Scope.of(tx.labels, 1, longest, None, exclude, max_patterns)
    sides = (
        _Side("antecedent", tx, antecedent_contains, antecedent_only),
        _Side("consequent", tx, consequent_contains, consequent_only),
    )
    if len(sides[1].required) > whole_number("max_consequent", max_consequent):
        raise InputError("`consequent_contains` names more items than `max_consequent` allows")
    is_usable = scope.usable(sides[0].is_allowed | sides[1].is_allowed)
    with Job("rules") as job:
        item_counts = count_items(job, tx.coded(), tx.n_items) * is_usable
        try:
            itemsets = _itemsets(job, tx, patterns, item_counts, count, scope)
            held = LINKED_NODE.of(len(itemsets.counts), len(itemsets.itemsets.items))
            found = split_itemsets(
                itemsets, np.flatnonzero(itemsets.counts >= count), confidence, max_consequent,
                sides[1].is_allowed, scope.limit.less(0, held),
            )  # fmt: skip
        except LimitPassed:
            cures = ["lower `max_consequent`"] * (max_consequent > 1)
            raise advice.too_many(scope, count, tx.lengths, *cures) from None
    n_confident = found.counts.shape[1]
    is_kept = sides[0].admits(found.antecedents) & sides[1].admits(found.consequents)
    if least_lift:
        both, first, second = found.counts
        table = Contingency(both, first, second, len(tx))
        is_kept &= MEASURES["lift"](table) >= least_lift
    if not is_kept.all():
        found = found.take(np.flatnonzero(is_kept))
    if prune:
        found = without_redundant(found, tx.n_items)
    parameters = plain_parameters(
        min_support=min_support,
        min_count=count,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_consequent=max_consequent,
        prune=bool(prune),
        **sides[0].parameters,
        **sides[1].parameters,
        **scope.parameters,
    )
    n_frequent = int(np.count_nonzero(item_counts >= count))
    result = Rules.of(
        (found.antecedents, found.consequents),
        dict(zip(COUNTS, found.counts, strict=True)),
        RuleSpace(n_frequent, scope.max_length, int(max_consequent)),
        bins=tx.bins if patterns is None else patterns.bins,
        made_from="" if patterns is None else patterns.title,
        labels=tx.labels,
        n_rows=len(tx),
        miner="rules",
        _parameters=parameters,
        hint=_hint(found, n_confident, count)
        if patterns is None or len(patterns)
        else "there are no patterns",
    )
    return result.with_measures(*names) if names else result


class _Side:
    """What one side of a rule must contain, and what it may."""

    def __init__(self, name: str, tx: Transactions, contains: Any, only: Any) -> None:
        self.required = codes_of(f"{name}_contains", contains, tx.labels)
        allowed = codes_of(f"{name}_only", only, tx.labels)
        self.is_allowed = np.full(tx.n_items, only is None)
        self.is_allowed[allowed] = True
        if not self.is_allowed[self.required].all():
            raise InputError(f"`{name}_only` must allow the items of `{name}_contains`")
        self.parameters: dict[str, Any] = {
            f"{name}_contains": tx.labels.take(self.required).to_pylist() or None,
            f"{name}_only": None if only is None else tx.labels.take(allowed).to_pylist(),
        }

    def admits(self, rows: Rows) -> Array:
        is_admitted = np.ones(rows.n_rows, bool)
        if len(self.required):
            is_admitted &= rows.holding(self.required)
        if not self.is_allowed.all():
            is_admitted &= rows.sums(~self.is_allowed[rows.items]) == 0
        return is_admitted


def _itemsets(
    job: Job, tx: Transactions, given: Patterns | None, item_counts: Array, count: int, scope: Scope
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


def _hint(found: RuleArrays, n_confident: int, count: int) -> str:
    if found.counts.shape[1]:
        return ""
    if n_confident:
        return f"{n_confident:,} are confident enough, but fail the other options"
    if found.n_tests:
        return "none is confident enough; lower `min_confidence`"
    if count == 1:
        return "no row holds two or more of the items to split"
    return f"no itemset to split is whole in {count:,} or more rows; lower the threshold"
