"""What the error-tolerant miners share: from a counted lattice to `Patterns`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.options import share
from frayed.core.parallel import Job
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


def tolerant_patterns(
    job: Job,
    lattice: Lattice,
    level_counts: Iterable[LevelCounts],
    scope: Scope,
    labels: pa.Array,
    miner: str,
    parameters: dict[str, Any],
) -> Patterns:
    """`level_counts` are the lattice's tolerant counts, from size 1 up."""
    counts = np.zeros(len(lattice.exact), np.int64)
    misses = np.zeros(len(counts), np.uint8)
    for size, counted in enumerate(level_counts, 1):
        if size >= scope.min_length:
            level = lattice.level(size)
            counts[level], misses[level] = counted.counts, counted.misses
    if len(scope.required):
        counts *= lattice.holding(scope.required)
    nodes = lattice.condense(job, counts, parameters["kind"])
    return Patterns(
        _rows=lattice.itemsets_of(job, nodes),
        _columns={
            "count": counts[nodes],
            "exact_count": lattice.exact[nodes],
            "max_missing": misses[nodes].astype(np.int64),
        },
        labels=labels,
        n_rows=int(lattice.exact[0]),
        miner=miner,
        _parameters=parameters | scope.parameters,
    )


def hint_for(job: Job, tx: Transactions, scope: Scope) -> str:
    """A threshold at which some itemset is frequent even without tolerance."""
    search = ExactSearch.of(job, tx.coded(), tx.n_items, scope.required, scope.excluded)
    return advice.nothing_found(search.best_count(scope.min_length, scope.max_length), len(tx))
