"""Local, error-tolerant patterns, as published."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frayed import labels
from frayed.engine.let_fp import LocalSearch
from frayed.engine.profile import profile
from frayed.engine.similarity import SIMILARITIES, Similarity, in_core
from frayed.engine.weighted import WeightedRows, distinct
from frayed.errors import InputError, check_choice
from frayed.mine.scope import minable
from frayed.model.patterns import Patterns
from frayed.model.result import plain_parameters
from frayed.model.transactions import Data
from frayed.parallel import Job
from frayed.rows import NO_ROWS, Array, Rows
from frayed.thresholds import share, whole_number

POSTPROCESSING = ("original", "aggregate", "robustified")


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
    tx = minable(data)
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
    with Job("let_fp", threads) as job:
        merged = WeightedRows(tx.coded(), tx.n_items)
        search = LocalSearch(job, merged, measure, bool(zoom), seed)
        found, tolerances = search.run()
        if postprocess != "original":
            found = search.aggregate(found, tolerances, item_cut, postprocess == "robustified")
        found = distinct(found, tx.n_items)
        tolerances, soft_counts = measure.fit(job, merged, found)
        order = np.argsort(-soft_counts, kind="stable")
        found, tolerances = found.take(order), tolerances[order]
        rows, owners, _ = core_rows(parameters, merged.rows, found, tolerances, tx.labels)
        seen = profile(job, merged, found, rows, owners)
    return Patterns(
        _rows=found,
        _columns={
            "count": seen.counts,
            "exact_count": seen.exact_counts,
            "soft_count": soft_counts[order],
            "tolerance": tolerances,
            "miss_rate": seen.miss_rates(found),
        },
        _presence=seen.presence(found),
        labels=tx.labels,
        n_rows=len(tx),
        miner="let_fp",
        _parameters=parameters,
        hint="" if found.n_rows else f"no {search.least_rows} rows are alike enough",
    )


def core_rows(
    parameters: Mapping[str, Any], rows: Rows, patterns: Rows, tolerances: Array, names: pa.Array
) -> tuple[Array, Array, Array]:
    """The rows in the core of their nearest pattern, that pattern, and their similarity."""
    measure = similarity_of(parameters, names)
    owners, scores = measure.nearest(rows.transposed(len(names)), rows.lengths, patterns)
    inside = np.flatnonzero(in_core(owners, scores, tolerances))
    return inside, owners[inside], scores[inside]


def similarity_of(parameters: Mapping[str, Any], names: pa.Array) -> Similarity:
    paths = NO_ROWS
    if parameters["similarity"] == "hierarchy":
        parts = pc.split_pattern(labels.as_text(names), parameters["path_separator"])
        codes, _ = labels.encode(parts.flatten())
        paths = Rows.from_lengths(pc.list_value_length(parts).to_numpy(), codes).keep(codes >= 0)
    return Similarity(SIMILARITIES[parameters["similarity"]], parameters["max_missing"], paths)
