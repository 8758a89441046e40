"""From patterns that share the rows by nearness to `Patterns`."""

from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Floats, Ints
from frayed.core.parallel import Job
from frayed.core.rows import descending
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp.nearest_pattern import NearestPattern
from frayed.overlaps.bitset_scan import exact_counts
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.overlaps.pattern_counts import PatternCounts
from frayed.overlaps.row_pairs import Pairs, item_counts
from frayed.tables.patterns import Patterns
from frayed.tables.transactions import Transactions


def _assign(matcher: NearestPattern, data: WeightedRows, labels: pa.Array) -> tuple[Pairs, Ints]:
    """The rows of each pattern, and their number."""
    rows, patterns, *_ = matcher.core_rows(InvertedIndex.of_merged(data), matcher.itemsets, labels)
    counts = np.bincount(patterns, data.weights[rows], matcher.itemsets.n_rows)
    return Pairs(rows, patterns), counts.astype(np.int64)


def _settled_order(
    matcher: NearestPattern, data: WeightedRows, labels: pa.Array, ranks: Floats
) -> Ints:
    """The patterns that get any rows, in the order in which they win ties.

    Ties go to the commoner pattern, whose count then grows; so the order settles.
    """
    order, tried = np.argsort(-ranks, kind="stable"), []
    while True:
        _, counts = _assign(matcher.take(order), data, labels)
        ranked = order[descending(counts)[: np.count_nonzero(counts)]]
        tried.append(order.tolist())
        if len(ranked) == len(order) and ranked.tolist() in tried:
            return order
        order = ranked


def nearest_patterns(
    job: Job,
    tx: Transactions,
    merged: WeightedRows,
    matcher: NearestPattern,
    ranks: Floats,
    columns: dict[str, Floats],
    **about: Any,
) -> Patterns:
    """Those that get any rows, commonest first. `ranks` give the order to start from."""
    order = _settled_order(matcher, merged, tx.labels, ranks)
    matcher = matcher.take(order)
    found = matcher.itemsets
    pairs, counts = _assign(matcher, merged, tx.labels)
    seen = PatternCounts(
        counts,
        exact_counts(job, tx.coded(), found, tx.n_items),
        item_counts(merged.rows, found, pairs, merged.weights),
    )
    return Patterns(
        _rows=found,
        _columns={
            "count": seen.counts,
            "exact_count": seen.exact_counts,
            **{name: values[order] for name, values in columns.items()},
            "miss_rate": seen.miss_rates(found),
            "priority": np.arange(found.n_rows),
        },
        _presence=seen.presence(found),
        labels=tx.labels,
        n_rows=len(tx),
        bins=tx.bins,
        matcher=matcher,
        **about,
    ).take(descending(counts))
