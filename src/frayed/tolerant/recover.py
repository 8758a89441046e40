"""The itemsets that were frequent before noise of known rates."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from frayed.core.arrays import Floats, Ints, Mask
from frayed.core.errors import InputError, check_choice
from frayed.core.limits import MAX_PATTERNS, LimitPassed
from frayed.core.options import minimum_count, share
from frayed.core.parallel import Job, limits_threads
from frayed.core.weighted_rows import count_items
from frayed.exact import advice
from frayed.exact.scope import Scope
from frayed.exact.search import rank_items
from frayed.matching.value import with_value
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty
from frayed.tolerant.lattice import Tolerance
from frayed.tolerant.lattice_kernels import LevelCounts
from frayed.tolerant.levelwise import Family, LevelSearch
from frayed.tolerant.results import hint_for

# An itemset is extended if its estimate is within this many standard errors of the threshold.
MARGIN = 4
_ROUNDING = 1e-9


@limits_threads
@with_value
def recover(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    drop_rate: float | None = None,
    add_rate: float = 0.0,
    kind: str = "all",
    min_length: int = 1,
    max_length: int | None = None,
    contains: Any = None,
    exclude: Any = None,
    max_patterns: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """The itemsets whose count before the noise is estimated to reach the threshold.

    Each item of a row was lost with chance `drop_rate`, and each absent one added with chance
    `add_rate`. `estimated_count` is unbiased (Rizvi and Haritsa's support reconstruction), and
    comes with its `standard_error`; `count` is as observed. `kind` is "all" or "maximal".

    >>> seen = [["a", "b"]] * 64 + [["a"], ["b"]] * 16 + [[]] * 4
    >>> pair = recover(seen, min_count=90, drop_rate=0.2, kind="maximal")[0]
    >>> pair.items, pair.count, round(pair.estimated_count), round(pair.standard_error, 1)
    (['a', 'b'], 64, 100, 7.5)
    """
    tx = non_empty(data)
    check_choice("kind", kind, ("all", "maximal"))
    scope = Scope.of(tx.labels, min_length, max_length, contains, exclude, max_patterns)
    count = minimum_count(len(tx), min_support, min_count)
    noise = _Noise.of(drop_rate, add_rate)
    family = noise.family(count, scope.max_length)
    with Job("recover") as job:
        item_counts = scope.usable(count_items(job, tx.coded(), tx.n_items))
        singles = np.column_stack([item_counts, np.full(tx.n_items, len(tx))])
        ranked = rank_items(item_counts * noise.may_reach(count, 1, singles), 1)
        search = LevelSearch(job, tx.coded(), item_counts, ranked, scope.limit)
        parts = [np.zeros((2, 1))]
        try:
            for size, counted in enumerate(search.grow(family), 1):
                parts.append(noise.estimate(size, counted.within) * (size >= scope.min_length))
        except LimitPassed:
            raise advice.too_many(scope, count, tx.lengths) from None
        lattice, (estimates, errors) = search.lattice, np.concatenate(parts, axis=1)
        is_found = (estimates >= count * (1 - _ROUNDING)) & lattice.holding(scope.required)
        nodes = lattice.condense(job, is_found.astype(np.int64), kind)
        nodes = nodes[np.argsort(-estimates[nodes], kind="stable")]
        parameters = plain_parameters(
            min_support=min_support,
            min_count=count,
            drop_rate=drop_rate,
            add_rate=add_rate,
            kind=kind,
        )
        found = Patterns(
            _rows=lattice.itemsets_of(job, nodes),
            _columns={
                "count": lattice.exact[nodes],
                "estimated_count": estimates[nodes],
                "standard_error": errors[nodes],
            },
            labels=tx.labels,
            n_rows=len(tx),
            miner="recover",
            bins=tx.bins,
            _parameters=parameters | scope.parameters,
        )
        return (
            found if len(found) else replace(found, hint=f"as observed, {hint_for(job, tx, scope)}")
        )


@dataclass(frozen=True)
class _Noise:
    drop: float
    add: float

    @staticmethod
    def of(drop_rate: float | None, add_rate: float) -> _Noise:
        if drop_rate is None:
            raise InputError("give `drop_rate`, the chance that an item was lost, such as 0.05")
        drop, add = share("drop_rate", drop_rate), share("add_rate", add_rate)
        if drop + add >= 1:
            raise InputError(
                "nothing can be recovered unless `drop_rate` and `add_rate` sum to less than 1"
            )
        return _Noise(float(drop), float(add))

    def estimate(self, size: int, within: Ints) -> Floats:
        """The clean counts and their standard errors, as two lines."""
        missed = np.arange(within.shape[1])
        weights = (1 - self.add) ** (size - missed) * (-self.add) ** missed
        weights /= (1 - self.add - self.drop) ** size
        rows = np.diff(within, axis=1, prepend=0)
        # A row's weight has the mean 1 or 0, so its variance is its mean square less its mean.
        sums = [np.einsum("nd,d->n", rows, w) for w in (weights, weights * (weights - 1))]
        return np.array([sums[0], np.sqrt(np.maximum(sums[1], 0))])

    def least_seen(self, count: int, size: int) -> int:
        """How few of `count` rows can plausibly have kept all their items."""
        kept = (1 - self.drop) ** size
        return max(1, math.floor(count * kept - MARGIN * math.sqrt(count * kept * (1 - kept))))

    def may_reach(self, count: int, size: int, within: Ints) -> Mask:
        is_seen = within[:, 0] >= self.least_seen(count, size)
        if self.add == 0:
            return is_seen
        estimates, errors = self.estimate(size, within)
        return is_seen & (estimates + MARGIN * errors >= count * (1 - _ROUNDING))

    def family(self, count: int, max_length: int) -> Family:
        def width(size: int) -> int:
            return size + 1 if self.add else 1

        def keeps(size: int, counted: LevelCounts) -> Mask:
            return self.may_reach(count, size, counted.within)

        return Family(Tolerance(count), width, keeps, self.least_seen(count, 2), max_length)
