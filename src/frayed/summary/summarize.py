"""The few real patterns in a data set."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from frayed.core.arrays import Array
from frayed.core.errors import InputError
from frayed.core.labels import codes_of
from frayed.core.options import whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.rows import Rows, descending
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp.best_fit import best_fit
from frayed.summary.chance import LengthClasses
from frayed.summary.cover import Model, Summary, cover
from frayed.summary.search import SummarySearch
from frayed.tables.matcher import Matcher, Matches
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, Transactions, non_empty

MAX_N_PATTERNS = 1000
_NOTHING = "no items occur together more than their counts and the rows' lengths explain"


@limits_threads
def summarize(
    data: Data,
    *,
    n_patterns: int | None = None,
    overlap: bool | None = None,
    exclude: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """The whole patterns that occur more than chance would give, from the commonest down.

    There is no threshold: each pattern gets its own `tolerance`, the share of its items that
    a row may lack. `overlap` says whether a row may follow several patterns, and by default
    the data decide. `n_patterns=k` asks instead for the k patterns with the best fit (see
    `validate`), single items included; only that search uses `seed`.

    >>> tea = [["tea", "milk", "sugar"]] * 30 + [["tea", "milk"], ["tea", "sugar"]] * 4
    >>> others = [[f"item {n}", f"item {n + 1}"] for n in range(100)]
    >>> [(p.items, p.count, p.exact_count) for p in summarize(tea + others)]
    [(['milk', 'sugar', 'tea'], 38, 30)]
    """
    tx = non_empty(data)
    excluded = codes_of("exclude", exclude, tx.labels)
    parameters = summary_parameters(n_patterns, overlap, tx.labels.take(excluded), seed)
    rows = tx.coded()
    if len(excluded):
        rows = rows.keep(~np.isin(rows.items, excluded))
    with Job("summarize") as job:
        search = SummarySearch(job, WeightedRows(rows, tx.n_items))
        model = search.run(overlap)
        if n_patterns is not None:
            model = fitted_model(job, rows, tx.n_items, model, parameters)
        summary = search.summary_of(model)
    return replace(summary_patterns(summary, tx.labels, len(tx), parameters), bins=tx.bins)


def summary_parameters(
    n_patterns: int | None, overlap: bool | None, excluded: pa.Array, seed: int
) -> dict[str, Any]:
    if n_patterns is not None and whole_number("n_patterns", n_patterns) > MAX_N_PATTERNS:
        raise InputError(f"`n_patterns` can be at most {MAX_N_PATTERNS:,}; for more, run frequent")
    if overlap not in (None, True, False):
        raise InputError(f"`overlap` must be True, False or None; got {overlap!r}")
    return plain_parameters(
        n_patterns=n_patterns,
        overlap=overlap,
        exclude=excluded.to_pylist() or None,
        seed=whole_number("seed", seed, least=0),
    )


def fitted_model(
    job: Job, rows: Rows, n_items: int, found: Model, parameters: dict[str, Any]
) -> Model:
    """The patterns of best fit. A row needs half of one's items to count for it."""
    k, seed = parameters["n_patterns"], parameters["seed"]
    patterns = best_fit(job, rows, n_items, k, found.patterns, seed)
    return Model(patterns, (patterns.lengths + 1) // 2, bool(parameters.get("overlap")))


def summary_patterns(
    summary: Summary, labels: pa.Array, n_rows: int, parameters: dict[str, Any]
) -> Patterns:
    (patterns, min_present, overlap), evidence, strengths = summary
    seen = evidence.profile(patterns)
    hint = ""
    if patterns.n_rows < parameters.get("n_patterns", 1):
        hint = "these fit every row" if "n_patterns" in parameters else _NOTHING
    found = Patterns(
        _rows=patterns,
        _columns={
            "count": seen.counts,
            "exact_count": seen.exact_counts,
            "tolerance": (patterns.lengths - min_present) / patterns.lengths,
            "miss_rate": seen.miss_rates(patterns),
            "strength": strengths / math.log(2),
            "min_present": min_present,
            "priority": np.arange(patterns.n_rows),
        },
        _presence=seen.presence(patterns),
        labels=labels,
        n_rows=n_rows,
        miner="summarize",
        _parameters=parameters | {"overlap": bool(overlap)},
        hint=hint,
        matcher=GreedyCover(patterns, min_present, bool(overlap)),
    )
    return found.take(descending(seen.counts))


@dataclass(frozen=True, eq=False)
class GreedyCover(Matcher):
    kind = "greedy cover"

    min_present: Array
    overlap: bool

    def match(self, job: Job, tx: Transactions, codes: Array, labels: pa.Array) -> Matches:
        model = Model(self.itemsets.rename(codes), self.min_present, self.overlap)
        classes = LengthClasses(int(tx.lengths.max(initial=0)))
        covered = cover(job, tx.coded(), np.ones(len(tx), np.uint32), len(labels), model, classes)
        return Matches(covered.rows, covered.patterns)
