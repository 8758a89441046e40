"""Local, error-tolerant patterns, as published."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed.core import labels
from frayed.core.arrays import Array
from frayed.core.errors import InputError, check_choice
from frayed.core.options import share, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import NO_ROWS, Rows, descending
from frayed.core.weighted_rows import WeightedRows, distinct
from frayed.letfp.local_search import LocalSearch
from frayed.letfp.similarity import SIMILARITIES, Similarity, in_core
from frayed.overlaps.row_pairs import profile
from frayed.tables.matcher import Matcher, Matches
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
        order, tried = np.argsort(-soft_counts, kind="stable"), []
        while True:
            matcher = NearestPattern(
                found.take(order), tolerances[order], similarity, max_missing, path_separator
            )
            rows, owners, _ = matcher.core_rows(merged.rows, matcher.itemsets, tx.labels)
            seen = profile(job, merged, matcher.itemsets, rows, owners)
            ranked = descending(seen.counts)[: np.count_nonzero(seen.counts)]
            # Ties go to the commoner pattern, whose count then grows; so the order settles.
            tried.append(order.tolist())
            if len(ranked) == len(order) and order[ranked].tolist() in tried:
                break
            order = order[ranked]
        found, tolerances = matcher.itemsets, matcher.tolerances
    return Patterns(
        _rows=found,
        _columns={
            "count": seen.counts,
            "exact_count": seen.exact_counts,
            "soft_count": soft_counts[order],
            "tolerance": tolerances,
            "miss_rate": seen.miss_rates(found),
            "priority": np.arange(found.n_rows),
        },
        _presence=seen.presence(found),
        labels=tx.labels,
        n_rows=len(tx),
        miner="let_fp",
        _parameters=parameters,
        hint="" if found.n_rows else f"no {search.least_rows} rows are alike enough",
        bins=tx.bins,
        matcher=matcher,
    ).take(ranked)


@dataclass(frozen=True, eq=False)
class NearestPattern(Matcher):
    """A row matches its most similar pattern, the first of equals, if it is in that one's core."""

    kind = "nearest pattern"

    tolerances: Array
    similarity: str
    max_missing: int
    path_separator: str

    def match(self, job: Job, tx: Transactions, codes: Array, labels: pa.Array) -> Matches:
        return self.core_rows(tx.coded(), self.itemsets.rename(codes), labels)

    def core_rows(self, rows: Rows, itemsets: Rows, labels: pa.Array) -> Matches:
        measure = similarity_of(vars(self), labels)
        owners, scores = measure.nearest(rows.transposed(len(labels)), rows.lengths, itemsets)
        inside = np.flatnonzero(in_core(owners, scores, self.tolerances))
        return Matches(inside, owners[inside], scores[inside])


def similarity_of(parameters: Mapping[str, Any], names: pa.Array) -> Similarity:
    paths = NO_ROWS
    if parameters["similarity"] == "hierarchy":
        parts = pc.split_pattern(labels.as_text(names), parameters["path_separator"])
        codes, _ = labels.encode(parts.flatten())
        paths = Rows.from_lengths(pc.list_value_length(parts).to_numpy(), codes).keep(codes >= 0)
    return Similarity(SIMILARITIES[parameters["similarity"]], parameters["max_missing"], paths)
