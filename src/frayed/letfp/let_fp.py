"""Local, error-tolerant patterns, as published."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Floats, Ints
from frayed.core.errors import InputError, check_choice
from frayed.core.options import share, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import descending
from frayed.core.weighted_rows import WeightedRows, distinct
from frayed.letfp.local_search import LocalSearch
from frayed.letfp.nearest_pattern import NearestPattern
from frayed.letfp.similarity import SIMILARITIES, similarity_of
from frayed.overlaps.bitset_scan import exact_counts
from frayed.overlaps.inverted_index import InvertedIndex
from frayed.overlaps.pattern_counts import PatternCounts
from frayed.overlaps.row_pairs import Pairs, item_counts
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty

POSTPROCESSING = ("original", "aggregate", "robustified")


@limits_threads
def let_fp(
    data: Data,
    *,
    similarity: str = "minpc",
    zoom: bool = True,
    postprocess: str = "robustified",
    item_cut: float = 0.1,
    max_missing: int = 1,
    path_separator: str = "/",
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """Nasraoui and Goswami's patterns, each with its own tolerance (equations 9-15).

    `zoom` and `postprocess` give the six variants of the paper's Table 1. Post-processing keeps
    the items in more than a share `item_cut` of a pattern's rows. `max_missing` belongs to the
    `"fault_tolerant"` similarity, and `path_separator` to `"hierarchy"`. For everyday use,
    `summarize` finds better patterns sooner.

    >>> baskets = [["a", "b", "c", "d"]] * 20 + [["a", "b", "c"]] * 5 + [["x", "y"]] * 10
    >>> [(p.items, p.count) for p in let_fp(baskets)]
    [(['a', 'b', 'c', 'd'], 25), (['x', 'y'], 10)]
    """
    tx = non_empty(data)
    check_choice("similarity", similarity, SIMILARITIES)
    check_choice("postprocess", postprocess, POSTPROCESSING)
    if not isinstance(path_separator, str) or not path_separator:
        raise InputError("`path_separator` must be some text, such as '/'")
    parameters = plain_parameters(
        similarity=similarity,
        zoom=bool(zoom),
        postprocess=postprocess,
        item_cut=float(share("item_cut", item_cut)),
        max_missing=whole_number("max_missing", max_missing, least=0),
        path_separator=path_separator,
        seed=whole_number("seed", seed, least=0),
    )
    measure = similarity_of(parameters, tx.labels)
    with Job("let_fp") as job:
        merged = WeightedRows(tx.coded(), tx.n_items)
        search = LocalSearch(job, merged, measure, bool(zoom), seed)
        found, tolerances = search.run()
        if postprocess != "original":
            found = search.aggregate(found, tolerances, item_cut, postprocess == "robustified")
        found = distinct(found, tx.n_items)
        tolerances, soft_counts = measure.fit(job, merged, found)
        matcher = NearestPattern(found, tolerances, similarity, max_missing, path_separator)
        order = _settled_order(matcher, merged, tx.labels, soft_counts)
        result = _result(job, tx, merged, matcher.take(order), soft_counts[order], parameters)
    hint = "" if len(result) else f"no {search.least_rows} rows are alike enough"
    return replace(result, hint=hint)


def _assign(matcher: NearestPattern, data: WeightedRows, labels: pa.Array) -> tuple[Pairs, Ints]:
    """The rows of each pattern, and their number."""
    rows, patterns, _ = matcher.core_rows(InvertedIndex.of_merged(data), matcher.itemsets, labels)
    counts = np.bincount(patterns, data.weights[rows], matcher.itemsets.n_rows)
    return Pairs(rows, patterns), counts.astype(np.int64)


def _settled_order(
    matcher: NearestPattern, data: WeightedRows, labels: pa.Array, soft_counts: Floats
) -> Ints:
    """The patterns that get any rows, in the order in which they win ties.

    Ties go to the commoner pattern, whose count then grows; so the order settles.
    """
    order, tried = np.argsort(-soft_counts, kind="stable"), []
    while True:
        _, counts = _assign(matcher.take(order), data, labels)
        ranked = order[descending(counts)[: np.count_nonzero(counts)]]
        tried.append(order.tolist())
        if len(ranked) == len(order) and ranked.tolist() in tried:
            return order
        order = ranked


def _result(
    job: Job,
    tx: Transactions,
    merged: WeightedRows,
    matcher: NearestPattern,
    soft_counts: Floats,
    parameters: dict[str, Any],
) -> Patterns:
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
            "soft_count": soft_counts,
            "tolerance": matcher.tolerances,
            "miss_rate": seen.miss_rates(found),
            "priority": np.arange(found.n_rows),
        },
        _presence=seen.presence(found),
        labels=tx.labels,
        n_rows=len(tx),
        miner="let_fp",
        _parameters=parameters,
        bins=tx.bins,
        matcher=matcher,
    ).take(descending(counts))
