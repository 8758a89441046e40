"""What the error-tolerant miners share: from a counted lattice to `Patterns`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array, Integers, Ints
from frayed.core.options import share
from frayed.core.parallel import Job
from frayed.core.rows import NO_ROWS, Rows
from frayed.exact import advice
from frayed.exact.bounded_search import ExactSearch
from frayed.exact.scope import Scope
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions
from frayed.tolerant.lattice import Lattice, Tolerance
from frayed.tolerant.lattice_kernels import LevelCounts


def error_tolerance(
    count: int, row_error: float, column_error: float, keep_exact: bool
) -> Tolerance:
    return Tolerance(
        count,
        row_error=share("row_error", row_error),
        column_error=share("column_error", column_error),
        keep_exact=bool(keep_exact),
    )


class Found(NamedTuple):
    """Qualifying itemsets and their columns."""

    rows: Rows
    counts: Ints
    exact: Ints
    misses: Integers

    @staticmethod
    def none() -> Found:
        return Found(NO_ROWS, *np.zeros((3, 0), np.int64))

    def take(self, chosen: Ints) -> Found:
        rows, counts, exact, misses = self
        return Found(rows.take(chosen), counts[chosen], exact[chosen], misses[chosen])

    def joined(self, other: Found) -> Found:
        columns: Iterable[Array] = map(np.append, self[1:], other[1:], strict=True)
        return Found(Rows.stack([self.rows, other.rows]), *columns)

    def patterns(
        self, labels: pa.Array, n_rows: int, miner: str, parameters: dict[str, Any]
    ) -> Patterns:
        return Patterns(
            _rows=self.rows,
            _columns={
                "count": self.counts,
                "exact_count": self.exact,
                "max_missing": self.misses.astype(np.int64),
            },
            labels=labels,
            n_rows=n_rows,
            miner=miner,
            _parameters=parameters,
        )


def qualifying(
    job: Job, lattice: Lattice, level_counts: Iterable[LevelCounts], scope: Scope, kind: str
) -> Found:
    """`level_counts` are the lattice's tolerant counts, from size 1 up."""
    counts = np.zeros(len(lattice.exact), np.int64)
    misses = np.zeros(len(counts), np.uint8)
    for size, counted in enumerate(level_counts, 1):
        if size >= scope.min_length:
            level = lattice.level(size)
            counts[level], misses[level] = counted.counts, counted.misses
    if len(scope.required):
        counts *= lattice.holding(scope.required)
    nodes = lattice.condense(job, counts, kind)
    return Found(
        lattice.itemsets_of(job, nodes), counts[nodes], lattice.exact[nodes], misses[nodes]
    )


def hint_for(job: Job, tx: Transactions, scope: Scope) -> str:
    """A threshold at which some itemset is frequent even without tolerance."""
    search = ExactSearch.of(job, tx.coded(), tx.n_items, scope.required, scope.excluded)
    return advice.nothing_found(search.best_count(scope.min_length, scope.max_length), len(tx))
